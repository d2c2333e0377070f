"""The stored things that the rooms above the store pass around."""

from collections.abc import Callable
from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints

Clock = Callable[[], datetime]
CardKind = Literal["idiom", "word", "sentence", "point", "meaning"]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60, pattern=r"^\P{Cc}+$")
]


class Details(BaseModel, frozen=True):
    name: Name
    first_language: Annotated[Name, StringConstraints(to_lower=True)] | None = None
    keep_recordings: bool = False
    focus_topics: list[Name] = []


class Profile(Details, frozen=True):
    id: int
    uid: str = ""  # never reused, and the same in a backup
    preferences: dict[str, Any] = Field(default={}, exclude=True)  # settings of their own


NOBODY = Profile(id=0, name="Learner")  # stands in before the first run, and owns nothing


class Card(BaseModel, frozen=True):
    """Something to remember. A word's prompt is its sentence; a point's is its question."""

    kind: CardKind
    key: str
    prompt: str
    answer: str


class SessionRecord(BaseModel, frozen=True):
    id: int
    profile_id: int
    mode: str
    title: str
    plan: str = Field(exclude=True)  # JSON, in the mode's own shape
    started_at: datetime
    finished_day: date | None
    score: float | None
    figures: dict[str, float]
    day: date  # on which it was begun
    earns_day: bool
    teaches: Card | None = Field(exclude=True)
