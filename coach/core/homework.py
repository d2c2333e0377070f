"""What is stored of a teacher's classes."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

from coach.core.records import Name

Heard = Literal["scored", "other_text", "no_speech", "unreadable"]  # the best outcome first


class Student(BaseModel, frozen=True):
    name: Name
    language: str | None = None


class Class(BaseModel, frozen=True):
    name: Name
    students: tuple[Student, ...]


class Assignment(BaseModel, frozen=True):
    name: Name
    class_name: str
    students: tuple[Student, ...]  # as the class was then
    lines: tuple[str, ...]
    set_at: datetime
    due: date | None = None
    comments: dict[str, str] = {}  # by student

    def joined(self, other: "Assignment") -> "Assignment":
        """With the students and the comments that only the other has."""
        more = (
            one for one in other.students if one.name not in {own.name for own in self.students}
        )
        return self.model_copy(
            update={"students": (*self.students, *more), "comments": other.comments | self.comments}
        )

    @property
    def text(self) -> str:
        return " ".join(self.lines)


class Source(BaseModel, frozen=True):
    """Where the teacher put a recording."""

    path: str
    member: str | None = None  # if the path is a zip


class HandIn(BaseModel, frozen=True):
    id: str
    name: str  # with the folders that it is in
    digest: str
    source: Source | None = None  # none, for parts that were joined
    parts: tuple[str, ...] = ()  # the ids of those
    day: date
    status: Heard
    message: str | None = None
    assigned: str | None = None  # the student that the teacher chose; empty for nobody
    overruled: dict[int, bool] = {}  # by a word's place: whether the teacher says it was right
    own_score: float | None = None  # the teacher's
    recording: str | None = None  # the copy, if one is kept

    def joined(self, other: "HandIn") -> "HandIn":
        """With what the teacher has said only of the other."""
        names = (
            name for name in ("assigned", "own_score", "recording") if getattr(self, name) is None
        )
        gained = {name: getattr(other, name) for name in names}
        return self.model_copy(update=gained | {"overruled": other.overruled | self.overruled})
