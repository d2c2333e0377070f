"""The idioms, the most common first."""

from functools import cache

from pydantic import BaseModel, TypeAdapter

from content import DATA


class Idiom(BaseModel, frozen=True):
    idiom: str
    meaning: str
    examples: tuple[str, ...]
    when: str = ""
    literal: str = ""
    figurative: str = ""
    situation: str = ""  # a cue that calls for the idiom without giving it away


@cache
def load_idioms() -> tuple[Idiom, ...]:
    reader = TypeAdapter(list[Idiom])
    files = sorted((DATA / "idioms").glob("*.json"))
    return tuple(idiom for file in files for idiom in reader.validate_json(file.read_bytes()))
