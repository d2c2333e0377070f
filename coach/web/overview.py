"""Routes behind the home, choice and progress screens."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

from coach import topics
from coach.modes import MODES
from coach.modes.lesson import next_idiom
from coach.progress import Progress, progress
from coach.store import cards, days, sessions
from coach.store.profiles import Profile
from coach.web.shared import TheCoach
from content.idioms import Idiom

router = APIRouter(prefix="/api")

_CALENDAR_DAYS = 42


class Home(BaseModel):
    profile: Profile | None  # None on the first run
    idiom: str
    lesson: Literal["new", "started", "done"]
    score: float | None
    streak: int
    due: int
    unfinished: dict[str, int]  # mode: session
    offer_shortcut: bool


class ScenarioCard(BaseModel):
    name: str
    title: str
    situation: str


@router.get("/home")
def home(coach: TheCoach) -> Home:
    with coach.database.read() as db:
        profile = coach.known_profile(db)
        who, now = profile.id if profile else 0, coach.clock()
        unfinished = {
            mode: found[0] for mode in MODES if (found := sessions.unfinished(db, who, mode))
        }
        done = [
            one
            for one in sessions.finished_on(db, who, "lesson", now.date())
            if one.score is not None
        ]
        streak, due = (
            days.streak(db, who, now),
            cards.due(db, who, now.date(), coach.settings.review_cap),
        )
    lesson = unfinished.get("lesson") or next(iter(done), None)
    return Home(
        profile=profile,
        idiom=lesson.title if lesson else next_idiom(coach, who).idiom,
        lesson="started" if "lesson" in unfinished else "done" if done else "new",
        score=lesson.score if lesson else None,
        streak=streak,
        due=len(due),
        unfinished={mode: record.id for mode, record in unfinished.items()},
        offer_shortcut=not coach.settings.shortcut_offered,
    )


@router.get("/progress")
def report(coach: TheCoach) -> Progress:
    return progress(coach, coach.current_profile(), _CALENDAR_DAYS)


@router.get("/idioms")
def idioms(coach: TheCoach) -> list[Idiom]:
    return coach.library.idioms()


@router.get("/scenarios")
def scenarios(coach: TheCoach) -> list[ScenarioCard]:
    found = coach.library.scenarios().items()
    return [
        ScenarioCard(name=name, title=one.title, situation=one.situation) for name, one in found
    ]


@router.get("/topics")
def dashboard(coach: TheCoach) -> topics.Dashboard:
    return topics.dashboard(coach, coach.profile())
