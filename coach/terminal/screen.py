"""Printing. Nothing here is read as markup, so a learner's text stays text."""

import re
from dataclasses import dataclass, field

from rich.console import Console
from rich.status import Status
from rich.text import Text

from coach.core.translation import Translator, translator

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

screen = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
errors = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

Piece = str | tuple[str, str]  # text, or text and its style


class English(str):
    """What is practised, or what the learner said. It is never translated."""


@dataclass
class _Wording:
    own: Translator = field(default_factory=lambda: translator(None))
    is_own_first: bool = False

    def __call__(self, text: str) -> str:
        is_translated = self.is_own_first and not isinstance(text, English)
        return _CONTROL.sub("", self.own(text) if is_translated else text)


wording = _Wording()


def show(*pieces: Piece) -> None:
    styled = ((piece, "") if isinstance(piece, str) else piece for piece in pieces)
    screen.print(Text.assemble(*((wording(text), style) for text, style in styled)))


def status(message: str) -> Status:
    return screen.status(wording(message))


def warn(message: str) -> None:
    errors.print(wording(message), style="yellow")
