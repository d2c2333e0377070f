"""Made-up errors of the kinds that learners make, as changes to a word's phones."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from random import Random

from content.sounds import load_sounds
from scoring.phonetics.expected import WEAK_WORDS
from scoring.phonetics.lexicon import PHONES, VOWELS, Lexicon, Phones, unstressed
from scoring.text.forms import parts_of_speech
from scoring.text.normalize import bare

_FULL_VOWELS = ("EH", "AA", "AE", "OW", "EY", "AY", "IY", "UW")


@cache
def _meant_by() -> dict[str | None, list[str]]:
    """For each sound, or for none: those that learners say it for."""
    meant = defaultdict(list)
    for sound in load_sounds().values():
        for confusion in sound.confusions:
            meant[confusion.said].append(sound.phone)
    return meant


@cache
def rivals(word: str, lexicon: Lexicon, usual_only: bool = True) -> list[str]:
    """Everyday words that this one could be said for, by a slip of one sound."""
    ways = lexicon.pronunciations(word)
    phones = ways[0]
    changed = [
        (*phones[:at], meant, *phones[at + 1 :])
        for at, phone in enumerate(phones)
        for meant in (_meant_by()[phone] if usual_only else PHONES)
    ]
    changed += [(*phones, last) for last in _meant_by()[None] if last not in ("R", phones[-1])]
    changed += [phones[1:]] if phones[0] in VOWELS else []
    found = (one for way in changed if way not in ways for one in lexicon.words_sounding(way))
    return sorted(
        one
        for one in set(found)
        if len(lexicon.stressed(one)) == 1
        and parts_of_speech(one)
        and not _are_one_in_some_accent(phones, lexicon.pronunciations(one)[0])
    )


def _are_one_in_some_accent(one: Phones, other: Phones) -> bool:
    """As "cot" and "caught" are to many Americans, and "caught" and "court" in England."""
    first, second = (
        [{"AO": "AA", "ER": "AH"}.get(phone, phone) for phone in way if phone != "R"]
        for way in (one, other)
    )
    return first == second


def with_a_rival(
    pieces: Sequence[str], right: Sequence[int], lexicon: Lexicon, chance: Random
) -> str | None:
    """The text with a word or two of `right` changed, so that a real voice's reading has a known error."""
    options = {}
    for at in right:
        word, after = bare(pieces[at]).lower(), "".join(pieces[at + 1 : at + 2]).lower()
        if word in lexicon and (word not in WEAK_WORDS or len(pieces) == 1):
            usual = rivals(word, lexicon) if chance.random() < 0.8 else []
            following = lexicon.pronunciations(bare(after))[0] if bare(after) else ()
            options[at] = [
                one
                for one in usual or rivals(word, lexicon, usual_only=False)
                if not _runs_on(lexicon.pronunciations(one)[0], following)
            ]
    places = [at for at, found in options.items() if found]
    changed = list(pieces)
    for at in chance.sample(places, min(len(places), 1 + (chance.random() < len(pieces) / 20))):
        changed[at] = pieces[at].replace(bare(pieces[at]), chance.choice(options[at]))
    return " ".join(changed) if places else None


def _runs_on(phones: Phones, following: Phones) -> bool:
    """Whether its last sound cannot be told from the next word's first."""
    return bool(following) and any(
        {phones[-1], following[0]} <= alike
        for alike in ({"S", "Z", "SH"}, {"T", "D", "DH"}, {"K", "G"}, {"M", "N"}, {"L"}, {"P", "B"})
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
        ways += [(*phones, chance.choice(("AH0", "AH0", "IY0", "UW0")))] * 2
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


_KINDS = {_swapped: 5, _spelled_vowel: 2, _dropped: 2, _added: 3, _stress_moved: 3}


def with_an_error(ways: Sequence[Phones], following: Phones, chance: Random) -> Phones | None:
    """None if the kind that was drawn does not fit the word, or would not be heard."""
    [kind] = chance.choices(list(_KINDS), list(_KINDS.values()))
    phones = kind(ways[0], chance)
    if not phones or (kind is _dropped and _runs_on(ways[0], following)):
        return None
    is_allowed = (
        phones in ways if kind is _stress_moved else unstressed(phones) in map(unstressed, ways)
    )
    return None if is_allowed else phones
