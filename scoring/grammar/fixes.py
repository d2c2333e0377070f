"""One change to a learner's sentence, and the sentence that it is made in."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from pydantic import BaseModel

from scoring.grammar.diff import WORD

Kind = Literal[
    "article",
    "preposition",
    "agreement",
    "tense",
    "verb form",
    "plural",
    "pronoun",
    "missing word",
    "extra word",
    "word order",
    "spelling",
    "word choice",
    "word endings",
    "capital letters",
]
# The names under which trends have always counted them.
_RULES: dict[Kind, str] = {
    "article": "articles",
    "preposition": "prepositions",
    "agreement": "subject and verb",
    "plural": "singular and plural",
    "pronoun": "pronouns",
}
_CONTEXT_WORDS = 14


class Fix(BaseModel, frozen=True):
    original: str
    corrected: str
    kind: Kind
    why: str
    translation: str | None = None  # of `why`, where one was asked for
    span: tuple[int, int] | None = None  # of the learner's words: the first, and past the last

    @property
    def rule(self) -> str:
        return "verb form" if self.kind == "tense" else _RULES.get(self.kind, self.kind)


class Reason(NamedTuple):
    kind: Kind
    why: str


@dataclass(frozen=True)
class Proposal:
    start: int  # characters
    end: int
    new: str
    reason: Reason | None = None  # a rule's; the tagger gives none
    support: float = 0  # the tagger's chance for this very change
    is_ruled: bool = (
        False  # a rule says that the word cannot stand, though not what is to replace it
    )


@dataclass(frozen=True)
class Sentence:
    text: str

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return [found.span() for found in WORD.finditer(self.text)]

    @cached_property
    def words(self) -> list[str]:
        return [self.written(at).lower().replace("’", "'") for at in range(len(self.spans))]

    def written(self, at: int) -> str:
        return self.text[slice(*self.spans[at])]

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def is_name(self, at: int) -> bool:
        return at > 0 and not self.written(at).islower() and self.words[at].split("'")[0] != "i"

    def follows_a_space(self, at: int) -> bool:
        """And nothing else, such as a comma or a hyphen."""
        return at > 0 and self.text[self.spans[at - 1][1] : self.spans[at][0]] == " "

    def around(self, start: int, end: int) -> tuple[str, str, str]:
        """The text before, in and after a stretch, as a language model reads it best."""
        before, middle, after = self.text[:start], self.text[start:end], self.text[end:]
        before = " ".join(before.split(" ")[-_CONTEXT_WORDS:])
        after = " ".join(after.split(" ")[:_CONTEXT_WORDS])
        stop = "." if self.text[-1:].isalnum() else ""
        return before.rstrip(" "), " " * before.endswith(" ") + middle, after + stop

    def changed(self, proposal: Proposal) -> "Sentence":
        before, after = self.text[: proposal.start], self.text[proposal.end :]
        old, new = self.text[proposal.start : proposal.end], proposal.new
        if not old and not after[:1].isalnum():
            new = f" {new}"
        elif not old:
            new += " "
            if not before and self.words[0].split("'")[0] != "i":
                after = after[:1].lower() + after[1:]
        elif not new:
            before, after = (
                (before[:-1], after) if before.endswith(" ") else (before, after.lstrip())
            )
        text = before + new + after
        if not before and old and self.words[0].split("'")[0] != "i":  # it may no longer be first
            text = text.replace(
                f" {self.written(0)}", f" {self.words[0]}", self.written(0) in new.split()[1:]
            )
        if not before and self.text[:1].isupper():
            text = text[:1].upper() + text[1:]
        return Sentence(re.sub(r"\bi\b(?!\.e)", "I", text) if re.search(r"\bi\b", new) else text)
