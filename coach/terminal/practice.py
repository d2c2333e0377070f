"""From a practice command to the end of its session, and of any that it leads to."""

import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from coach.app import App
from coach.core.errors import NothingDueError, TextNeededError
from coach.core.limits import DOCUMENT_CHARACTERS
from coach.core.records import NOBODY
from coach.core.steps import Summary
from coach.practice.session import Session
from coach.progress import trends
from coach.terminal import charts, render
from coach.terminal.booth import FolderBooth, LiveBooth
from coach.terminal.keys import ENTER
from coach.terminal.language import speak_to
from coach.terminal.learner import Learner, Quit
from coach.terminal.runner import Runner
from coach.terminal.screen import show, status, warn
from scoring.errors import SaysoError


def list_choices(app: App, mode: str) -> None:
    if picker := app.engine.mode(mode).picker(app.people.known() or NOBODY):
        render.picker(picker)


def text_of(file: Path | None, text: str | None) -> str | None:
    if file:
        from coach.transfer.documents import document_text  # late, for its many libraries
        from coach.transfer.text import read_limited

        return document_text(read_limited(file), file.name)
    if text != "-":
        return text
    if sys.stdin.isatty():
        show("Paste your text, then press Ctrl-D (on Windows, Ctrl-Z and Enter).")
    return sys.stdin.read(DOCUMENT_CHARACTERS + 1)


class Practice:
    def __init__(self, app: App, audio_from: Path | None, typed: bool) -> None:
        """Fails at once, before any session is made, if the models or the microphone are missing."""
        settings = app.settings
        if not typed:
            settings.whisper.require()
            settings.acoustic.require()
        booth = FolderBooth(audio_from) if audio_from else LiveBooth(settings, not typed)
        speak_to(app)
        self._app, self._typed = app, typed
        self._learner = Learner(booth, app.narrator, app.marking, settings)

    def run(self, wanted: Mapping[str, Any] | None, text_field: str | None) -> int:
        """The exit status. `text_field` takes a pasted text, if the mode turns out to need one."""
        while wanted:
            saved = f"Your work is saved. Run `sayso {wanted['mode']}` to go on."
            session = None
            try:
                session = self._open(wanted, text_field)
                wanted = self._follow_up(self._practise(session))
            except NothingDueError as nothing:
                show(str(nothing))
                break
            except (Quit, KeyboardInterrupt) as stop:
                show("\n" + saved)
                return 0 if isinstance(stop, Quit) else 130
            except SaysoError as error:
                if session is None:
                    raise
                warn(f"{error} {saved}")
                return 1
        return 0

    def _open(self, wanted: Mapping[str, Any], text_field: str | None) -> Session:
        engine = self._app.engine
        try:
            with status("Getting ready…"):
                return engine.open(engine.request(wanted))
        except TextNeededError:
            if not text_field:
                raise
            return self._open({**wanted, text_field: text_of(None, "-")}, None)

    def _run_part(self, session: Session) -> None:
        engine = self._app.engine
        with status("Getting ready…"):
            inner = engine.enter_part(session)
        if inner.id != session.id:
            self._practise(inner, is_a_part=True)

    def _practise(self, session: Session, is_a_part: bool = False) -> Summary:
        app, learner = self._app, self._learner
        learner.tell_once(session.mode.notice())
        narrator = app.narrator if learner.booth.is_live else None
        warm = None if self._typed else app.listener.warm
        look_ahead = partial(app.lookahead.begin, session, narrator=narrator, warm=warm)
        summary = Runner(
            session, learner, self._typed, look_ahead, partial(self._run_part, session)
        ).run()
        if summary.earns_day and not is_a_part:
            charts.lesson_chart(app.reports.progress(session.profile, trends.DAYS))
        return summary

    def _follow_up(self, summary: Summary) -> Mapping[str, Any] | None:
        for offer in (one for one in summary.offers if not one.key):
            flags = "".join(f" --{name}" for name, on in offer.request.items() if on is True)
            show((f"{offer.label}: `sayso {offer.request['mode']}{flags}`", "dim"))
        if not (asked := {one.key: one for one in summary.offers if one.key}):
            return None
        options = {key: one.label.lower() for key, one in asked.items()}
        chosen = asked.get(self._learner.choose({ENTER: "finish", **options}))
        return chosen.request if chosen else None
