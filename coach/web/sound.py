"""Routes that give sound, or its picture."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from coach.audio.intonation import melody_of
from coach.core.errors import NotFoundError
from coach.core.limits import TARGET_CHARACTERS, checked_text
from coach.practice.marking import as_audio
from coach.web.mouth import draw_mouth
from coach.web.shared import FILE_BODY, Id, TheApp
from content.mouths import MOUTHS
from scoring.delivery.tunes import Melody
from speech.decode import MAX_SECONDS

router = APIRouter(prefix="/api")


Seconds = Annotated[float, Query(ge=0, le=MAX_SECONDS + 1)]


class Wav(Response):
    media_type = "audio/wav"


@router.get("/speech", response_class=Wav)
def speech(
    app: TheApp,
    text: str,
    slow: bool = False,
    within: Annotated[str | None, Query(max_length=TARGET_CHARACTERS)] = None,
    model: bool = False,
) -> Wav:
    """The model voice. With `within`, even empty, `text` is one word, cut out of a sentence.

    With `model`, the line is one to copy, and is made again if it fails the marks.
    """
    narrator = app.narrator.model if model else app.narrator
    text = checked_text(text, TARGET_CHARACTERS)
    audio = narrator.line(text, slow) if within is None else narrator.word(text, within, slow)
    return Wav(audio.to_wav())


@router.get("/speech/timings")
def timings(
    app: TheApp, text: str, slow: bool = False, model: bool = False
) -> list[tuple[float, float]]:
    """Start and end, in seconds, of each whitespace-separated piece."""
    narrator = app.narrator.model if model else app.narrator
    return narrator.timings(checked_text(text, TARGET_CHARACTERS), slow)


@router.get("/turns/{turn_id}/audio", response_class=Wav)
def kept_recording(app: TheApp, turn_id: Id) -> Wav:
    return Wav(app.reports.kept_recording(app.engine.turn(turn_id)).to_wav())


@router.get("/turns/{turn_id}/melody")
def melody(app: TheApp, turn_id: Id) -> Melody:
    """A reading's pitch and stressed words, beside the model voice's."""
    return melody_of(app.narrator, app.engine.turn(turn_id))


@router.post("/excerpt", response_class=Wav, openapi_extra=FILE_BODY)
async def excerpt(request: Request, start: Seconds, end: Seconds) -> Wav:
    """A word's stretch of a recording, cut as the terminal cuts it."""
    body = await request.body()
    return Wav(await run_in_threadpool(lambda: as_audio(body).excerpt(start, end).to_wav()))


class Svg(Response):
    media_type = "image/svg+xml"


@router.get("/sounds/{phone}/mouth", response_class=Svg)
def mouth(phone: str) -> Svg:
    """A side view of the mouth, for a symbol of the CMU dictionary such as TH."""
    if phone not in MOUTHS:
        raise NotFoundError(f"There is no such sound. Use one of: {', '.join(MOUTHS)}.")
    return Svg(draw_mouth(MOUTHS[phone]))
