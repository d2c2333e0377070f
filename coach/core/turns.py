"""What the learner did at a step, and the events that follow from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any, Literal, Self, TypeVar

from pydantic import BaseModel, Field

from coach.core.feedback import Check, Grade
from coach.core.limits import ANSWER_CHARACTERS
from coach.core.notes import (
    Claimed,
    Correction,
    Corrections,
    Deleted,
    Disputed,
    Fixed,
    Grading,
    Note,
    Objected,
    Pronounced,
)
from coach.core.steps import Action
from scoring.delivery.pace import Delivery
from scoring.result import Provenance, Score

T = TypeVar("T")


class Reply(BaseModel, frozen=True):
    kind: Literal["reading", "answer"] | Action
    text: str = ""  # a reading's target, or an answer's words
    score: Score | None = None
    provenance: Provenance | None = None
    delivery: Delivery | None = None
    recording: str | None = None
    notes: dict[str, Any] = {}  # JSON by tag, so that a kind unknown to its reader is never lost

    def note(self, kind: type[Note[T]]) -> T | None:
        return kind(value=self.notes[kind.tag]).value if kind.tag in self.notes else None

    def has_final(self, kind: type[Note[Any]]) -> bool:
        return kind.tag in self.notes and kind(value=self.notes[kind.tag]).is_final

    def noted(self, note: Note[Any] | None) -> Self:
        if note is None:
            return self
        value = note.model_dump(mode="json")["value"]
        return self.model_copy(update={"notes": {**self.notes, note.tag: value}})

    @property
    def marks(self) -> Score | None:
        """The score, unless it was of another sentence: that one counts for nothing."""
        return self.score if self.score and not self.score.other_text else None

    @property
    def spoken_marks(self) -> Score | None:
        """Of a reading, or of an answer that was spoken. They may count against the learner."""
        marks = self.marks or self.note(Pronounced)
        return None if not marks or marks.other_voices else marks

    @property
    def fair_marks(self) -> Score | None:
        """The same, of a reading only."""
        return self.marks and self.spoken_marks

    @property
    def disputed(self) -> list[int]:
        return self.note(Disputed) or []

    @property
    def checks(self) -> list[Check]:
        """An answer's one, or a speech's."""
        return self.note(Corrections) or list(filter(None, [self.note(Correction)]))

    @property
    def standing_checks(self) -> list[Check]:
        """One of which the learner said "Mine was right" stands as not sure."""
        objected = self.note(Objected) or []
        return [one.withdrawn() if at in objected else one for at, one in enumerate(self.checks)]

    @property
    def standing_grade(self) -> Grade | None:
        """A point of which the learner said "I did say that" stands as not sure."""
        grade = self.note(Grading)
        return grade and grade.without(self.note(Claimed) or [])

    @property
    def is_void(self) -> bool:
        """A try that does not count, and so takes no earlier one's place."""
        return bool(self.note(Deleted) or (self.score and not self.fair_marks))

    def still_wrong(self, marked: Iterable[int]) -> list[int]:
        """Those of its marked words that the learner has neither disputed nor fixed."""
        settled = {*self.disputed, *(self.note(Fixed) or [])}
        return [at for at in marked if at not in settled]

    @property
    def wants_regrade(self) -> bool:
        return any(
            kind.tag in self.notes and not self.has_final(kind) for kind in (Correction, Grading)
        )


class Turn(Reply, frozen=True):
    id: int
    session_id: int
    profile_id: int
    step: str
    attempt: int
    request_key: str | None = None
    created_at: datetime
    day: date

    @property
    def moment(self) -> str:
        """Sorts turns by when they were made, whatever the time zone or the computer."""
        return f"{self.created_at.astimezone(UTC):%Y-%m-%dT%H:%M:%S.%f} {self.id:012}"


class Draft(BaseModel, frozen=True):
    text: str = Field(max_length=ANSWER_CHARACTERS)
    delivery: list[Delivery] = Field(default=[], max_length=50)
    attempt: int = Field(ge=1)  # that it is meant to become, so that one arriving late is dropped


History = dict[str, Turn]  # each step's latest attempt that counts, in the order of the steps


@dataclass(frozen=True)
class Sentence:
    """A piece of the partner's reply, to be spoken while the rest is written."""

    text: str
    is_slow: bool = False


@dataclass(frozen=True)
class Noted:
    """The turn has gained a note."""

    note: Note[Any]
    turn: Turn


Event = Sentence | Noted


def standing(attempts: Iterable[Turn]) -> History:
    history: History = {}
    for turn in attempts:
        if not (turn.is_void and turn.step in history and history[turn.step].fair_marks):
            history[turn.step] = turn
    return history
