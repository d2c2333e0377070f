"""Routes for sessions: the same engine that the terminal runs."""

import operator
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Header, Query, Request
from fastapi.sse import ServerSentEvent
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from coach.app import App
from coach.core.errors import ConflictError
from coach.core.feedback import Transcript
from coach.core.records import NOBODY
from coach.core.steps import Action, AnyStep
from coach.core.threads import read_ahead
from coach.core.turns import Draft, Event, History, Noted
from coach.practice.marking import as_audio
from coach.practice.modes import mode_types
from coach.practice.session import Session
from coach.web.shared import FILE_BODY, Done, Id, TheApp, streaming, until_done, with_recording
from coach.web.views import Step, Turn
from scoring.delivery.pace import Delivery
from scoring.result import NoSpeech, Score

router = APIRouter(prefix="/api")

RequestKey = Annotated[str | None, Header(alias="Idempotency-Key", max_length=200)]
Attempt = Annotated[int | None, Query(ge=1, lt=2**53)]


class View(BaseModel):
    id: int
    mode: str
    title: str
    stages: list[str]
    step: Step
    turns: list[Turn]  # the latest attempt at each step
    opening: Step  # the first step, which a talk shows above its messages
    turn: Turn | None  # the latest attempt at this step
    can_retry: bool
    following: str | None  # the next step's key, if it has been answered too
    draft: Draft | None
    part_of: int | None  # the day's practice that this session is a part of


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


class Said(BaseModel):
    text: str
    is_slow: bool


class FeedbackEvents(BaseModel):
    sentence: Said
    turn: Turn


def _answered(session: Session, key: str | None, history: History) -> AnyStep | None:
    """None also for a word step whose line has since been deleted."""
    with suppress(ConflictError):
        return session.step_of(key, history) if key and key in history else None
    return None


def _view(app: App, session: Session, key: str | None = None) -> View:
    engine = app.engine
    engine.catch_up(session)
    history = session.history()
    if not (step := _answered(session, key, history)):
        app.lookahead.begin(session, step := session.step(), app.narrator, app.listener.warm)
    turn, keys = history.get(step.key), list(history)
    later = keys[keys.index(step.key) + 1 :] if turn else []
    return View(
        turn=Turn.of(turn) if turn else None,
        can_retry=session.can_retry(step, history),
        following=next((one for one in later if _answered(session, one, history)), None),
        draft=session.draft(step.key, turn),
        part_of=engine.owner_of(session),
        id=session.id,
        mode=session.record.mode,
        title=session.record.title,
        stages=list(session.mode.stages),
        step=Step.of(step),
        turns=list(map(Turn.of, history.values())),
        opening=Step.of(session.step_of(next(iter(history)), history) if history else step),
    )


def starting() -> APIRouter:
    """The route whose body is the request of any registered mode."""

    def start(app: TheApp, wanted: Any, replace: bool = True) -> View:
        """Resume the matching unfinished session, or begin one.

        Without `replace`, a `new` session is refused while the unfinished one has work in it.
        """
        return _view(app, app.engine.open(wanted, replace))

    requests = reduce(operator.or_, (mode.request_type for mode in mode_types().values()))
    start.__annotations__["wanted"] = Annotated[requests, Body(discriminator="mode")]
    routes = APIRouter(prefix="/api")
    routes.post("/sessions")(start)
    return routes


@router.get("/sessions/{session_id}")
async def view(request: Request, app: TheApp, session_id: Id, step: str | None = None) -> View:
    """The step that is open, or else `step` if it has been answered. It waits for a take's marks."""
    if request.app.state.scoring[session_id]:
        async with request.app.state.listening:
            pass
    return await run_in_threadpool(lambda: _view(app, app.engine.session(session_id), step))


@router.post("/sessions/{session_id}/part")
def enter_part(app: TheApp, session_id: Id) -> View:
    """Begin or resume the session of its open part. With none left, it gives this session itself."""
    return _view(app, app.engine.enter_part(app.engine.session(session_id)))


@router.put("/sessions/{session_id}/steps/{step}/draft")
def keep_draft(app: TheApp, session_id: Id, step: str, draft: Draft) -> Done:
    """What is typed or dictated and not yet sent."""
    app.engine.session(session_id).keep_draft(step, draft)
    return Done(message="Saved.")


