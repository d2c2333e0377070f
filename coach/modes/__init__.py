"""The practice modes. A new one is a file here and a line below."""

from typing import Any

from coach.modes.base import Mode
from coach.modes.interview import Interview
from coach.modes.lesson import Lesson
from coach.modes.read import Read
from coach.modes.review import Review
from coach.modes.talk import Talk

MODES: dict[str, Mode[Any]] = {
    "lesson": Lesson(),
    "talk": Talk(),
    "interview": Interview(),
    "review": Review(),
    "read": Read(),
}
