"""The notes on a turn as they arrive. Those that the tutor is slow with are shown later."""

from contextlib import suppress
from typing import Any

from coach.core.errors import TutorError
from coach.core.notes import (
    Correction,
    Explained,
    Grading,
    IdiomsUsed,
    Natural,
    Note,
    PartnerReply,
    Progressed,
    Pronounced,
)
from coach.core.threads import Ahead, read_ahead
from coach.core.turns import Event, Noted, Sentence, Turn
from coach.practice.session import Session
from coach.terminal import render
from coach.terminal.learner import Learner
from coach.terminal.screen import English, show, status, wording


def _only_the_tutor_is_left(event: Event) -> bool:
    if not isinstance(event, Noted):
        return False
    if isinstance(event.note, Correction):
        graded = event.turn.note(Grading)
        return event.note.value.awaits_tutor or bool(graded and graded.awaits_tutor)
    return False


class Feedback:
    def __init__(self, session: Session, learner: Learner) -> None:
        self._session, self._learner = session, learner
        self.already_said = ""  # the partner's reply, spoken as it was written
        self._late: list[Ahead[Event]] = []
        self._shown: set[tuple[object, ...]] = set()

    def follow(self, turn: Turn, again: bool = False, to_the_end: bool = True) -> None:
        """The tutor writes on while the partner's sentences are being spoken."""
        events = read_ahead(self._session.feedback(turn.id, again))
        label = "Partner: "
        while True:
            with status("Thinking…"):
                event = next(events, None)
            if event is None:
                return None
            if isinstance(event, Sentence):
                show((label, "dim"), (English(event.text), "bold"))
                label = " " * len(label)
                self._learner.hear(event.text, event.is_slow)
            elif isinstance(event.note, Progressed) and event.note.value.is_scripted:
                label = label.replace("Partner", "Partner (script)")
                self._learner.tell_once(event.note.value.notice)
            else:
                self._show(event.note, event.turn)
            if not to_the_end and _only_the_tutor_is_left(event):
                return self._late.append(events)

    def catch_up(self, wait: bool = False) -> bool:
        """Shows what the tutor has added since. True if anything was still on its way."""
        was_owed = bool(self._late)
        for events in self._late:
            with suppress(TutorError, StopIteration), status("Thinking…"):
                while wait or events.is_ready:
                    if isinstance(event := next(events), Noted):
                        self._show(event.note, event.turn, is_late=True)
        self._late = [events for events in self._late if not events.is_spent]
        return was_owed

    def _is_news(self, turn: Turn, is_late: bool, *result: object) -> bool:
        """The tutor's result is shown only if it differs from the built-in one."""
        if (turn.id, *result) in self._shown:
            return False
        self._shown.add((turn.id, *result))
        if is_late:
            show(("The tutor, on ", "dim"), (f"“{turn.text}”", "italic"))
        return True

    def _show(self, note: Note[Any], turn: Turn, is_late: bool = False) -> None:
        match note:
            case PartnerReply():
                self.already_said = note.value
            case Explained():
                for one in (one for one in note.value if wording.own(one.meaning) != one.meaning):
                    show((English(f"{one.word}: {wording.own(one.meaning)}"), "dim"))
            case IdiomsUsed() if note.value:
                show((f"You used “{note.value[0]}”. Great!", "green"))
            case Grading():
                if self._is_news(turn, is_late, note.value.score, note.value.status):
                    render.grade(note.value)
                self._learner.tell_once(note.value.message)
            case Correction():
                if self._is_news(turn, is_late, note.value.corrected, note.value.idiom_use):
                    render.check(note.value)
                self._learner.tell_once(note.value.message)
            case Pronounced():
                for tip in note.value.tips:
                    self._learner.show_tip(tip)
            case Natural() if (check := turn.note(Correction)) and note.value != check.corrected:
                show(("You could also say: ", "dim"), English(note.value))
