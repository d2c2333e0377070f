"""Routes behind the home, picker and progress screens."""

from datetime import date
from typing import Literal, cast

from fastapi import APIRouter
from pydantic import BaseModel

from coach.core.day import day_of
from coach.core.menus import Picker, Tile
from coach.core.records import NOBODY, Profile
from coach.practice.modes.lesson import Lesson
from coach.progress.level import SpeakingLevel
from coach.progress.plan import LearningPlan
from coach.progress.report import Progress
from coach.web.shared import TheApp
from content.idioms import Idiom

router = APIRouter(prefix="/api")

_CALENDAR_DAYS = 42


class ModeCard(BaseModel):
    name: str
    icon: str  # an SVG path, 24 units square
    out_of: int
    options: list[str]  # the fields of its request
    tile: Tile
    unfinished: int | None  # a session


@router.get("/modes")
def modes(app: TheApp) -> list[ModeCard]:
    profile, engine = app.people.known(), app.engine
    unfinished = engine.unfinished(profile)
    return [
        ModeCard(
            name=name,
            icon=mode.icon,
            out_of=mode.out_of,
            options=list(mode.request_type.model_fields),
            tile=mode.tile(profile),
            unfinished=unfinished.get(name),
        )
        for name, mode in engine.modes.items()
    ]


@router.get("/modes/{name}/picker")
def picker(app: TheApp, name: str) -> Picker:
    mode = app.engine.mode(name)
    start = mode.request_type().offer("Start")
    return mode.picker(app.people.learner()) or Picker(title=name.capitalize(), starts=[start])


@router.get("/plan")
def plan(app: TheApp) -> LearningPlan:
    return app.reports.plan(app.people.current() or NOBODY)


@router.get("/level")
def level(app: TheApp) -> SpeakingLevel:
    return app.reports.level(app.people.current() or NOBODY)


@router.get("/progress")
def report(app: TheApp) -> Progress:
    return app.reports.progress(app.people.current(), _CALENDAR_DAYS)


class Home(BaseModel):
    profile: Profile | None  # None on the first run
    idiom: str
    lesson: Literal["new", "started", "done"]
    score: float | None
    streak: int
    due: int
    unfinished: dict[str, int]  # mode: session
    offer_shortcut: bool
    today: date


@router.get("/home")
def home(app: TheApp) -> Home:
    profile, engine = app.people.known(), app.engine
    today = cast(Lesson, engine.mode(Lesson.name())).today(profile)
    streak, due = app.reports.streak_and_due(profile)
    return Home(
        profile=profile,
        idiom=today.idiom,
        lesson=today.state,
        score=today.score,
        streak=streak,
        today=day_of(app.clock()),
        due=due,
        unfinished=engine.unfinished(profile),
        offer_shortcut=not app.settings.shortcut_offered,
    )


@router.get("/idioms")
def idioms(app: TheApp) -> list[Idiom]:
    return app.library.idioms()
