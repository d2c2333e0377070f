"""Which language the terminal speaks."""

from typing import TYPE_CHECKING

from coach.core.translation import translator
from coach.terminal.screen import wording

if TYPE_CHECKING:
    from coach.app import App


def speak_to(app: "App") -> None:
    wording.own = translator(app.people.first_language())
    wording.is_own_first = app.settings.own_language_first
