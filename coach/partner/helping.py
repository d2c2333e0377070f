"""Help for a learner who is lost: the line in easier words, a word's meaning, or what to say."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from coach.core.errors import TutorError
from coach.core.steps import Help, Meaning
from coach.partner.glossary import asked_about, meanings_in, named_in
from coach.tutor.messages import as_data
from content.scenarios import Move, Scenario, load_glossary
from scoring.text.sentences import split_sentences

if TYPE_CHECKING:
    from coach.tutor.client import Tutor

# What the buttons and keys say for the learner, who so learns to say it too.
REQUESTS: dict[Help, str] = {
    "repeat": "Can you say that again, more slowly?",
    "simpler": "Can you say that in easier words?",
    "meaning": "What do the hard words mean?",
    "suggestion": "What can I say?",
}
_ABOUT_A_WORD = re.compile(r"What does “([^”]+)” mean\?")
_ALWAYS_TO_BE_SAID = ("I'm not sure.", "Let me think about it.", "Can you tell me more?")
_MOST_MEANINGS, _LONGEST_LINE = 3, 20


class _Lines(BaseModel):
    lines: list[str] = Field(min_length=1, max_length=3)


def requested(message: str) -> Help | None:
    """By a button or a key, which needs no model."""
    if _ABOUT_A_WORD.fullmatch(message):
        return "meaning"
    return next((kind for kind, words in REQUESTS.items() if words == message), None)


def _explained(meanings: Sequence[Meaning]) -> list[str]:
    return [f"“{one.word[0].upper()}{one.word[1:]}” means {one.meaning}." for one in meanings]


@dataclass(frozen=True)
class Helper:
    scenario: Scenario
    lines: Sequence[str]  # all that the partner has said, the line in question last
    step: Move | None  # the move that this line invites, if it is the script's
    tutor: Tutor
    is_right: Callable[[str], bool]
    examples: Sequence[str]

    def _by_the_tutor(self, need: Help, fits: Callable[[str], bool]) -> list[str]:
        with suppress(TutorError):
            lines = self.tutor.ask(
                "help", as_data(line=self.lines[-1], need=need), _Lines, 90
            ).lines
            return [
                one.strip()
                for one in lines
                if one.isprintable() and 0 < len(one.split()) <= _LONGEST_LINE and fits(one)
            ]
        return []

    def _question(self) -> str:
        return (
            self.step.simpler
            if self.step and self.step.simpler
            else split_sentences(self.lines[-1])[-1]
        )

    def _simpler(self) -> list[str]:
        """The line's news again, its hard words, and then its question."""
        if not self.step and (
            easier := self._by_the_tutor("simpler", lambda one: one.strip().endswith("?"))
        ):
            return easier[:1]
        *news, _ = split_sentences(self.lines[-1])
        if self.step and self.step.simpler and self.lines[-1].endswith(self.step.ask):
            news = split_sentences(self.lines[-1].removesuffix(self.step.ask))
        hard = meanings_in(" ".join(news if self.step else self.lines[-1:]), self.scenario.words)[
            :2
        ]
        return [*(news or ["No problem."]), *_explained(hard), self._question()]

    def _suggestion(self) -> list[str]:
        own = self.step.suggest if self.step else self.examples
        ways = own or self._by_the_tutor("suggestion", self.is_right)
        if len(ways) < 2 and self.lines[-1].endswith(self.scenario.last_question):
            ways = ("No, thank you.", "Yes, I have a question.")
        first, *others = ways if len(ways) > 1 else _ALWAYS_TO_BE_SAID
        return [f"You can say: “{first}”", *(f"Or: “{one}”" for one in others[:2])]

    def _meaning(self, message: str) -> tuple[list[str], list[Meaning]]:
        named = "" if message == REQUESTS["meaning"] else named_in(message, self.lines)
        own = self.scenario.words
        if tapped := _ABOUT_A_WORD.fullmatch(message):
            found = [
                one.model_copy(update={"places": []})
                for one in meanings_in(tapped[1], load_glossary() | own)
            ]
        elif named:
            found = asked_about(message, self.lines, own) or asked_about(
                message, self.lines, load_glossary()
            )
        else:
            found = list({one.word: one for one in meanings_in(self.lines[-1], own)}.values())
        if found := found[:_MOST_MEANINGS]:
            return [*_explained(found), self._question()], found
        return [
            "I'm sorry, I can't explain that word." if named else "Tell me which word is hard.",
            self._question(),
        ], []

    def help(self, kind: Help, message: str) -> tuple[list[str], list[Meaning]]:
        """The reply's sentences, and the words that it was asked to explain."""
        if kind == "meaning":
            return self._meaning(message)
        return self._simpler() if kind == "simpler" else self._suggestion(), []
