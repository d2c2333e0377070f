"""Check a learner's sentence: the built-in result at once, and then whatever the tutor adds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from coach.core.dictionary import is_english
from coach.core.errors import TutorError
from coach.core.feedback import Check
from coach.core.library import Library
from coach.language.built_in import NOT_HERE, BuiltIn
from coach.tutor.messages import Message
from coach.writing import corrections
from coach.writing.idiom_use import Use, by_its_sense, not_their_own, with_exact_words
from content.idioms import Idiom
from scoring.grammar.diff import find_edits, segments, tidy, words_of
from scoring.grammar.fixes import Fix
from scoring.grammar.mark import grammar_mark
from scoring.text.idioms import contains_idiom

if TYPE_CHECKING:
    from coach.tutor.client import Tutor

_MOST_WORDS = 150


def _refusal(text: str) -> str | None:
    if len(text.split()) > _MOST_WORDS:
        return f"This is over {_MOST_WORDS} words. Check it a part at a time."
    return None if is_english(text) else "I can check only English. Please write it in English."


def _undoes(change: Fix, fixes: Sequence[Fix]) -> bool:
    """Whether it takes out a word that one of the fixes put in."""
    removed = set(words_of(change.original.lower())) - set(words_of(change.corrected.lower()))
    return any(removed.intersection(words_of(fix.corrected.lower())) for fix in fixes)


def _result(start: Check, corrected: str, fixes: list[Fix], use: Use | None) -> Check:
    text, rules = tidy(start.original), [fix.rule for fix in fixes]
    if use:
        start = start.model_copy(update={"idiom_use": use[0], "idiom_note": use[1]})
    return start.model_copy(
        update={
            "status": "graded",
            "source": "built-in",
            "grammar": grammar_mark(rules, len(text.split())),
            "corrected": corrected if fixes else start.original,
            "edits": fixes,
            "diff": segments(corrected, find_edits(text, corrected)) if fixes else [],
            "rules": rules,
            "why": " ".join(dict.fromkeys(fix.why for fix in fixes)) or "I found nothing to fix.",
            "why_source": "built-in",
        }
    )


@dataclass(frozen=True)
class Checker:
    built_in: BuiltIn
    tutor: Tutor
    library: Library

    @property
    def can_check(self) -> bool:
        return self.built_in.is_whole or not self.tutor.problem()

    def require(self) -> None:
        if not self.can_check:
            raise TutorError(f"{self.tutor.problem()} {NOT_HERE}")

    def check(self, text: str, idiom: Idiom | None = None, talk: Sequence[Message] = ()) -> Check:
        return list(self.checks(text, idiom, talk))[-1]

    def quick_check(self, text: str) -> Check | None:
        """The built-in result alone. None if there is none to be had."""
        if not self.built_in.corrector or _refusal(text):
            return None
        return _result(Check(status="ungraded", original=text), *self._corrected(text), None)

    @cached_property
    def _idioms(self) -> tuple[str, ...]:
        return tuple(one.idiom for one in self.library.idioms())

    def _corrected(self, text: str, idiom: Idiom | None = None) -> tuple[str, list[Fix]]:
        return self.built_in.correct(
            tidy(text), (*self._idioms, idiom.idiom) if idiom else self._idioms
        )

    def checks(
        self, text: str, idiom: Idiom | None = None, talk: Sequence[Message] = ()
    ) -> Iterator[Check]:
        """Each takes the place of the one before. With nothing to check it with, it is "ungraded"."""
        found = contains_idiom(text, idiom.idiom) if idiom else None
        start = Check(status="ungraded", original=text, idiom_found=found)
        if idiom and not found:
            note = f"I can't find “{idiom.idiom}” in your sentence."
            start, idiom = (
                start.model_copy(update={"idiom_use": "not yet", "idiom_note": note}),
                None,
            )
        if refusal := _refusal(text):
            yield start.model_copy(update={"why": refusal, "is_refused": True})
            return
        corrected, fixes, first = tidy(text), list[Fix](), None
        settled = use = not_their_own(text, idiom) if idiom else None
        if self.built_in.corrector:
            corrected, fixes = self._corrected(text, idiom)
            if idiom and not settled:
                use = by_its_sense(idiom, self.built_in.literalness(corrected, idiom.idiom))
                use = with_exact_words(use, text, corrected, idiom.idiom)
            first = _result(start, corrected, fixes, use)
            yield first.model_copy(update={"awaits_tutor": (goes_on := not self.tutor.problem())})
            if not goes_on:
                return
        try:
            better, more, explained = corrections.correct(
                self.tutor, corrected, idiom.idiom if idiom else None, talk
            )
            if idiom and not settled:
                use = with_exact_words(
                    corrections.idiom_use(self.tutor, better, idiom), text, better, idiom.idiom
                )
        except TutorError as error:
            yield first or start.model_copy(update={"message": f"{error} {NOT_HERE}"})
            return
        # A tutor that changes a built-in fix back, or into something else, is not followed.
        if any(_undoes(change, fixes) for change in more):
            better, more, explained = corrected, [], False
        sources = {
            "source": "tutor" if more or not first else "built-in",
            "why_source": "tutor" if explained else "built-in",
        }
        yield _result(start, better, fixes + more, use).model_copy(update=sources)
