"""Marking one thing, and storing nothing: the path that commands, routes and the API share."""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

from numpy.typing import ArrayLike
from pydantic import BaseModel, Field

from coach.audio.listener import Listener
from coach.audio.live import PresentationTake, ReadingTake
from coach.audio.take import Limits, Take
from coach.core.errors import NotEnglishError, TutorError
from coach.core.feedback import Check, GradeReport, Speech, Transcript
from coach.core.limits import ANSWER_CHARACTERS, TARGET_CHARACTERS, checked_text, require_english
from coach.grading.grader import grade
from coach.language.embeddings import Embeddings
from coach.practice.presenting import Presentation
from coach.tutor.client import Tutor
from coach.tutor.hints import better_tips
from coach.writing.checker import Checker
from content.idioms import Idiom
from content.questions import FollowUp
from scoring.delivery.pace import Delivery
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
    heard_live: dict[bytes, Presentation]  # the latest, by its sound, until that is submitted

    def reading(
        self, audio: Audio, target: str, first_language: str | None
    ) -> tuple[Score, Provenance] | None:
        """With the built-in hints. None if nobody spoke."""
        return self.listener.score(audio, target, self.classic, self.strictness, first_language)

    def reading_take(
        self, target: str, first_language: str | None, silence: float, rate: int
    ) -> Take:
        """When it is over, `reading` has its marks ready or under way."""
        require_english(target)
        work = partial(self.reading, target=target, first_language=first_language)
        return ReadingTake(self.listener, target, silence, rate, work)

    def presentation_take(
        self, first_language: str | None, silence: float, rate: int, is_long: bool = True
    ) -> Take:
        """When it is finished, `speech` has its marks ready. A long one is corrected too."""
        limits = (Limits.for_a_presentation if is_long else Limits.for_free_speech)(silence)
        if self.classic or self.listener.notice:
            return Take(limits, rate)
        heard = Presentation(self.listener, self.strictness, first_language)
        if is_long:
            heard.correct = self.checker.quick_check

        def done(audio: Audio) -> None:
            self.heard_live.clear()
            self.heard_live[audio.digest] = heard

        return PresentationTake(limits, rate, heard.hear, done)

    def speech(self, audio: Audio, first_language: str | None) -> Speech | None:
        """Marks on the words that were heard. None if nobody spoke."""
        if self.classic or self.listener.notice:
            said = self.transcribe(audio)
            read = self.reading(audio, said.text, first_language) if said else None
            return (
                Speech(score=read[0], delivery=said.delivery, filled=[]) if said and read else None
            )
        if not (heard := self.heard_live.pop(audio.digest, None)):
            (heard := Presentation(self.listener, self.strictness, first_language)).hear(audio, 0)
        return heard.whole(audio)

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
        """Without a text, against the words that were heard."""
        target = None if text is None else checked_text(text, TARGET_CHARACTERS)
        audio = as_audio(recording)
        try:
            if target:
                score = heard[0] if (heard := self.reading(audio, target, first_language)) else None
            else:
                score = spoken.score if (spoken := self.speech(audio, first_language)) else None
        except NotEnglishError as error:
            return NoSpeech(message=str(error))
        if not score:
            return NoSpeech()
        for tips in self.hints(score) if with_tutor else ():
            score = score.model_copy(update={"tips": tips})
        return score

    def check(self, text: str, idiom: str | None = None, asked: str = "") -> Check:
        known = self.checker.library.find_idiom(idiom) if idiom else None
        facts = dict(known) if known else {"meaning": "", "examples": ()}
        wanted = Idiom.model_validate(facts | {"idiom": idiom}) if idiom else None
        result = self.checker.check(checked_text(text, ANSWER_CHARACTERS), wanted, asked=asked)
        as_typed = {"corrected": text} if result.grammar and not result.edits else {}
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
