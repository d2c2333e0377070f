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
    sources: tuple[Source, ...]  # several, for parts that were joined
    parts: tuple[str, ...] = ()  # the ids of those
    day: date
    status: Heard
    message: str | None = None
    assigned: str | None = None  # the student that the teacher chose; empty for nobody
    overruled: dict[int, bool] = {}  # by a word's place: whether the teacher says it was right
    own_score: float | None = None  # the teacher's
    recording: str | None = None  # the copy, if one is kept
