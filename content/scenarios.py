"""Situations to role-play."""

from functools import cache

from pydantic import BaseModel, Field

from content import DATA


class Scenario(BaseModel, frozen=True):
    title: str = Field(min_length=1, max_length=100)
    role: str = Field(min_length=1, max_length=1500)  # addressed to the tutor
    opening: str = Field(min_length=1, max_length=500)
    goals: tuple[str, ...]
    situation: str = ""  # addressed to the learner
    prompts: tuple[str, ...] = ()  # questions in character, for when the tutor asks none


@cache
def load_scenarios() -> dict[str, Scenario]:
    files = sorted((DATA / "scenarios").glob("*.json"))
    return {file.stem: Scenario.model_validate_json(file.read_bytes()) for file in files}
