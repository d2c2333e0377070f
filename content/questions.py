"""The interview question bank."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Self, get_args

from pydantic import BaseModel, Field, TypeAdapter, model_validator

from content import DATA
from scoring.progress.ratings import Difficulty

DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)
_DESCRIBES_AN_ANSWER = re.compile(
    r"(says|mentions|describes|explains|suggests|(names|states) (a|an|one|two|the|their|what)"
    r"|(gives|offers|shows) .*\b(examples?|reasons?|evidence|plan|they|their|your?))\b",
    re.IGNORECASE,
)


class FollowUp(BaseModel, frozen=True):
    question: str = Field(min_length=1)
    key_points: tuple[str, ...] = Field(min_length=1, max_length=8)
    # Of an open question, for each key point: examples of what an answer may say to make it.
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


def is_open(points: Sequence[str]) -> bool:
    """Whether the key points say what an answer does ("Gives an example"), not what it states."""
    return 2 * sum(bool(_DESCRIBES_AN_ANSWER.match(point)) for point in points) >= len(points)


def as_asked(bank: Iterable[Question], question: str, points: Sequence[str]) -> FollowUp:
    """Some points of a question, of its follow-up or of a probe, with what the bank says counts for them."""
    counts = {
        point: ways
        for one in bank
        for part in filter(None, (one, one.follow_up))
        if question in (part.question, *one.probes)
        for point, ways in zip(part.key_points, part.counts, strict=False)
    }
    own = tuple(counts.get(point, ()) for point in points)
    return FollowUp.model_construct(question=question, key_points=tuple(points), counts=own)
