"""Each language that Sayso speaks is a folder in data/locales, named as a first language is."""

import json
from functools import cache
from typing import TYPE_CHECKING

from content import DATA

if TYPE_CHECKING:
    from babel.messages.catalog import Catalog

LOCALES = DATA / "locales"
DOMAINS = ("messages", "content")


def languages() -> list[str]:
    return sorted(path.parent.name for path in LOCALES.glob("*/messages.po"))


def load_catalogue(language: str, domain: str) -> "Catalog":
    from babel.messages.pofile import read_po

    with (LOCALES / language / f"{domain}.po").open("rb") as file:
        return read_po(file)


@cache
def load_own_sounds(language: str) -> dict[str, str]:
    """For each English sound that the language has too, one of its words with that sound."""
    sounds: dict[str, str] = json.loads((LOCALES / language / "sounds.json").read_bytes())
    return sounds


@cache
def code_of(language: str) -> str:
    """From its catalogue's header, which is quicker than to read all of it."""
    header = (LOCALES / language / "messages.po").read_text(encoding="utf-8")
    return header.partition('"Language: ')[2].partition("\\n")[0].partition("_")[0]
