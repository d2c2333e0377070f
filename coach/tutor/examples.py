"""The day's three example sentences."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from coach.core.errors import TutorError
from coach.tutor.messages import as_data
from content.idioms import Idiom
from scoring.text.forms import tokens
from scoring.text.idioms import contains_idiom

if TYPE_CHECKING:
    from coach.tutor.client import Tutor

COUNT = 3
_MAX_WORDS = 15


class _Examples(BaseModel):
    examples: list[str] = Field(min_length=COUNT, max_length=COUNT)


def _is_usable(example: str, idiom: Idiom) -> bool:
    return (
        len(idiom.idiom.split()) < len(example.split()) <= _MAX_WORDS
        and contains_idiom(example, idiom.idiom, exactly=True)
        and re.fullmatch(r"[A-Z][A-Za-z ,;'’.!?-]+[.!?]", example) is not None
    )


def write_examples(tutor: Tutor, idiom: Idiom) -> list[str]:
    """The tutor's, with a built-in one in the place of any that fails."""
    usable: dict[tuple[str, ...], str] = {}

    def fault_in(reply: _Examples) -> str | None:
        for example in map(str.strip, reply.examples):
            if _is_usable(example, idiom):
                usable.setdefault(tuple(tokens(example)), example)
        enough = len(usable) >= COUNT
        return None if enough else f"Each sentence must hold '{idiom.idiom}' in at most 12 words."

    with suppress(TutorError):
        data = as_data(idiom=idiom.idiom, meaning=idiom.meaning)
        tutor.ask("examples", data, _Examples, 120, fault_in, temperature=0.4)
    return list(dict.fromkeys([*usable.values(), *idiom.examples]))[:COUNT]
