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

from coach.audio.hearing import Stretch
from coach.audio.listener import Listener
from coach.audio.live import MarkedTake, PresentationTake, ReadingTake
from coach.audio.take import Limits
from coach.core.errors import NotEnglishError, TutorError
from coach.core.feedback import Check, GradeReport, Heard, Transcript
from coach.core.limits import ANSWER_CHARACTERS, TARGET_CHARACTERS, checked_text, require_english
from coach.grading.grader import grade
from coach.language.embeddings import Embeddings
from coach.tips.translated import with_translated_edits, with_translated_tips
from coach.tutor.client import Tutor
from coach.tutor.hints import better_tips
from coach.writing.checker import Checker
from content.idioms import Idiom
from content.questions import as_asked
from scoring.delivery.pace import Delivery
from scoring.result import NoSpeech, Score, Strictness, Tip
from speech.audio import MODEL_RATE, Audio
from speech.decode import decode, decode_file, from_samples

Recording = str | os.PathLike[str] | bytes | tuple[ArrayLike, int]


class Answer(BaseModel):
    question: str = Field(max_length=ANSWER_CHARACTERS)
    key_points: list[Annotated[str, Field(min_length=1, max_length=ANSWER_CHARACTERS)]] = Field(
        min_length=1, max_length=20
    )
    answer: str = Field(max_length=ANSWER_CHARACTERS)


def as_audio(recording: Recording | Audio) -> Audio:
    if isinstance(recording, Audio):
        return recording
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

    def reading_take(
        self, target: str, first_language: str | None, silence: float = 0, rate: int = MODEL_RATE
    ) -> MarkedTake:
        """Its result has the built-in hints."""
        require_english(target)

        def mark(audio: Audio, ready: Stretch | None) -> Heard | None:
            return self.listener.score(
                audio, target, self.classic, self.strictness, first_language, ready
            )

        return ReadingTake(self.listener, target, silence, rate, mark)

    def speech_take(
        self,
        first_language: str | None,
        silence: float = 0,
        rate: int = MODEL_RATE,
        script: str | None = None,
    ) -> MarkedTake:
        """For marks on the words that are heard.

        A presentation has a `script`, even if that is empty, and is corrected as it goes.
        """
        is_long = script is not None
        limits = (Limits.for_a_presentation if is_long else Limits.for_free_speech)(silence)
        if not (self.classic or self.listener.notice):
            correct = self.checker.quick_check if is_long else None
            return PresentationTake(
                self.listener,
                limits,
                rate,
                self.strictness,
                first_language,
                correct,
                (script or "").split(),
            )

        def plainly(audio: Audio, _: object) -> Heard | None:
            said = self.transcribe(audio)
            read = (
                self.reading_take(said.text, first_language).given(audio).result() if said else None
            )
            return read._replace(delivery=said.delivery) if said and read else None

        return MarkedTake(limits, rate, plainly)

    def take(self, text: str | None, first_language: str | None, silence: float = 0) -> MarkedTake:
        """Without a text, against the words that are heard."""
        if text is None:
            return self.speech_take(first_language, silence)
        return self.reading_take(checked_text(text, TARGET_CHARACTERS), first_language, silence)

    def message(self, delivery: Delivery, text: str, first_language: str | None) -> Score | None:
        if self.classic or not delivery.takes:
            return None
        return self.listener.mark_message(delivery.takes, text, self.strictness, first_language)

    def transcribe(self, audio: Audio, vocabulary: Sequence[str] = ()) -> Transcript | None:
        return self.listener.transcribe(audio, vocabulary, self.classic)

    def hints(self, score: Score) -> Iterator[list[Tip]]:
        with suppress(TutorError):  # the built-in hints stand
            yield from better_tips(self.tutor, score.tips)

    def score(
        self,
        recording: Recording | Audio,
        text: str | None,
        first_language: str | None,
        with_tutor: bool = True,
    ) -> Score | NoSpeech:
        return self.result(
            self.take(text, first_language).given(as_audio(recording)), with_tutor, first_language
        )

    def result(
        self, take: MarkedTake, with_tutor: bool = True, first_language: str | None = None
    ) -> Score | NoSpeech:
        try:
            if not (heard := take.result()):
                return NoSpeech()
        except NotEnglishError as error:
            return NoSpeech(message=str(error))
        score = with_translated_tips(heard.score, first_language)
        for tips in self.hints(score) if with_tutor else ():
            score = score.model_copy(update={"tips": tips})
        return score

    def check(
        self,
        text: str,
        idiom: str | None = None,
        asked: str = "",
        first_language: str | None = None,
    ) -> Check:
        known = self.checker.library.find_idiom(idiom) if idiom else None
        facts = dict(known) if known else {"meaning": "", "examples": ()}
        wanted = Idiom.model_validate(facts | {"idiom": idiom}) if idiom else None
        result = self.checker.check(checked_text(text, ANSWER_CHARACTERS), wanted, asked=asked)
        as_typed = {"corrected": text} if result.grammar and not result.edits else {}
        return with_translated_edits(
            result.model_copy(update={"original": text, **as_typed}), first_language
        )

    def grade(self, given: Answer) -> GradeReport:
        asked = as_asked(self.checker.library.questions(), given.question, given.key_points)
        fitted = self.checker.built_in.grader
        result = grade(self.tutor, self.embeddings.vectors, fitted, asked, given.answer)
        return GradeReport(
            **dict(result),
            covered=[one for one in result.points if one.verdict in ("covered", "partly")],
            missed=[one.point for one in result.points if one.is_a_miss],
            unsure=[one.point for one in result.points if one.verdict == "unsure"],
        )
