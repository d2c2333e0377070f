"""The practice modes, in the order that they are offered. A new one is a file and a line here."""

from pkgutil import resolve_name
from typing import Any

from coach.practice.mode import Mode

REGISTERED = [
    "coach.practice.modes.today:Today",
    "coach.practice.modes.lesson:Lesson",
    "coach.practice.modes.review:Review",
    "coach.practice.modes.talk:Talk",
    "coach.practice.modes.interview:Interview",
    "coach.practice.modes.read:Read",
    "coach.practice.modes.rehearse:Rehearse",
    "coach.practice.modes.sound:SoundPractice",
    "coach.practice.modes.weekly:Weekly",
    "coach.practice.modes.placement:Placement",
]


def mode_types() -> dict[str, type[Mode[Any, Any]]]:
    return {mode.name(): mode for mode in map(resolve_name, REGISTERED)}
