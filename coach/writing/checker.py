"""Check a learner's sentence: the built-in result at once, and then whatever the tutor adds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from coach.core.dictionary import is_english, lexicon
from coach.core.errors import TutorError
from coach.core.feedback import Check
from coach.core.library import Library
from coach.language.built_in import NOT_HERE, BuiltIn
from coach.tutor.messages import Message
from coach.writing import corrections
from coach.writing.grounding import is_grounded
from coach.writing.idiom_use import Use, as_a_phrase, by_its_sense, not_their_own, with_exact_words
from coach.writing.verdict import graded
from content.idioms import Idiom
from scoring.grammar.diff import find_edits, tidy
from scoring.grammar.fixes import Fix
from scoring.grammar.mark import serious_errors
from scoring.grammar.strangers import is_partly_foreign
from scoring.text.idioms import contains_idiom

if TYPE_CHECKING:
    from coach.tutor.client import Tutor
    from scoring.grammar.correct import Corrected

_MOST_WORDS = 150


def _refusal(text: str) -> str | None:
    if len(text.split()) > _MOST_WORDS:
        return f"This is over {_MOST_WORDS} words. Check it a part at a time."
    if is_english(text) and not is_partly_foreign(text, lexicon()):
        return None
    return "I can check only English. Please write all of it in English."


def _undoes(corrected: str, better: str, fixes: Sequence[Fix]) -> bool:
    """Whether it puts back what one of the fixes took away."""
    changes = {(" ".join(one.new), " ".join(one.old)) for one in find_edits(corrected, better)}
    return any((fix.original, fix.corrected) in changes for fix in fixes)


def _with_use(check: Check, use: Use | None) -> Check:
    return check.model_copy(update={"idiom_use": use[0], "idiom_note": use[1]}) if use else check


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

    def check(
        self, text: str, idiom: Idiom | None = None, talk: Sequence[Message] = (), asked: str = ""
    ) -> Check:
        return list(self.checks(text, idiom, talk, asked))[-1]

    def quick_check(self, text: str, asked: str = "") -> Check | None:
        """The built-in result alone. None if there is none to be had."""
        if not self.built_in.corrector or _refusal(text):
            return None
        return self._result(
            Check(status="ungraded", original=text), self._corrected(text, None, asked)
        )

    @cached_property
    def _idioms(self) -> tuple[str, ...]:
        return tuple(one.idiom for one in self.library.idioms())

    def _corrected(self, text: str, idiom: Idiom | None, asked: str) -> Corrected:
        idioms = (*self._idioms, idiom.idiom) if idiom else self._idioms
        return self.built_in.correct(tidy(text), idioms, asked)

    def _result(self, start: Check, found: Corrected) -> Check:
        from scoring.grammar.edits import fixes_between  # late, so that `--help` loads no numpy

        fixes = fixes_between(tidy(start.original), found.text, found.made, self.built_in.is_a_verb)
        result = graded(start, found.text, fixes, found.is_sure, found.look_at)
        return result.model_copy(update={"source": "built-in", "why_source": "built-in"})

    def _with_tutor(self, start: Check, own: Corrected | None, better: str, why: str) -> Check:
        """The judge reads the tutor's text too. Before it has been downloaded, the tutor's word stands."""
        from scoring.grammar.correct import Corrected

        corrector, text = self.built_in.corrector, tidy(start.original)
        judged = corrector.judge(better) if corrector else Corrected(better, [], True, None)
        result = self._result(start, judged._replace(text=better, made=own.made if own else []))
        # One reason cannot explain two changes. A slip of the pen needs none, and would get a made-up one.
        edits, rules = find_edits(text, better), result.rules
        is_one = len(edits) == len(rules) == serious_errors(rules) == 1
        if is_one and is_grounded(why, text, better, edits, rules):
            fixes = [result.edits[0].model_copy(update={"why": why})]
            result = result.model_copy(update={"edits": fixes, "why": why, "why_source": "tutor"})
        return result.model_copy(update={"source": "tutor"})

    def checks(
        self, text: str, idiom: Idiom | None = None, talk: Sequence[Message] = (), asked: str = ""
    ) -> Iterator[Check]:
        """Each takes the place of the one before. With nothing to check it with, it is "ungraded".

        `asked` is the line that the text answers.
        """
        found = contains_idiom(text, idiom.idiom) if idiom else None
        start = Check(status="ungraded", original=text, idiom_found=found, is_sure=False)
        if refusal := _refusal(text):
            yield start.model_copy(update={"why": refusal, "is_refused": True})
            return
        if idiom and not found:
            note = f"I can't find “{idiom.idiom}” in your sentence."
            start, idiom = _with_use(start, ("not yet", note)), None
        corrected, own, first = tidy(text), None, None
        settled = use = not_their_own(text, idiom) or as_a_phrase(idiom) if idiom else None
        if self.built_in.corrector:
            corrected = (own := self._corrected(text, idiom, asked)).text
            if idiom and not settled:
                use = by_its_sense(idiom, self.built_in.literalness(corrected, idiom.idiom))
                use = with_exact_words(use, text, corrected, idiom.idiom)
            first = _with_use(self._result(start, own), use)
            yield first.model_copy(update={"awaits_tutor": (goes_on := not self.tutor.problem())})
            if not goes_on:
                return
        try:
            better, why = corrections.correct(
                self.tutor, corrected, idiom.idiom if idiom else None, talk
            )
            if idiom and not settled:
                use = with_exact_words(
                    corrections.idiom_use(self.tutor, better, idiom), text, better, idiom.idiom
                )
        except TutorError as error:
            yield first or start.model_copy(update={"message": f"{error} {NOT_HERE}"})
            return
        if first and (better == corrected or _undoes(corrected, better, first.edits)):
            yield _with_use(first, use)
        else:
            yield _with_use(self._with_tutor(start, own, better, why), use)

    def is_right(self, text: str) -> bool:
        """Whether a wording can be taught. Before the judge has been downloaded, the tutor's word stands."""
        corrector = self.built_in.corrector
        return not corrector or corrector.judge(text).is_sure
