"""The interview question bank."""

from functools import cache
from typing import get_args

from pydantic import BaseModel, Field, TypeAdapter

from content import DATA
from scoring.ratings import Difficulty

DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)


class FollowUp(BaseModel, frozen=True):
    question: str = Field(min_length=1)
    key_points: tuple[str, ...] = Field(min_length=1, max_length=8)


class Question(FollowUp, frozen=True):
    topic: str = Field(min_length=1)
    difficulty: Difficulty = "easy"
    follow_up: FollowUp | None = None
    terms: tuple[str, ...] = ()  # spellings that the recogniser should know


@cache
def load_questions() -> tuple[Question, ...]:
    reader = TypeAdapter(list[Question])
    files = sorted((DATA / "questions").glob("*.json"))
    return tuple(question for file in files for question in reader.validate_json(file.read_bytes()))
