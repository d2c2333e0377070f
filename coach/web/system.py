"""Routes for readiness, set-up and settings."""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Request
from fastapi.sse import ServerSentEvent
from pydantic import BaseModel, Field

from coach.core.errors import TutorError
from coach.core.records import Profile
from coach.core.threads import Ahead
from coach.setup import downloads
from coach.setup.doctor import Readiness
from coach.setup.shortcut import make_shortcut
from coach.setup.tutor_choice import GEMMAS, TutorChoice, tutor_choice
from coach.web.shared import Done, TheApp, streaming, until_done
from content.fields import load_fields
from content.sounds import LANGUAGES
from scoring.errors import SaysoError
from scoring.result import Strictness
from speech.models.shelf import Model

router = APIRouter(prefix="/api")

_GEMMAS = tuple(one.name for one in GEMMAS)
_VOICES = ("en_US-ljspeech-medium", "en_US-kristin-medium", "en_US-john-medium")


class Download(BaseModel):
    name: str
    done: int
    total: int


class Preferences(BaseModel, extra="forbid"):
    """The settings that the page may change. Those left out stay as they are."""

    profile: str | None = None
    voice: str | None = None
    speed: float | None = None
    strictness: Strictness | None = None
    show_ipa: bool | None = None
    silence_seconds: float | None = None
    fix_seconds: float | None = None
    tutor_model: Annotated[str, Field(max_length=200)] | None = None
    reword_questions: bool | None = None
    shortcut_offered: bool | None = None
    daily_minutes: Literal[5, 10, 20] | None = None
    job_field: str | None = None
    course: Literal["auto", "phrases", "idioms"] | None = None
    new_to_english: bool | None = None
    own_language_first: bool | None = None


class Choices(BaseModel):
    profiles: list[Profile]
    languages: list[str]
    voices: list[str]
    tutor_models: list[str]
    job_fields: list[str]


class DownloadEvents(BaseModel):
    progress: Download


def _downloading(fetch: Callable[[downloads.Progress], None]) -> Iterator[ServerSentEvent]:
    def run(emit: Callable[[Download], None]) -> None:
        fetch(lambda name, done, total: emit(Download(name=name, done=done, total=total)))

    return until_done(("progress", update) for update in Ahead(run))


@router.get("/health")
def health(app: TheApp) -> Readiness:
    return app.doctor.readiness()


@router.post("/setup/models", **streaming(DownloadEvents))
def fetch_models(app: TheApp) -> Iterator[ServerSentEvent]:
    """Download whatever is missing or damaged. Events: `progress`."""
    yield from _downloading(partial(downloads.fetch_models, app.settings.needed_models))


@router.post("/setup/voice", **streaming(DownloadEvents))
def fetch_voice(app: TheApp, name: Literal[_VOICES]) -> Iterator[ServerSentEvent]:  # type: ignore[valid-type]
    """Download a voice, before it is chosen. Events: `progress`."""
    yield from _downloading(
        partial(downloads.fetch_models, [Model("voice", name, app.settings.models)])
    )


@router.post("/setup/tutor", **streaming(DownloadEvents))
def fetch_tutor(
    request: Request,
    app: TheApp,
    model: Literal[_GEMMAS] | None = None,  # type: ignore[valid-type]
) -> Iterator[ServerSentEvent]:
    """Start Ollama, and have it pull the tutor's model, or `model`, which then is the tutor.

    Events: `progress`.
    """
    cancelled: threading.Event = request.app.state.pull_cancelled
    cancelled.clear()

    def fetch(progress: downloads.Progress) -> None:
        def report(name: str, done: int, total: int) -> None:
            if cancelled.is_set():
                raise SaysoError("The download was stopped. It will go on from here next time.")
            progress(name, done, total)

        downloads.fetch_tutor(app.afresh(tutor_model=model).tutor if model else app.tutor, report)
        if model:
            app.change_settings(tutor_model=model)

    yield from _downloading(fetch)


@router.delete("/setup/tutor")
def cancel_tutor(request: Request) -> Done:
    request.app.state.pull_cancelled.set()
    return Done(message="The download was stopped.")


@router.get("/tutor")
def tutor(app: TheApp) -> TutorChoice:
    return tutor_choice(app.tutor)


@router.get("/settings")
def preferences(app: TheApp) -> Preferences:
    return Preferences(**app.settings.model_dump(include=set(Preferences.model_fields)))


@router.patch("/settings")
def change_preferences(app: TheApp, changes: Preferences) -> Preferences:
    app.change_settings(**changes.model_dump(exclude_none=True))
    return preferences(app)


@router.get("/choices")
def choices(app: TheApp) -> Choices:
    installed: list[str] = []
    with suppress(TutorError):  # the readiness report says why there are none
        installed = app.tutor.installed_models()
    return Choices(
        profiles=app.people.every(),
        languages=list(LANGUAGES),
        voices=list(dict.fromkeys([*_VOICES, app.settings.voice])),
        tutor_models=installed,
        job_fields=[one.name for one in load_fields()],
    )


@router.post("/shortcut")
def shortcut(app: TheApp) -> Done:
    make_shortcut(app.settings)
    app.change_settings(shortcut_offered=True)
    return Done(message="Sayso is on your desktop now.")
