"""What the routes have in common."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Path, Query, Request
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection

from coach.app import App
from coach.web.faults import classify
from scoring.errors import SaysoError

T = TypeVar("T")

Id = Annotated[int, Path(ge=1, lt=2**53)]
FILE_BODY: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "content": {"*/*": {"schema": {"type": "string", "format": "binary"}}},
    }
}


class Done(BaseModel):
    message: str


def _app(
    connection: HTTPConnection,
    person: Annotated[
        str | None,
        Query(max_length=64, description="A profile's `uid`. Without it, the current profile."),
    ] = None,
) -> App:
    app: App = connection.app.state.sayso
    return app.afresh(person or None)


TheApp = Annotated[App, Depends(_app)]


async def with_recording(request: Request, use: Callable[[bytes], T], session_id: int = 0) -> T:
    return await in_turn(request, partial(use, await request.body()), session_id)


async def in_turn(request: HTTPConnection, work: Callable[[], T], session_id: int) -> T:
    """Takes queue here, not on threads, so that other routes keep answering meanwhile."""
    request.app.state.scoring[session_id] += 1
    try:
        async with request.app.state.listening:
            return await run_in_threadpool(work)
    finally:
        request.app.state.scoring[session_id] -= 1


def streaming(events: type[BaseModel]) -> dict[str, Any]:
    """A route's options. `events` has a field for each event's name, with the type of its data."""
    described = {"model": events, "description": "The data of each event, by the event's name."}
    return {"response_class": EventSourceResponse, "responses": {"2XX": described}}


def until_done(events: Iterable[tuple[str, BaseModel]]) -> Iterator[ServerSentEvent]:
    """The last event is always `done` or `error`."""
    try:
        for name, data in events:
            yield ServerSentEvent(event=name, data=data)
        yield ServerSentEvent(event="done", data={})
    except (SaysoError, OSError) as error:
        yield ServerSentEvent(event="error", data=classify(error)[1])
