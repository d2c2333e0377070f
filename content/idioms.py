"""What the lessons teach: idioms and everyday phrases, the most needed first."""

from functools import cache
from typing import Literal

from pydantic import BaseModel, Field, TypeAdapter

from content import DATA


class Idiom(BaseModel, frozen=True):
    idiom: str
    meaning: str
    examples: tuple[str, ...]
    when: str = ""
    literal: str = ""
    figurative: str = ""
    situation: str = ""  # a cue that calls for the idiom without giving it away
    scenario: str = Field(
        "", exclude_if=lambda name: not name
    )  # of an everyday phrase: where it is needed

    @property
    def noun(self) -> Literal["idiom", "phrase", "word"]:
        """Only what has a literal sense beside its own is called an idiom."""
        return "idiom" if self.literal else "phrase" if " " in self.idiom else "word"


@cache
def load_idioms() -> tuple[Idiom, ...]:
    reader = TypeAdapter(list[Idiom])
    files = sorted((DATA / "idioms").glob("*.json"))
    return tuple(idiom for file in files for idiom in reader.validate_json(file.read_bytes()))


@cache
def load_phrases() -> tuple[Idiom, ...]:
    return TypeAdapter(tuple[Idiom, ...]).validate_json((DATA / "phrases.json").read_bytes())
