"""What the tagger says of each token: how it should change, and what is missing before it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from scoring.grammar.diff import WORD
from scoring.network import Array, log_softmax
from scoring.text.forms import parts_of_speech, tagged_forms

TOKEN = re.compile(rf"{WORD.pattern}|\S")

# Any other tag is a form, such as "s" or "VBD", or words to write, after an equals sign.
KEEP, OTHER = "keep", "other"
DELETE, LEFT, RIGHT, RELATIVE = "delete", "left", "right", "relative"


def token_spans(text: str) -> list[tuple[int, int]]:
    return [found.span() for found in TOKEN.finditer(text)]


def _from_adverb(word: str) -> list[str]:
    return [f"{word[:-3]}y", word[:-2], f"{word[:-1]}e"] if word.endswith("ly") else []


@lru_cache(maxsize=20_000)
def forms_of(word: str) -> dict[str, str]:
    """The word's other forms, by the tag that asks for each."""
    forms = tagged_forms(word, "VERB") | tagged_forms(word, "NOUN") | tagged_forms(word, "ADJ")
    forms.pop("VBP", None)
    # One tag serves nouns and verbs, so that the tagger need not know which the dictionary lists.
    for shared, first, second in (("s", "NNS", "VBZ"), ("plain", "VB", "NN")):
        if form := forms.pop(first, None) or forms.pop(second, None):
            forms = {shared: form} | forms
    if "ADJ" in parts_of_speech(word):
        adverbs = (f"{word}ly", f"{word[:-1]}ily", f"{word[:-1]}y", f"{word}ally")
        forms["adverb"] = next((one for one in adverbs if "ADV" in parts_of_speech(one)), word)
    if adjectives := [one for one in _from_adverb(word) if "ADJ" in parts_of_speech(one)]:
        forms["JJ"] = adjectives[-1]
    if word.isalpha():
        forms["owner"] = f"{word}'s"
    return {tag: form for tag, form in forms.items() if form != word}


@dataclass(frozen=True, eq=False)
class Tagged:
    """Each table has a row of chances for each token, and one for the end."""

    spans: list[tuple[int, int]]
    own: Array
    before: Array
    names: tuple[list[str], list[str]]  # the columns of the two tables; the first is KEEP
    faulty: float  # the logit that the sentence holds an error

    @cached_property
    def doubts(self) -> Array:
        """The chance that something is wrong at each token."""
        return 1 - self.own[:, 0] * self.before[:, 0]

    def doubt_in(self, start: int, end: int) -> float:
        """The greatest, of the tokens that touch these characters and the one after them."""
        first = sum(stop < start for _, stop in self.spans)
        last = sum(begin < end for begin, _ in self.spans)
        return float(self.doubts[first : max(first, last) + 1].max())

    def likely(self, at: int, least: float, is_before: bool = False) -> dict[str, float]:
        """The token's three likeliest changes."""
        row = (self.before if is_before else self.own)[at]
        best = (np.argsort(-row[1:])[:3] + 1).tolist()
        return {self.names[is_before][one]: float(row[one]) for one in best if row[one] > least}


class Tagger:
    def __init__(
        self,
        states: Callable[[Mapping[str, Array], str, Sequence[int]], Array],
        fitted: Mapping[str, Array],
    ) -> None:
        self._states = states
        self._names = fitted["own.tags"].tolist(), fitted["before.tags"].tolist()
        self._arrays = {
            name: array.astype(np.float32) for name, array in fitted.items() if ".tags" not in name
        }

    def __call__(self, text: str) -> Tagged:
        spans = token_spans(text)
        states = self._states(self._arrays, text, [start for start, _ in spans])
        own, before, faulty = (
            states @ self._arrays[f"{head}.weights"] + self._arrays[f"{head}.bias"]
            for head in ("own", "before", "faulty")
        )
        tables = np.exp(log_softmax(own[1:])), np.exp(log_softmax(before[1:]))
        return Tagged(spans, *tables, self._names, float(faulty[0, 0]))
