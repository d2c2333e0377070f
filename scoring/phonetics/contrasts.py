"""How much it troubles a listener when a sound goes wrong: by how many words it tells apart."""

from statistics import fmean

_HEAVY = "P/B P/F L/R L/N M/N T/D K/G S/SH IY/IH EH/AE EH/IH AE/AH AA/AH EH/EY B/V W/R stress"
_LIGHT = "TH/F DH/D DH/Z DH/V UW/UH AA/AO ZH/JH N/NG S/Z"
_HARM = {
    frozenset(pair.split("/")): harm
    for pairs, harm in ((_HEAVY, 1.2), (_LIGHT, 0.8))
    for pair in pairs.split()
}


def harm_of(sound: str, said: str | None = None) -> float:
    """About 1. Where it is not known what is said for it, the mean of its contrasts."""
    if said:
        return _HARM.get(frozenset((sound, said)), 1)
    return fmean([harm for pair, harm in _HARM.items() if sound in pair] or [1])
