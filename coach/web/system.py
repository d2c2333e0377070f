"""Routes for readiness, set-up, settings and profiles."""

from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from coach import setup
from coach.background import produced_ahead
from coach.errors import TutorError
from coach.readiness import Readiness, readiness
from coach.shortcut import make_shortcut
from coach.store import profiles
from coach.store.profiles import Details, Profile
from coach.transfer import ownership
from coach.web.practice import Id
from coach.web.shared import EventStream, TheCoach
from coach.wiring import Coach
from content.sounds import LANGUAGES
from scoring.result import Strictness

router = APIRouter(prefix="/api")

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
    silence_seconds: float | None = None
    fix_seconds: float | None = None
    tutor_model: Annotated[str, Field(max_length=200)] | None = None
    reword_questions: bool | None = None
    shortcut_offered: bool | None = None


class Choices(BaseModel):
    profiles: list[Profile]
    languages: list[str]
    voices: list[str]
    tutor_models: list[str]


class Done(BaseModel):
    message: str


def _downloading(coach: Coach, fetch: Callable[[Coach, setup.Progress], None]) -> EventStream:
    def run(emit: Callable[[Download], None]) -> None:
        fetch(coach, lambda name, done, total: emit(Download(name=name, done=done, total=total)))

    return EventStream(("progress", update) for update in produced_ahead(run))


@router.get("/health")
def health(coach: TheCoach) -> Readiness:
    return readiness(coach)


@router.post("/setup/models", response_class=EventStream)
def fetch_models(coach: TheCoach) -> EventStream:
    """Download whatever is missing or damaged. Events: `progress`."""
    return _downloading(coach, setup.fetch_models)


@router.post("/setup/tutor", response_class=EventStream)
def fetch_tutor(coach: TheCoach) -> EventStream:
    """Start Ollama, and have it pull the tutor's model. Events: `progress`."""
    return _downloading(coach, setup.fetch_tutor)


@router.get("/settings")
def preferences(coach: TheCoach) -> Preferences:
    return Preferences(**coach.settings.model_dump(include=set(Preferences.model_fields)))


@router.patch("/settings")
def change_preferences(coach: TheCoach, changes: Preferences) -> Preferences:
    coach.change_settings(**changes.model_dump(exclude_none=True))
    return preferences(coach)


@router.get("/choices")
def choices(coach: TheCoach) -> Choices:
    installed: list[str] = []
    with suppress(TutorError):  # the readiness report says why there are none
        installed = coach.tutor.installed_models()
    with coach.database.read() as db:
        return Choices(
            profiles=profiles.every(db),
            languages=list(LANGUAGES),
            voices=list(dict.fromkeys([*_VOICES, coach.settings.voice])),
            tutor_models=installed,
        )


def _save_profile(coach: Coach, details: Details, profile_id: int | None) -> Profile:
    with coach.database.write() as db:
        profile = profiles.save(db, details, profile_id and profiles.get(db, profile_id).id)
    coach.change_settings(profile=profile.name)
    return profile


def _profile(coach: Coach, profile_id: int) -> Profile:
    with coach.database.read() as db:
        return profiles.get(db, profile_id)


@router.post("/profiles")
def add_profile(coach: TheCoach, details: Details) -> Profile:
    """It becomes the current profile."""
    return _save_profile(coach, details, None)


@router.put("/profiles/{profile_id}")
def change_profile(coach: TheCoach, profile_id: Id, details: Details) -> Profile:
    """It becomes the current profile."""
    return _save_profile(coach, details, profile_id)


@router.delete("/profiles/{profile_id}")
def delete_profile(coach: TheCoach, profile_id: Id) -> Done:
    ownership.delete_profile(coach, _profile(coach, profile_id))
    return Done(message="The profile was deleted.")


@router.delete("/profiles/{profile_id}/recordings")
def delete_recordings(coach: TheCoach, profile_id: Id) -> Done:
    ownership.delete_recordings(coach, _profile(coach, profile_id))
    return Done(message="The recordings were deleted.")


@router.post("/shortcut")
def shortcut(coach: TheCoach) -> Done:
    make_shortcut(coach.settings)
    coach.change_settings(shortcut_offered=True)
    return Done(message="Sayso is on your desktop now.")
