"""Situations to role-play."""

from functools import cache
from typing import Annotated, Self

from pydantic import BaseModel, Field, TypeAdapter, model_validator

from content import DATA

Spoken = Annotated[str, Field(max_length=500)]


class Move(BaseModel, frozen=True):
    """Something that the learner may say, and how the built-in partner takes it."""

    name: str = ""  # for other moves to refer to
    means: Spoken = ""  # what the learner does, worded like a goal
    heard: tuple[str, ...] = Field(min_length=1, max_length=20)  # examples
    say: Spoken
    ask: Spoken = ""  # invites this move
    simpler: Spoken = ""  # `ask` in easier words
    suggest: tuple[Spoken, ...] = ()  # answers to `ask`, in right English
    goal: int | None = Field(None, ge=0)  # the one that it fulfils
    settles: str = ""  # it is another answer to that move's `ask`
    interrupts: str = ""  # it is a complication, whose `ask` takes the place of that move's `say`


class Scenario(BaseModel, frozen=True):
    title: str = Field(min_length=1, max_length=100)
    role: str = Field(min_length=1, max_length=1500)  # addressed to the tutor
    opening: str = Field(min_length=1, max_length=500)
    goals: tuple[str, ...]
    situation: str = ""  # addressed to the learner
    prompts: tuple[str, ...] = ()  # questions in character, for when the tutor asks none
    script: tuple[Move, ...] = Field((), max_length=80)  # in the order that the talk should take
    last_question: Spoken = "Is there anything else?"
    farewell: Spoken = "It was good to talk with you. Goodbye!"
    words: dict[str, Spoken] = {}  # what each hard word means here

    @model_validator(mode="after")
    def _refers_to_its_own_moves(self) -> Self:
        asking = {move.name for move in self.script if move.ask}
        for name in (one for move in self.script for one in (move.settles, move.interrupts)):
            if name and name not in asking:
                raise ValueError(f"no move with an `ask` has the name “{name}”")
        return self


@cache
def load_scenarios() -> dict[str, Scenario]:
    files = sorted((DATA / "scenarios").glob("*.json"))
    return {file.stem: Scenario.model_validate_json(file.read_bytes()) for file in files}


@cache
def load_glossary() -> dict[str, str]:
    """Everyday words, for those that a scenario does not explain itself."""
    return TypeAdapter(dict[str, str]).validate_json((DATA / "glossary.json").read_bytes())
