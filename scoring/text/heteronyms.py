"""Which reading a word with two of them takes, from the words around it."""

import re
from collections.abc import Sequence

from scoring.phonetics.lexicon import Phones
from scoring.text.forms import DETERMINERS, PREPOSITIONS, parts_of_speech

# The verb's pronunciation, then the noun's or the adjective's.
_VERB_OR_NOT = {
    "live": ("L IH1 V", "L AY1 V"),
    "lives": ("L IH1 V Z", "L AY1 V Z"),
    "wind": ("W AY1 N D", "W IH1 N D"),
    "winds": ("W AY1 N D Z", "W IH1 N D Z"),
    "wound": ("W AW1 N D", "W UW1 N D"),
    "tear": ("T EH1 R", "T IH1 R"),
    "tears": ("T EH1 R Z", "T IH1 R Z"),
    "close": ("K L OW1 Z", "K L OW1 S"),
    "use": ("Y UW1 Z", "Y UW1 S"),
    "uses": ("Y UW1 Z IH0 Z", "Y UW1 S IH0 Z"),
    "excuse": ("IH0 K S K Y UW1 Z", "IH0 K S K Y UW1 S"),
    "abuse": ("AH0 B Y UW1 Z", "AH0 B Y UW1 S"),
    "dove": ("D OW1 V", "D AH1 V"),
    "bow": ("B AW1", "B OW1"),
}
# These are stressed on their second syllable as verbs, and on their first otherwise.
_STRESS_PAIRS = frozenset(
    "record present object project desert produce refuse permit subject perfect content conduct "
    "conflict contest contract convert convict insult progress protest rebel reject suspect "
    "increase decrease".split()
)
# These end in a full "ate" as verbs.
_ATE_WORDS = frozenset("separate estimate graduate associate duplicate moderate advocate".split())
_SUBJECTS = frozenset("i you we they he she who people".split())
_BEFORE_A_VERB = _SUBJECTS | frozenset(
    "to will would can could should must may might shall please let's don't doesn't didn't can't "
    "won't cannot couldn't shouldn't wouldn't do does did i'll we'll you'll they'll i'd".split()
)
_BEFORE_A_NOUN = (DETERMINERS | PREPOSITIONS | {"very", "too", "so", "every", "many", "two"}) - {
    "to",
    "like",
}
_BE = frozenset("am is are was were be been it's that's".split())
_HAVE = frozenset("have has had having i've we've you've they've haven't hasn't hadn't".split())
_ADVERBS = frozenset(
    "not never always often usually also still just really all both already ever sometimes".split()
)
_OBJECTS = frozenset("a an the my your his her our their it me him them us this these".split())
_PAST = frozenset("yesterday ago last".split())
_FORWARD_STRESS = re.compile(r"[^12]*[02][^1]*1")


def _is_verb(word: str, before: str, earlier: str, after: str, is_first: bool) -> bool | None:
    """None where the words around it leave it open."""
    if before in ("you", "do", "does", "did") and earlier in {"give", "gave", "bring"} | _SUBJECTS:
        return None
    if before in _BE or (before in _BEFORE_A_NOUN and before not in ("that", "this", "her")):
        return None if word == "wound" and before in _BE else False
    if before in _BEFORE_A_VERB:
        # "Go to separate rooms" and "too close" are no verbs.
        return (
            None
            if before == "to" and "NOUN" in parts_of_speech(after) and after not in _OBJECTS
            else True
        )
    if after in _OBJECTS and (is_first or before in ("and", "then")):
        return True
    if word in ("live", "lives") and after in PREPOSITIONS | {"here", "there", "alone"}:
        return True if earlier in DETERMINERS and "ADJ" not in parts_of_speech(before) else None
    return False if earlier in DETERMINERS and parts_of_speech(before) == {"ADJ"} else None


def _read(before: str, earlier: str, sentence: Sequence[str], is_first: bool) -> bool | None:
    """Whether it rhymes with "need"."""
    if before in _HAVE | _BE or (before in _SUBJECTS and earlier in _HAVE):
        return False
    if is_first or before in _BEFORE_A_VERB - _SUBJECTS or earlier in _BEFORE_A_VERB - _SUBJECTS:
        return True
    if before in ("he", "she") or not _PAST.isdisjoint(sentence):
        return False
    return True if {"every", "usually"} & set(sentence) else None


def choose_reading(
    sentence: Sequence[str], at: int, ways: Sequence[Phones]
) -> tuple[list[Phones], list[Phones]]:
    """The right pronunciations, the likeliest first, and those that are wrong in this sentence."""
    word, after = sentence[at], "".join(sentence[at + 1 : at + 2])
    leading = [one for one in sentence[:at] if one not in _ADVERBS]
    earlier, before = ["", "", *leading][-2:]
    is_first = not leading and len(sentence) > 1
    stem = word.removesuffix("s")
    verdict, usually = _is_verb(word, before, earlier, after, is_first), after in _OBJECTS
    if word in _VERB_OR_NOT:
        first = [tuple(_VERB_OR_NOT[word][0].split())]
        ways = [*first, tuple(_VERB_OR_NOT[word][1].split())]
        usually = usually or word in ("live", "lives", "use", "uses", "excuse")
        if (word in ("tear", "bow") and verdict is False) or (word == "wound" and verdict):
            verdict, usually = None, False  # each of these is a noun, or a verb, both ways
    elif stem in _STRESS_PAIRS:
        first = [way for way in ways if _FORWARD_STRESS.match("".join(way))]
        usually = usually or stem in ("refuse", "produce", "reject")
    elif word in _ATE_WORDS:
        first = [way for way in ways if way[-2].startswith("EY")]
    elif word == "read":
        first, usually = [("R", "IY1", "D")], True
        verdict = _read(before, earlier, sentence, is_first)
    elif word == "lead":
        first, usually = (
            [("L", "IY1", "D")],
            before != "of" and after not in ("pipe", "pipes", "is"),
        )
        verdict = verdict or None
    elif word == "minute":
        first, usually = [way for way in ways if way[1] == "IH1"], True
        is_tiny = after.removesuffix("s") in (
            "amount",
            "detail",
            "change",
            "particle",
            "difference",
        )
        verdict = not is_tiny
    else:
        return list(ways), []
    second = [way for way in ways if way not in first]
    if not (first and second):
        return list(ways), []
    likely, other = (
        (first, second) if (usually if verdict is None else verdict) else (second, first)
    )
    return (likely + other, []) if verdict is None else (likely, other)
