"""Made-up errors of the kinds that learners make, as changes to a word's phones."""

from collections.abc import Sequence
from random import Random

from content.sounds import load_sounds
from scoring.phonetics.lexicon import PHONES, VOWELS, Lexicon, Phones, unstressed
from scoring.text.forms import parts_of_speech

_FULL_VOWELS = ("EH", "AA", "AE", "OW", "EY", "AY", "IY", "UW")


def rivals(word: str, lexicon: Lexicon, usual_only: bool = True) -> list[str]:
    """Everyday words that differ from this one by one sound."""
    ways = lexicon.pronunciations(word)
    phones = ways[0]
    changed = [
        phones[:at] + ((said,) if said else ()) + phones[at + 1 :]
        for at, phone in enumerate(phones)
        for said in (
            [one.said for one in load_sounds()[phone].confusions] if usual_only else PHONES
        )
    ]
    found = (one for way in changed if way not in ways for one in lexicon.words_sounding(way))
    return sorted(
        {one for one in found if len(lexicon.stressed(one)) == 1 and parts_of_speech(one)}
    )


def _swapped(phones: Phones, chance: Random) -> Phones | None:
    at = chance.choice([at for at, phone in enumerate(phones) if not phone.endswith("0")] or [0])
    name, stress = phones[at].rstrip("012"), phones[at][2:]
    others = [one.said for one in load_sounds()[name].confusions if one.said]
    # Many Americans say "cot" and "caught" alike.
    others = [
        one for one in others if {one, name} != {"AA", "AO"} and (one in VOWELS) == (name in VOWELS)
    ]
    return (*phones[:at], chance.choice(others) + stress, *phones[at + 1 :]) if others else None


def _spelled_vowel(phones: Phones, chance: Random) -> Phones | None:
    if not (weak := [at for at, phone in enumerate(phones) if phone in ("AH0", "IH0")]):
        return None
    at = chance.choice(weak)
    return (*phones[:at], chance.choice(("EY2", "AY2", "OW2", "AY0", "UW2")), *phones[at + 1 :])


def _dropped(phones: Phones, chance: Random) -> Phones | None:
    return phones[:-1] if len(phones) > 2 and phones[-1] in ("S", "Z", "D", "T", "K", "V") else None


def _added(phones: Phones, chance: Random) -> Phones | None:
    is_vowel = [phone[:2] in VOWELS for phone in phones]
    ways = []
    if phones[0] == "S" and not is_vowel[1]:
        ways += [(chance.choice(("EH0", "IH0")), *phones)] * 4
    if phones[-1] in ("T", "D") and not is_vowel[-2]:
        ways += [(*phones[:-1], chance.choice(("EH0", "IH0")), "D")] * 3
    if not is_vowel[-1] and phones[-1] not in ("R", "NG"):
        ways.append((*phones, chance.choice(("AH0", "AH0", "IY0", "UW0"))))
    for at in range(1, len(phones)):
        if (
            not is_vowel[at]
            and (sound := chance.choice(("L", "B", "Z", "K", "G", "S"))) not in phones
        ):
            ways.append((*phones[:at], sound if is_vowel[at - 1] else "AH0", *phones[at:]))
    return chance.choice(ways) if ways else None


def _stress_moved(phones: Phones, chance: Random) -> Phones | None:
    if not (weak := [at for at, phone in enumerate(phones) if phone.endswith("0")]):
        return None
    moved = [
        phone if phone[-1] != "1" else chance.choice(("AH0", phone[:2] + "0")) for phone in phones
    ]
    at = chance.choice(weak)
    moved[at] = (chance.choice(_FULL_VOWELS[:3]) if phones[at] == "AH0" else phones[at][:2]) + "1"
    return tuple(moved)


_KINDS = {_swapped: 5, _spelled_vowel: 2, _dropped: 2, _added: 2.5, _stress_moved: 3}


def with_an_error(ways: Sequence[Phones], following: Phones, chance: Random) -> Phones | None:
    """None if the kind that was drawn does not fit the word, or would not be heard."""
    [kind] = chance.choices(list(_KINDS), list(_KINDS.values()))
    phones = kind(ways[0], chance)
    runs_on = any(
        {ways[0][-1], *following[:1]} <= alike
        for alike in ({"S", "Z", "SH"}, {"T", "D", "DH"}, {"K"})
    )
    if not phones or (kind is _dropped and following and runs_on):
        return None
    is_allowed = (
        phones in ways if kind is _stress_moved else unstressed(phones) in map(unstressed, ways)
    )
    return None if is_allowed else phones
