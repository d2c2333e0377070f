"""The page's microphone, as a stream into the same take that the terminal feeds.

The page sends mono float32 samples as binary messages, and any text message to end the take.
To drop a take, it closes the socket.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

from coach.audio.dictation import Dictation
from coach.audio.take import Limits, Take
from coach.core.feedback import Transcript
from coach.web.faults import Fault, classify
from coach.web.practice import Saved
from coach.web.shared import TheApp, in_turn
from coach.web.views import Turn
from scoring.errors import SaysoError
from scoring.result import NoSpeech
from speech.decode import MAX_RATE, MIN_RATE
from speech.errors import AudioError

router = APIRouter(prefix="/api")

Rate = Annotated[int, Query(ge=MIN_RATE, le=MAX_RATE)]
_IDLE_SECONDS = 30


class Level(BaseModel):
    event: Literal["level"] = "level"
    level: float  # 0 to 1
    listening: bool  # false while what was said is being heard
    seconds: float = 0
    words_read: int = 0  # of the step's text


class Recorded(BaseModel):
    """The take follows as a WAV file, in one binary message."""

    event: Literal["recorded"] = "recorded"
    heard_speech: bool
    result: Saved | NoSpeech | None = None  # if it was given a `key`


class Dictated(BaseModel):
    event: Literal["dictated"] = "dictated"
    result: Transcript | NoSpeech


class Failed(Fault):
    event: Literal["error"] = "error"


_MESSAGES = {
    "model": Level | Recorded | Dictated | Failed,
    "description": "A socket's text messages.",
}


@router.get("/takes", status_code=426, responses={"1XX": _MESSAGES})
def how_to_stream() -> Fault:
    """Takes are WebSockets: `/api/takes/reading` and `/api/takes/speech`, with `?rate&session&step`."""
    return Fault(code="BAD_REQUEST", message="Open /api/takes/reading as a WebSocket.")


async def _feed(socket: WebSocket, sink: Take | Dictation, current: Callable[[], Take]) -> None:
    while not sink.is_over:
        message = await asyncio.wait_for(socket.receive(), _IDLE_SECONDS)
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        if (data := message.get("bytes")) is None:
            return
        if len(data) % 4 or not np.isfinite(samples := np.frombuffer(data, "<f4")).all():
            raise AudioError("These are not float32 samples. Send whole, finite ones.")
        await run_in_threadpool(sink.feed, samples.clip(-1, 1))
        take = current()
        await socket.send_text(
            Level(
                level=take.level,
                listening=not take.is_over,
                seconds=take.seconds,
                words_read=take.words_read,
            ).model_dump_json()
        )


@asynccontextmanager
async def _answering(socket: WebSocket) -> AsyncIterator[None]:
    await socket.accept("sayso" if "sayso" in socket.scope.get("subprotocols", []) else None)
    with suppress(WebSocketDisconnect, TimeoutError):
        try:
            yield
        except SaysoError as error:
            await socket.send_text(Failed(**dict(classify(error)[1])).model_dump_json())
        await socket.close()


@router.websocket("/takes/reading")
async def reading(
    socket: WebSocket,
    app: TheApp,
    rate: Rate,
    words: Annotated[int, Query(ge=0)] = 0,
    session: Annotated[int | None, Query(ge=1, lt=2**53)] = None,
    step: str = "",
    key: Annotated[str, Query(max_length=200)] = "",
) -> None:
    """With a step and a `key`, as an Idempotency-Key is one, the take is marked and saved."""
    async with _answering(socket):
        silence = app.settings.silence_seconds
        result: Saved | NoSpeech | None = None
        take = Take(Limits.for_reading(words, silence), rate)
        if session:
            chosen = await run_in_threadpool(lambda: app.engine.session(session))
            take = marked = await run_in_threadpool(chosen.take, step, silence, rate)
        await _feed(socket, take, lambda: take)
        if session and key:
            turn = await in_turn(socket, lambda: chosen.keep(step, marked, None, key), session)
            result = Saved(turn=Turn.of(turn)) if turn else NoSpeech()
        wav = await run_in_threadpool(lambda: take.finish().to_wav())
        await socket.send_text(
            Recorded(heard_speech=take.heard_speech, result=result).model_dump_json()
        )
        await socket.send_bytes(wav)


@router.websocket("/takes/speech")
async def speech(
    socket: WebSocket,
    app: TheApp,
    rate: Rate,
    session: Annotated[int, Query(ge=1, lt=2**53)],
    step: str,
) -> None:
    async with _answering(socket):
        transcribe = await run_in_threadpool(lambda: app.engine.session(session).transcriber(step))
        dictation = Dictation(transcribe, app.settings.silence_seconds, rate)
        await _feed(socket, dictation, lambda: dictation.take)
        heard = await run_in_threadpool(dictation.finish)
        await socket.send_text(Dictated(result=heard or NoSpeech()).model_dump_json())
