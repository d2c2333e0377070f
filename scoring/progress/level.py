"""A speaking level from 1 to 9, from the small words and word pairs that someone uses.

Punctuation and rare words are not read, so neither the recogniser nor the topic can move it much.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

WINDOW, FEWEST_WORDS = 300, 150
_FILLERS = frozenset("um umm uh uhh uhm er erm ur ah eh hmm hm mm xxx".split())
_SAID_BEFORE = 5  # words in a row


def words_in(text: str) -> list[str]:
    return [
        word
        for word in re.findall(r"[a-z']+", text.lower().replace("’", "'"))
        if word not in _FILLERS
    ]


def _runs(words: Sequence[str]) -> list[tuple[str, ...]]:
    return [tuple(words[at : at + _SAID_BEFORE]) for at in range(len(words) - _SAID_BEFORE + 1)]


def _sentences(line: str) -> list[tuple[str, ...]]:
    return [tuple(words_in(one)) for one in re.split("[.!?“”]", line)]


class Speech:
    """Someone's own words: without those that they said before, or that were first shown to them."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self._seen: set[tuple[str, ...]] = set()

    def show(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._seen.update(_runs(words_in(line)), _sentences(line))

    def add(self, text: str) -> None:
        words, copied = words_in(text), set[int]()
        if len(words) < _SAID_BEFORE and tuple(words) in self._seen:
            return
        self._seen.add(tuple(words[:_SAID_BEFORE]))
        for at, run in enumerate(_runs(words)):
            copied.update(range(at, at + _SAID_BEFORE) if run in self._seen else ())
            self._seen.add(run)
        self.words += [
            word
            for at, word in enumerate(words)
            if at not in copied and words[at - 1 : at] != [word]
        ]


def own_words(text: str) -> list[str]:
    (speech := Speech()).add(text)
    return speech.words


def windows(words: Sequence[str]) -> list[Sequence[str]]:
    return [words[at : at + WINDOW] for at in range(0, max(1, len(words) - FEWEST_WORDS), WINDOW)]


def features(words: Sequence[str], common: Collection[str]) -> dict[str, float]:
    """A word that is not common stands for its ending alone."""
    plain = [
        word if word in common else "_" + re.findall("(ing|ed|ly|s)?$", word)[0] for word in words
    ]
    counts = Counter([*plain, *map(" ".join, pairwise(plain))])
    variety = fmean(
        len({*plain[at : at + 50]}) / 25 for at in range(0, max(1, len(plain) - 49), 10)
    )
    return {name: math.sqrt(count / counts.total()) for name, count in counts.items()} | {
        "#variety": variety,
        "#": 1,
    }


@dataclass(frozen=True)
class Levels:
    common: frozenset[str]
    weights: Mapping[str, float]
    noise: float  # the spread between two windows of one speaker

    def of(self, words: Sequence[str]) -> float:
        each = (
            sum(
                value * self.weights.get(name, 0)
                for name, value in features(one, self.common).items()
            )
            for one in windows(words)
        )
        return min(9, max(1, fmean(each)))

    def has_risen(self, first: Sequence[str], latest: Sequence[str]) -> bool:
        """By over twice the noise, which is the larger for fewer words."""
        if (words := min(len(first), len(latest))) < FEWEST_WORDS:
            return False
        return self.of(latest) - self.of(first) > 2 * self.noise * math.sqrt(WINDOW / words)
