"""The interview question bank."""

from functools import cache
from typing import Self, get_args

from pydantic import BaseModel, Field, TypeAdapter, model_validator

from content import DATA
from scoring.progress.ratings import Difficulty

DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)


class FollowUp(BaseModel, frozen=True):
    question: str = Field(min_length=1)
    key_points: tuple[str, ...] = Field(min_length=1, max_length=8)
    # Of an open question, for each key point: statements of which an answer has to make one.
    counts: tuple[tuple[str, ...], ...] = ()
    model_answer: str = ""

    @model_validator(mode="after")
    def _has_counts_for_each_point(self) -> Self:
        if self.counts and len(self.counts) != len(self.key_points):
            raise ValueError("give one list of `counts` for each key point")
        return self


class Question(FollowUp, frozen=True):
    topic: str = Field(min_length=1)
    difficulty: Difficulty = "easy"
    wants_a_story: bool = False
    follow_up: FollowUp | None = None
    probes: tuple[str, ...] = ()  # for each key point, what to ask if it was missed
    terms: tuple[str, ...] = ()  # spellings that the recogniser should know


@cache
def load_questions() -> tuple[Question, ...]:
    reader = TypeAdapter(list[Question])
    # Software's topics stay first in every list of them.
    files = sorted(
        (DATA / "questions").glob("*.json"), key=lambda one: (one.stem != "software", one)
    )
    return tuple(question for file in files for question in reader.validate_json(file.read_bytes()))


@cache
def load_open_points() -> dict[str, tuple[str, ...]]:
    """What counts for each known open point. A question that does not say borrows from these."""
    general = TypeAdapter(dict[str, tuple[str, ...]]).validate_json(
        (DATA / "open_points.json").read_bytes()
    )
    parts = [part for one in load_questions() for part in (one, one.follow_up) if part]
    return {
        point: ways
        for one in parts
        for point, ways in zip(one.key_points, one.counts, strict=False)
    } | general
