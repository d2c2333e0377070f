"""Sayso's Python API, described in docs/python.md. Every module below this one is internal.

Every command passes through here, so nothing is imported until it is called for.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, cast

import speech  # noqa: F401 (turns the libraries' telemetry off before any of them loads)

if TYPE_CHECKING:
    from coach.app import App
    from coach.core.feedback import Check, GradeReport
    from coach.practice.marking import Recording
    from scoring.result import NoSpeech, Score, Strictness
    from speech.audio import Samples

from scoring.errors import SaysoError

__all__ = ["SaysoError", "check", "grade", "say", "score"]


class _Default(str):
    """Tells a value that was left out, and so yields to the settings, from one that was given."""


_NORMAL = cast("Strictness", _Default("normal"))


@cache
def _first_app() -> App:
    from coach.core.machine import require_runtime

    require_runtime()
    from coach.app import App

    return App()


def _app(**flags: Any) -> App:
    return _first_app().afresh(**flags)


def score(
    audio: Recording,
    text: str | None = None,
    *,
    strictness: Strictness = _NORMAL,
    first_language: str | None = None,
    classic: bool = False,
) -> Score | NoSpeech:
    """Marks a path, a file's bytes or `(samples, rate)` against `text`, or else as free speech."""
    app = _app(strictness=None if strictness is _NORMAL else strictness, classic=classic or None)
    language = first_language.lower() if first_language else app.named_language()
    return app.marking.score(audio, text, language)


def check(text: str, *, idiom: str | None = None) -> Check:
    """Corrects a sentence, and judges its use of `idiom`."""
    return _app().marking.check(text, idiom)


def grade(question: str, key_points: Sequence[str], answer: str) -> GradeReport:
    """Grades an answer out of 10, by the key points that it makes."""
    from coach.core.errors import validated
    from coach.practice.marking import Answer

    given = {"question": question, "key_points": key_points, "answer": answer}
    return _app().marking.grade(validated(Answer, given))


def say(text: str, *, slow: bool = False) -> tuple[Samples, int]:
    """The model voice's `(samples, rate)`. Nothing is played."""
    from coach.core.limits import TARGET_CHARACTERS, checked_text

    audio = _app().narrator.model.line(checked_text(text, TARGET_CHARACTERS), slow, keep=False)
    return audio.samples, audio.rate
