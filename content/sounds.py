"""Every English sound: how to make it, and what learners say in its place."""

from functools import cache
from typing import Literal, get_args

from pydantic import BaseModel, TypeAdapter

from content import DATA

Language = Literal[
    "spanish",
    "mandarin",
    "hindi",
    "arabic",
    "portuguese",
    "japanese",
    "korean",
    "french",
    "cantonese",
    "vietnamese",
    "thai",
    "indonesian",
    "tagalog",
    "turkish",
    "russian",
    "ukrainian",
    "polish",
    "german",
    "italian",
    "persian",
    "bengali",
    "urdu",
]
LANGUAGES: tuple[Language, ...] = get_args(Language)


class Confusion(BaseModel, frozen=True):
    said: str | None  # None where the sound is dropped
    pairs: tuple[tuple[str, str], ...]  # (with the right sound, with the one said)
    languages: tuple[Language, ...]


class Sound(BaseModel, frozen=True):
    phone: str  # ARPAbet, without stress
    ipa: str
    spelling: str
    as_in: str
    also: tuple[str, ...] = ()  # other words that `--sound` knows it by
    mouth: str
    confusions: tuple[Confusion, ...]

    def confusion(self, said: str | None) -> Confusion | None:
        return next((entry for entry in self.confusions if entry.said == said), None)


@cache
def load_sounds() -> dict[str, Sound]:
    sounds = TypeAdapter(list[Sound]).validate_json((DATA / "sounds.json").read_bytes())
    return {sound.phone: sound for sound in sounds}


@cache
def load_unfit_words() -> frozenset[str]:
    """Words that a slip can make, and that are never shown for it."""
    return TypeAdapter(frozenset[str]).validate_json((DATA / "unfit_words.json").read_bytes())
