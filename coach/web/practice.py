"""Routes for sessions: the same engine that the terminal runs."""

from typing import Annotated, Literal

from fastapi import APIRouter, Header, Path, Query, Request
from pydantic import BaseModel, Field

from coach.background import read_ahead
from coach.feedback import Delivery, Transcript
from coach.limits import TARGET_CHARACTERS, checked_text
from coach.modes.base import Request as Wanted
from coach.session import Session, open_session
from coach.steps import Action, Sentence, Step, Turn
from coach.store import turns
from coach.web.shared import FILE_BODY, EventStream, TheCoach, with_recording
from coach.wiring import Coach
from scoring.result import NoSpeech, Score
from speech.audio import Audio

router = APIRouter(prefix="/api")

Id = Annotated[int, Path(ge=1, lt=2**53)]
RequestKey = Annotated[str | None, Header(alias="Idempotency-Key", max_length=200)]
Attempt = Annotated[int | None, Query(ge=1)]
_TURNS_SHOWN = 40


class View(BaseModel):
    id: int
    mode: str
    title: str
    stages: list[str]
    step: Step
    turns: list[Turn]  # the latest attempt at each of the last steps
    opening: Step  # the first step, which a talk shows above its messages


class Saved(BaseModel):
    status: Literal["saved"] = "saved"
    turn: Turn


class Answer(BaseModel):
    text: str
    delivery: Delivery | list[Delivery] | None = None  # a list, for an answer said in several takes

    @property
    def whole_delivery(self) -> Delivery | None:
        if isinstance(self.delivery, list):
            return Delivery.joined(self.delivery) if self.delivery else None
        return self.delivery


class Act(BaseModel):
    action: Action


class Dispute(BaseModel):
    word: int = Field(ge=0)


def _view(session: Session) -> View:
    step, history = session.step(), session.history()
    session.work_ahead(step, voice=session.coach.narrator.timings, ear=True)
    return View(
        id=session.id,
        mode=session.record.mode,
        title=session.record.title,
        stages=list(session.mode.stages),
        step=step,
        turns=list(history.values())[-_TURNS_SHOWN:],
        opening=session.step_of(next(iter(history)), history) if history else step,
    )


def _session_of(coach: Coach, turn_id: int) -> Session:
    with coach.database.read() as db:
        session_id = turns.get(db, turn_id).session_id
    return Session(coach, session_id)


@router.post("/sessions")
def start(coach: TheCoach, wanted: Wanted) -> View:
    """Resume the matching unfinished session, or begin one."""
    return _view(open_session(coach, wanted))


@router.get("/sessions/{session_id}")
def view(coach: TheCoach, session_id: Id) -> View:
    return _view(Session(coach, session_id))


@router.post("/sessions/{session_id}/steps/{step}/recording", openapi_extra=FILE_BODY)
async def read_aloud(
    request: Request,
    coach: TheCoach,
    session_id: Id,
    step: str,
    attempt: Attempt = None,
    key: RequestKey = None,
) -> Saved | NoSpeech:
    """Score and save a reading. Hints follow from the turn's feedback."""
    turn = await with_recording(
        request, lambda audio: Session(coach, session_id).read_aloud(step, audio, attempt, key)
    )
    return Saved(turn=turn) if turn else NoSpeech()


@router.post("/sessions/{session_id}/steps/{step}/transcript", openapi_extra=FILE_BODY)
async def transcribe(
    request: Request, coach: TheCoach, session_id: Id, step: str
) -> Transcript | NoSpeech:
    """Free speech as text, which the learner may fix before sending it. Nothing is saved."""

    def hear(audio: Audio) -> Transcript | None:
        vocabulary = Session(coach, session_id).step_of(step).vocabulary
        return coach.ear.transcribe(audio, vocabulary, coach.settings.classic)

    return await with_recording(request, hear) or NoSpeech()


@router.post("/sessions/{session_id}/steps/{step}/answer")
def answer(
    coach: TheCoach,
    session_id: Id,
    step: str,
    body: Answer,
    attempt: Attempt = None,
    key: RequestKey = None,
) -> Saved:
    return Saved(
        turn=Session(coach, session_id).answer(step, body.text, body.whole_delivery, attempt, key)
    )


@router.post("/sessions/{session_id}/steps/{step}/action")
def act(coach: TheCoach, session_id: Id, step: str, body: Act, key: RequestKey = None) -> Saved:
    return Saved(turn=Session(coach, session_id).act(step, body.action, key))


@router.post("/turns/{turn_id}/feedback", response_class=EventStream)
def feedback(coach: TheCoach, turn_id: Id) -> EventStream:
    """Events: `sentence` of a partner's reply, and `turn` each time that it gains notes."""
    events = read_ahead(_session_of(coach, turn_id).feedback(turn_id))
    return EventStream(
        ("sentence" if isinstance(event, Sentence) else "turn", event) for event in events
    )


@router.post("/turns/{turn_id}/dispute")
def dispute(coach: TheCoach, turn_id: Id, body: Dispute) -> Saved:
    """Keep a marked word out of review: "I said it right"."""
    return Saved(turn=_session_of(coach, turn_id).dispute(turn_id, body.word))


@router.post("/score", openapi_extra=FILE_BODY)
async def score(request: Request, coach: TheCoach, text: str) -> Score | NoSpeech:
    """Score one recording, such as a word on its own. Nothing is saved."""
    target = checked_text(text, TARGET_CHARACTERS)
    heard = await with_recording(
        request, lambda audio: coach.score(audio, target, coach.current_profile())
    )
    return heard[0] if heard else NoSpeech()
