"""Routes that give sound."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from coach.errors import NotFoundError
from coach.limits import TARGET_CHARACTERS, checked_text
from coach.store import turns
from coach.store.recordings import Recordings
from coach.web.practice import Id
from coach.web.shared import TheCoach

router = APIRouter(prefix="/api")


class Wav(Response):
    media_type = "audio/wav"


@router.get("/speech", response_class=Wav)
def speech(
    coach: TheCoach,
    text: str,
    slow: bool = False,
    within: Annotated[str | None, Query(max_length=TARGET_CHARACTERS)] = None,
) -> Wav:
    """The model voice. With `within`, even empty, `text` is one word, cut out of a sentence."""
    text = checked_text(text, TARGET_CHARACTERS)
    audio = (
        coach.narrator.line(text, slow)
        if within is None
        else coach.narrator.word(text, within, slow)
    )
    return Wav(audio.to_wav())


@router.get("/speech/timings")
def timings(coach: TheCoach, text: str, slow: bool = False) -> list[tuple[float, float]]:
    """Start and end, in seconds, of each whitespace-separated piece."""
    return coach.narrator.timings(checked_text(text, TARGET_CHARACTERS), slow)


@router.get("/turns/{turn_id}/audio", response_class=Wav)
def kept_recording(coach: TheCoach, turn_id: Id) -> Wav:
    with coach.database.read() as db:
        turn = turns.get(db, turn_id)
    if not (audio := Recordings(coach.settings.home, turn.profile_id).load(turn.recording)):
        raise NotFoundError("This recording was not kept. You can keep recordings in Settings.")
    return Wav(audio.to_wav())
