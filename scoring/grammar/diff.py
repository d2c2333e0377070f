"""What a correction changed, word by word."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Literal

from pydantic import BaseModel
from rapidfuzz.distance import DamerauLevenshtein

from scoring.text.forms import (
    AUXILIARIES,
    DETERMINERS,
    PREPOSITIONS,
    PRONOUNS,
    REFLEXIVES,
    inflections,
    lemmas,
    parts_of_speech,
)
from scoring.text.normalize import american_spelling, readings

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_LINKS = frozenset(
    "and but or so because that which who whom if when while than there then".split()
)
_AMOUNTS = frozenset(
    "many much more most few fewer little less lot lots very too each every".split()
)
# Learners often choose the wrong one of these ("make homework"), and they carry little meaning.
_LIGHT_VERBS = frozenset("make do get take have go give put say tell".split())
# Words that learners take for each other. One in place of another is a fix, not a new meaning.
_MIXED_UP = [
    frozenset(family.split())
    for family in (
        "borrow lend, learn teach study, look see watch, hear listen, speak talk, bring carry, "
        "win earn beat, lose miss, remember remind, rob steal, rise raise, lie lay, know meet, "
        "wait expect hope, job work, trip travel journey, house home, story history, "
        "fun funny, tall high, big large great, strong heavy, good well, actual current, "
        "sensible sensitive, last latest, wear dress, price cost, place room, people person"
    ).split(", ")
]
_SMALL_WORDS = DETERMINERS | PREPOSITIONS | PRONOUNS | REFLEXIVES | AUXILIARIES | _LINKS | _AMOUNTS
_NEGATIONS = frozenset("not no never nothing nobody none nowhere neither nor without".split())


class Segment(BaseModel, frozen=True):
    kind: Literal["same", "removed", "added"]
    text: str


@dataclass(frozen=True)
class Edit:
    old: tuple[str, ...]
    new: tuple[str, ...]
    old_at: int  # words before it in the original text
    new_at: int  # and in the corrected one
    span: tuple[int, int]  # characters of the corrected text


def tidy(text: str) -> str:
    """Without the spaces that a tokeniser or a hasty typist puts before punctuation."""
    text = re.sub(r"\s+(?=[,.;:!?%)](?:\s|$)|n't\b|'(?:s|re|ve|ll|d|m)\b)", "", text)
    return " ".join(text.replace("( ", "(").split())


def words_of(text: str) -> list[str]:
    return [word.replace("’", "'") for word in WORD.findall(text)]


def _spelled_out(words: tuple[str, ...] | list[str]) -> list[str]:
    """So that "don't" equals "do not", "5" equals "five" and "colour" equals "color"."""
    return [american_spelling(part) for word in words for part in readings(word)[0] or [word]]


def _steps(
    old: list[str], new: list[str], a: int, b: int, c: int, d: int
) -> list[tuple[int, int, int, int]]:
    """A changed stretch in parts: a word that has only changed its form is a part of its own."""
    if a == b or c == d:
        return [(a, b, c, d)] * (a < b or c < d)
    if lemmas(old[a].lower()) & lemmas(new[c].lower()):
        return [(a, a + 1, c, c + 1), *_steps(old, new, a + 1, b, c + 1, d)]
    if lemmas(old[b - 1].lower()) & lemmas(new[d - 1].lower()):
        return [*_steps(old, new, a, b - 1, c, d - 1), (b - 1, b, d - 1, d)]
    if b - a == d - c:
        return [(a + n, a + n + 1, c + n, c + n + 1) for n in range(b - a)]
    return [(a, b, c, d)]


def find_edits(original: str, corrected: str) -> list[Edit]:
    """Punctuation, contractions and British spelling are matters of style, and no edits."""
    old, new = words_of(original), words_of(corrected)
    spans = [match.span() for match in WORD.finditer(corrected)]
    edits = []
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        same_but_for_case = [word.lower() for word in old[a:b]] == [
            word.lower() for word in new[c:d]
        ]
        if kind == "equal" or (
            _spelled_out(old[a:b]) == _spelled_out(new[c:d]) and not same_but_for_case
        ):
            continue
        for first, last, start, end in _steps(old, new, a, b, c, d):
            is_recased = " ".join(old[first:last]).lower() == " ".join(new[start:end]).lower()
            if is_recased and b - a != d - c:  # as the "is" in "Is cold" to "It is cold"
                continue
            place = spans[start][0] if start < len(spans) else spans[-1][1] if spans else 0
            edits.append(
                Edit(
                    tuple(old[first:last]),
                    tuple(new[start:end]),
                    old_at=first,
                    new_at=start,
                    span=(place, spans[end - 1][1] if end > start else place),
                )
            )
    return edits


def segments(corrected: str, edits: list[Edit]) -> list[Segment]:
    """Leaving out the removed segments gives the corrected text."""
    parts, done = [], 0
    for edit in edits:
        start, end = edit.span
        parts += [
            Segment(kind="same", text=corrected[done:start]),
            Segment(kind="removed", text=" ".join(edit.old)),
            Segment(kind="added", text=corrected[start:end]),
        ]
        done = end
    return [part for part in (*parts, Segment(kind="same", text=corrected[done:])) if part.text]


def content_words(text: str) -> list[str]:
    words = _spelled_out(words_of(text))
    return [word for word in words if word not in _SMALL_WORDS and word not in _NEGATIONS]


def is_negative(text: str) -> bool:
    return not (_NEGATIONS - {"without"}).isdisjoint(_spelled_out(words_of(text)))


def _related(old: str, new: str) -> bool:
    """Forms of one word, a misspelling, or words of one family such as "success", "successful"."""
    if new in inflections(old) or old in inflections(new):
        return True
    distance = DamerauLevenshtein.distance(old, new)
    stem = max(4, min(len(old), len(new)) - 3)
    allowed = max(len(old), len(new)) * (0.34 if parts_of_speech(old) else 0.5)
    return distance <= allowed or old[:stem] == new[:stem]


def _mixed_up(old: str, new: str) -> bool:
    return any(family & {*lemmas(old)} and family & {*lemmas(new)} for family in _MIXED_UP)


def meaning_changes(original: str, rewritten: str) -> tuple[list[str], list[str]]:
    """The words with meaning that a rewrite lost, and those that it brought in."""
    old, new = _spelled_out(words_of(original)), _spelled_out(words_of(rewritten))

    def unmatched(text: str, others: list[str]) -> list[str]:
        joined = [first + second for first, second in pairwise(others)]
        return [
            word
            for word in content_words(text)
            if lemmas(word).isdisjoint(_LIGHT_VERBS)
            and word not in joined
            and not any(word in other and len(word) > 2 for other in others)
            and not any(_related(word, other) or _related(other, word) for other in others)
        ]

    lost, gained = unmatched(original, new), unmatched(rewritten, old)
    swaps = {(one, other) for one in lost for other in gained if _mixed_up(one, other)}
    swapped = {word for swap in swaps for word in swap}
    lost, gained = ([word for word in side if word not in swapped] for side in (lost, gained))
    if _NEGATIONS.isdisjoint(old) != _NEGATIONS.isdisjoint(new):
        (gained if _NEGATIONS.isdisjoint(old) else lost).append("not")
    return lost, gained
