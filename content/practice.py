"""What to say for each sound and pattern, and the placement's sentences."""

from functools import cache

from pydantic import BaseModel, TypeAdapter

from content import DATA

# The patterns' names for a learner, and how to say each.
PATTERN_GUIDES = {
    "endings": (
        "word endings (-s and -ed)",
        "Say the end of the word too. It tells people how many, or when.",
    ),
    "clusters": (
        "consonants together, as in “street”",
        "Go straight from one sound to the next. Put no sound between them.",
    ),
    "stress": (
        "word stress",
        "Make one part of the word long and strong. Say the other parts quickly.",
    ),
}


class Exercises(BaseModel, frozen=True):
    words: tuple[str, ...]
    sentences: tuple[str, ...]
    checks: tuple[str, ...]  # never practised, so that a weekly check is fair
    questions: tuple[str, ...]


@cache
def load_exercises() -> dict[str, Exercises]:
    return TypeAdapter(dict[str, Exercises]).validate_json((DATA / "practice.json").read_bytes())


@cache
def load_placement() -> tuple[str, ...]:
    return TypeAdapter(tuple[str, ...]).validate_json((DATA / "placement.json").read_bytes())
