"""Routes for past sessions, and for putting them right."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from coach.core.records import NOBODY, Card, SessionRecord
from coach.web.shared import Done, Id, TheApp
from coach.web.views import Turn

router = APIRouter(prefix="/api")


class Past(BaseModel):
    sessions: list[SessionRecord]  # up to 30, the latest first
    known: list[Card]  # what the learner said they know


class Attempts(BaseModel):
    session: SessionRecord
    turns: list[Turn]  # every attempt
    questions: dict[str, str]  # what was asked, by the key of each step that has an answer


@router.get("/history")
def history(app: TheApp, before: Annotated[int | None, Query(ge=1, lt=2**53)] = None) -> Past:
    """`before` is the last session of the page before."""
    who = app.people.current() or NOBODY
    return Past(sessions=app.reports.history(who, before=before), known=app.reports.known(who))


@router.get("/history/{session_id}")
def attempts(app: TheApp, session_id: Id) -> Attempts:
    session = app.engine.session(session_id)
    turns = list(map(Turn.of, session.attempts()))
    return Attempts(session=session.record, turns=turns, questions=session.questions())


@router.delete("/sessions/{session_id}")
def discard(app: TheApp, session_id: Id) -> Done:
    app.engine.session(session_id).discard()
    return Done(message="The session was deleted.")


@router.delete("/turns/{turn_id}")
def delete_take(app: TheApp, turn_id: Id) -> Done:
    app.engine.session_of(turn_id).delete_take(turn_id)
    return Done(message="The take was deleted.")


@router.delete("/known")
def undo_known(app: TheApp, answer: str) -> Done:
    """Take back "I know this one"."""
    card = app.reports.undo_known(app.people.current() or NOBODY, answer)
    return Done(message=f"“{card.answer}” can come back now.")
