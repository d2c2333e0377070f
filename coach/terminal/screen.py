"""Printing. Nothing here is read as markup, so a learner's text stays text."""

import re

from rich.console import Console
from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

screen = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
errors = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

Piece = str | tuple[str, str]  # text, or text and its style


def show(*pieces: Piece) -> None:
    styled = ((piece, "") if isinstance(piece, str) else piece for piece in pieces)
    screen.print(Text.assemble(*((_CONTROL.sub("", text), style) for text, style in styled)))


def warn(message: str) -> None:
    errors.print(_CONTROL.sub("", message), style="yellow")