@router.post("/sessions/{session_id}/steps/{step}/recording", openapi_extra=FILE_BODY)
async def read_aloud(
    request: Request,
    app: TheApp,
    session_id: Id,
    step: str,
    attempt: Attempt = None,
    key: RequestKey = None,
) -> Saved | NoSpeech:
    """Score and save a reading. Hints follow from the turn's feedback."""
    turn = await with_recording(
        request,
        lambda body: app.engine.session(session_id).read_aloud(step, as_audio(body), attempt, key),
        session_id,
    )
    return Saved(turn=Turn.of(turn)) if turn else NoSpeech()


@router.post("/sessions/{session_id}/steps/{step}/transcript", openapi_extra=FILE_BODY)
async def transcribe(
    request: Request, app: TheApp, session_id: Id, step: str
) -> Transcript | NoSpeech:
    """Free speech as text, which the learner may fix before sending it. Nothing is saved."""
    heard = await with_recording(
        request, lambda body: app.engine.session(session_id).transcriber(step)(as_audio(body))
    )
    return heard or NoSpeech()


@router.post("/sessions/{session_id}/steps/{step}/answer")
def answer(
    app: TheApp,
    session_id: Id,
    step: str,
    body: Answer,
    attempt: Attempt = None,
    key: RequestKey = None,
) -> Saved:
    turn = app.engine.session(session_id).answer(step, body.text, body.whole_delivery, attempt, key)
    return Saved(turn=Turn.of(turn))


@router.post("/sessions/{session_id}/steps/{step}/action")
def act(app: TheApp, session_id: Id, step: str, body: Act, key: RequestKey = None) -> Saved:
    return Saved(turn=Turn.of(app.engine.session(session_id).act(step, body.action, key)))


def _feedback(app: TheApp, turn_id: Id, again: bool = False) -> Iterable[Event]:
    """A dependency, so that an unknown turn is refused before the stream begins."""
    return read_ahead(app.engine.session_of(turn_id).feedback(turn_id, again))


@router.post("/turns/{turn_id}/feedback", **streaming(FeedbackEvents))
def feedback(events: Annotated[Iterable[Event], Depends(_feedback)]) -> Iterator[ServerSentEvent]:
    """Events: `sentence` of a partner's reply, and `turn` each time that it gains notes."""
    yield from until_done(
        ("turn", Turn.of(one.turn)) if isinstance(one, Noted) else ("sentence", Said(**vars(one)))
        for one in events
    )


@router.post("/turns/{turn_id}/dispute")
def dispute(app: TheApp, turn_id: Id, body: Dispute) -> Saved:
    """Keep a marked word out of review: "I said it right"."""
    return Saved(turn=Turn.of(app.engine.session_of(turn_id).dispute(turn_id, body.word)))


@router.post("/turns/{turn_id}/objection")
def object_to(app: TheApp, turn_id: Id, index: Annotated[int, Query(ge=0)] = 0) -> Saved:
    """Take back a correction, its card and its count: "Mine was right". A speech has one for each `index`."""
    return Saved(turn=Turn.of(app.engine.session_of(turn_id).object_to(turn_id, index)))


@router.post("/turns/{turn_id}/claim")
def claim(app: TheApp, turn_id: Id, point: Annotated[int, Query(ge=0)]) -> Saved:
    """Keep a key point out of review, and its answer out of the topic's level: "I did say that"."""
    return Saved(turn=Turn.of(app.engine.session_of(turn_id).claim(turn_id, point)))


@router.post("/turns/{turn_id}/word/recording", openapi_extra=FILE_BODY)
async def retry_word(
    request: Request, app: TheApp, turn_id: Id, index: Annotated[int, Query(ge=0)]
) -> Score | NoSpeech:
    """Score one of a reading's words on its own. A marked word that is now right is noted as `fixed`."""

    def scored(body: bytes) -> Score | None:
        return app.engine.session_of(turn_id).retry_word(
            app.engine.turn(turn_id), index, as_audio(body)
        )

    return await with_recording(request, scored) or NoSpeech()


@router.post("/score", openapi_extra=FILE_BODY)
async def score(request: Request, app: TheApp, text: str | None = None) -> Score | NoSpeech:
    """Score one recording, such as a word on its own. Nothing is saved."""

    def scored(body: bytes) -> Score | NoSpeech:
        language = (app.people.current() or NOBODY).first_language
        return app.marking.score(body, text, language, with_tutor=False)

    return await with_recording(request, scored)
