"""What the routes have in common."""

import asyncio
import io
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.responses import StreamingResponse

from coach.errors import EXPECTED
from coach.web.faults import classify
from coach.wiring import Coach
from speech.audio import Audio
from speech.decode import decode

T = TypeVar("T")

FILE_BODY: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "content": {"*/*": {"schema": {"type": "string", "format": "binary"}}},
    }
}


async def _coach(request: Request) -> Coach:
    coach: Coach = request.app.state.coach
    return coach


TheCoach = Annotated[Coach, Depends(_coach)]


async def with_recording(request: Request, use: Callable[[Audio], T]) -> T:
    """Uploads queue here, not on threads, so that other routes keep answering meanwhile."""
    turn_taking: asyncio.Lock = request.app.state.listening
    body = await request.body()
    async with turn_taking:
        return await run_in_threadpool(lambda: use(decode(io.BytesIO(body))))


class EventStream(StreamingResponse):
    """Server-sent events. The last is always `done` or `error`."""

    media_type = "text/event-stream"

    def __init__(self, events: Iterable[tuple[str, BaseModel]], status_code: int = 200) -> None:
        super().__init__(self._encode(events), status_code)

    @staticmethod
    def _encode(events: Iterable[tuple[str, BaseModel]]) -> Iterator[str]:
        try:
            for name, data in events:
                yield f"event: {name}\ndata: {data.model_dump_json()}\n\n"
            yield "event: done\ndata: {}\n\n"
        except (*EXPECTED, OSError) as error:
            yield f"event: error\ndata: {classify(error)[1].model_dump_json()}\n\n"
