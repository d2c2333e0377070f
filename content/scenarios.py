"""Situations to role-play."""

from functools import cache

from pydantic import BaseModel, Field

from content import DATA


class Move(BaseModel, frozen=True):
    """Something that the learner may say, and how the built-in partner takes it."""

    heard: tuple[str, ...] = Field(min_length=1, max_length=20)  # examples
    say: str = Field(max_length=500)
    ask: str = Field("", max_length=500)  # invites this move
    goal: int | None = Field(None, ge=0)  # the one that it fulfils


class Scenario(BaseModel, frozen=True):
    title: str = Field(min_length=1, max_length=100)
    role: str = Field(min_length=1, max_length=1500)  # addressed to the tutor
    opening: str = Field(min_length=1, max_length=500)
    goals: tuple[str, ...]
    situation: str = ""  # addressed to the learner
    prompts: tuple[str, ...] = ()  # questions in character, for when the tutor asks none
    script: tuple[Move, ...] = Field((), max_length=40)  # in the order that the talk should take


@cache
def load_scenarios() -> dict[str, Scenario]:
    files = sorted((DATA / "scenarios").glob("*.json"))
    return {file.stem: Scenario.model_validate_json(file.read_bytes()) for file in files}
