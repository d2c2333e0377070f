"""Find an idiom in a sentence, in any inflection and with any possessive or object."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product

from scoring.grammar.diff import WORD, content_words
from scoring.text.forms import (
    ARTICLES,
    DETERMINERS,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    REFLEXIVES,
    inflections,
    lemmas,
    parts_of_speech,
    tokens,
)
from scoring.text.normalize import american_spelling

_SLOTS = frozenset("someone somebody something somewhere sb sth".split())
_SLOT_WORDS = 5
_INSERTED_WORDS = 2  # "make a real killing"
_PARTICLES = frozenset("off on up down out in away back over around apart together aside".split())
_SHORT = {"n't": "not", "'ll": "will", "'ve": "have", "ca": "can", "wo": "will"}


@dataclass(frozen=True)
class _Part:
    forms: frozenset[str]
    free_before: int = 0  # words that may come before it at no cost: a slot's filler
    needs_filler: bool = False
    optional: bool = False


def _words(text: str) -> list[str]:
    words = tokens(text.lower().replace("cannot", "can not"))
    return [_SHORT.get(word, american_spelling(word)) for word in words]


def _forms(word: str) -> frozenset[str]:
    if word in REFLEXIVES:
        return REFLEXIVES
    if word in PRONOUNS:
        return frozenset({word, "that"}) if word == "it" else PRONOUNS
    if word == "'s":
        return inflections("be") | {"'"}
    return frozenset({word}) if word in PREPOSITIONS else inflections(word)


@lru_cache(maxsize=2048)
def _pattern(idiom: str) -> tuple[_Part, ...]:
    words = _words(idiom)
    if len(words) > 2 and words[0] in ("to", "be") and words[1] not in DETERMINERS:
        words = words[1:] if words[0] == "be" or "VERB" in parts_of_speech(words[1]) else words
    parts: list[_Part] = []
    free, filler = 0, False
    for index, word in enumerate(words):
        owns = word in _SLOTS | {"one"} and words[index + 1 : index + 2] == ["'s"]
        if owns or word in _SLOTS:
            free, filler = _SLOT_WORDS, not owns
        elif word in POSSESSIVES or (word == "'s" and free):
            parts.append(_Part(POSSESSIVES | {"'s", "'", "the"}, free_before=3))
            free = 0
        elif word in ARTICLES:
            parts.append(_Part(DETERMINERS, free, filler, optional=len(words) > 2))
            free, filler = 0, False
        else:
            parts.append(_Part(_forms(word), free, filler))
            free, filler = 0, False
    if (
        len(words) == len(parts) == 2
        and words[1] in _PARTICLES
        and "VERB" in parts_of_speech(words[0])
    ):
        parts[1] = _Part(parts[1].forms, free_before=_SLOT_WORDS - 1)  # "turn the light off"
    return tuple(parts)


def wordings(idiom: str) -> list[str]:
    """The usual one first. A teacher's "hit the hay/sack" or "(as) cool as…" stands for several."""
    ways = []
    for whole in idiom.split(" / "):
        pieces = re.findall(r"\([^()]*\)|[^\s()]+", whole)
        options = [
            [*one[1:-1].split("/"), ""] if one[0] == "(" else one.split("/") for one in pieces
        ]
        ways += [" ".join(filter(None, way)) for way in islice(product(*options), 16)]
    return ways


def contains_idiom(text: str, idiom: str, exactly: bool = False) -> bool:
    """`exactly` allows no inserted word and no missing article: the standard for a model line."""
    words = _words(text)
    return any(_holds(words, _pattern(way), exactly) for way in wordings(idiom))


def _holds(words: list[str], parts: tuple[_Part, ...], exactly: bool) -> bool:
    if not any(not part.optional for part in parts):
        return False
    # Two small words, as in "at sea", would turn up by chance if much could come between them.
    spare = _INSERTED_WORDS if len(parts) > 2 else int(parts[0].forms.isdisjoint(PREPOSITIONS))
    reached = {
        (start, 0 if exactly else spare) for start in range(len(words))
    }  # next word, insertions left
    for index, part in enumerate(parts):
        moved = {
            (at + gap + 1, left - max(0, gap - part.free_before))
            for at, left in reached
            for gap in range(int(part.needs_filler and index > 0), part.free_before + left + 1)
            if at + gap < len(words) and words[at + gap] in part.forms
        }
        if part.optional and not exactly:
            gaps = range(int(part.needs_filler and index > 0), part.free_before + 1)
            moved |= {(at + gap, left) for at, left in reached for gap in gaps}
        reached = moved
    return bool(reached)


def idiom_spans(text: str, idiom: str) -> list[tuple[int, int]]:
    """Where the text has a form of one of the idiom's own words."""
    own = {form for word in content_words(idiom) or idiom.split() for form in lemmas(word)}
    return [found.span() for found in WORD.finditer(text) if lemmas(found[0].lower()) & own]
