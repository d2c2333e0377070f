"""Marking one thing, and storing nothing: the path that commands, routes and the API share."""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from numpy.typing import ArrayLike
from pydantic import BaseModel, Field

from coach.audio.listener import Listener
from coach.core.errors import TutorError
from coach.core.feedback import Check, GradeReport, Transcript
from coach.core.limits import ANSWER_CHARACTERS, TARGET_CHARACTERS, checked_text
from coach.tutor.checker import Checker
from coach.tutor.client import Tutor
from coach.tutor.embeddings import Embeddings
from coach.tutor.grading import grade
from coach.tutor.hints import better_tips
from content.idioms import Idiom
from content.questions import FollowUp
from scoring.result import NoSpeech, Provenance, Score, Strictness, Tip
from speech.audio import Audio
from speech.decode import decode, decode_file, from_samples

Recording = str | os.PathLike[str] | bytes | tuple[ArrayLike, int]


class Answer(BaseModel):
    question: str = Field(max_length=ANSWER_CHARACTERS)
    key_points: list[Annotated[str, Field(min_length=1, max_length=ANSWER_CHARACTERS)]] = Field(
        min_length=1, max_length=20
    )
    answer: str = Field(max_length=ANSWER_CHARACTERS)


def as_audio(recording: Recording) -> Audio:
    if isinstance(recording, bytes):
        return decode(io.BytesIO(recording))
    if isinstance(recording, tuple):
        return from_samples(*recording)
    return decode_file(Path(recording))


@dataclass(frozen=True)
class Marking:
    listener: Listener
    tutor: Tutor
    embeddings: Embeddings
    checker: Checker
    classic: bool
    strictness: Strictness

    def reading(
        self, audio: Audio, target: str, first_language: str | None
    ) -> tuple[Score, Provenance] | None:
        """With the built-in hints. None if nobody spoke."""
        return self.listener.score(audio, target, self.classic, self.strictness, first_language)

    def transcribe(self, audio: Audio, vocabulary: Sequence[str] = ()) -> Transcript | None:
        return self.listener.transcribe(audio, vocabulary, self.classic)

    def hints(self, score: Score) -> Iterator[list[Tip]]:
        with suppress(TutorError):  # the built-in hints stand
            yield from better_tips(self.tutor, score.tips)

    def score(
        self,
        recording: Recording,
        text: str | None,
        first_language: str | None,
        with_tutor: bool = True,
    ) -> Score | NoSpeech:
        """Without a text, against the words that were heard."""
        target = None if text is None else checked_text(text, TARGET_CHARACTERS)
        audio = as_audio(recording)
        if target is None and (said := self.transcribe(audio)):
            target = said.text
        if not (target and (heard := self.reading(audio, target, first_language))):
            return NoSpeech()
        score = heard[0]
        for tips in self.hints(heard[0]) if with_tutor else ():
            score = score.model_copy(update={"tips": tips})
        return score

    def check(self, text: str, idiom: str | None = None) -> Check:
        known = self.checker.library.find_idiom(idiom) if idiom else None
        facts = dict(known) if known else {"meaning": "", "examples": ()}
        wanted = Idiom.model_validate(facts | {"idiom": idiom}) if idiom else None
        result = self.checker.check(checked_text(text, ANSWER_CHARACTERS), wanted)
        as_typed = {"corrected": text} if result.grammar == "good" else {}
        return result.model_copy(update={"original": text, **as_typed})

    def grade(self, given: Answer) -> GradeReport:
        asked = FollowUp.model_construct(
            question=given.question, key_points=tuple(given.key_points)
        )
        entail = self.checker.built_in.entail
        result = grade(self.tutor, self.embeddings.vectors, entail, asked, given.answer)
        made = [one for one in result.points if one.verdict in ("covered", "partly")]
        missed = [one.point for one in result.points if one not in made]
        return GradeReport(**dict(result), covered=made, missed=missed)
