"""Routes for profiles. With `person`, a request can reach only that person's."""

from fastapi import APIRouter
from pydantic import BaseModel

from coach.core.records import Details, Profile
from coach.web.shared import Done, Id, TheApp

router = APIRouter(prefix="/api")


class Changes(BaseModel, extra="forbid"):
    """Those left out stay as they are."""

    name: str | None = None
    first_language: str | None = None
    keep_recordings: bool | None = None
    focus: dict[str, bool] = {}  # topics to add to the focus, or to take from it


class Everyone(BaseModel):
    profiles: list[Profile]
    current: str | None  # a `uid`


@router.get("/profiles")
def everyone(app: TheApp) -> Everyone:
    current = app.people.known()
    return Everyone(profiles=app.people.every(), current=current.uid if current else None)


@router.post("/profiles")
def add_profile(app: TheApp, details: Details) -> Profile:
    """It becomes the current profile."""
    app.choose(profile := app.people.save(details))
    return profile


@router.patch("/profiles/{profile_id}")
def change_profile(app: TheApp, profile_id: Id, changes: Changes) -> Profile:
    before, given = app.people.get(profile_id), changes.model_dump(exclude_unset=True)
    if given.pop("focus", None):
        wanted = dict.fromkeys(before.focus_topics, True) | changes.focus
        given["focus_topics"] = [topic for topic, on in wanted.items() if on]
    return app.change_profile(profile_id, given)


@router.post("/profiles/{profile_id}/choose")
def choose_profile(app: TheApp, profile_id: Id) -> Profile:
    """Make it the current profile, for commands and for pages opened from now on."""
    app.choose(profile := app.people.get(profile_id))
    return profile


@router.delete("/profiles/{profile_id}")
def delete_profile(app: TheApp, profile_id: Id) -> Done:
    app.ownership.delete_profile(app.people.get(profile_id))
    return Done(message="The profile was deleted.")


@router.delete("/profiles/{profile_id}/recordings")
def delete_recordings(app: TheApp, profile_id: Id) -> Done:
    app.ownership.delete_recordings(app.people.get(profile_id))
    return Done(message="The recordings were deleted.")
