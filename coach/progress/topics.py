"""Where an interview candidate stands, topic by topic."""

from collections.abc import Sequence

from pydantic import BaseModel

from coach.core.records import Profile
from coach.store import answers
from coach.store.connection import Connection
from content.fields import GENERAL, load_fields
from scoring.progress.ratings import Difficulty, level_for, strength


class Standing(BaseModel, frozen=True):
    topic: str
    answers: int
    average: float | None
    level: Difficulty
    focus: bool
    estimated: int  # how many of the answers were graded without the tutor


class Dashboard(BaseModel, frozen=True):
    topics: list[Standing]
    next_topic: str
    of_their_work: list[str]
    advice: str


def _of_their_work(standings: list[Standing], job_field: str) -> list[Standing]:
    """With no field chosen, the fields in which they have answered before. Own topics always count."""
    tried = {one.topic for one in standings if one.answers}
    others = {
        topic
        for one in load_fields()
        if (one.name != job_field if job_field else tried.isdisjoint(one.topics))
        for topic in one.topics
    }
    return sorted(
        (one for one in standings if one.topic not in others), key=lambda one: one.topic == GENERAL
    )


def dashboard(db: Connection, topics: Sequence[str], profile: Profile, job_field: str) -> Dashboard:
    averages, standings = answers.averages(db, profile.id), []
    for topic in topics:
        count, average, estimated = averages.get(topic, answers.Average())
        shown = None if average is None else round(average, 1)
        standings.append(
            Standing(
                topic=topic,
                answers=count,
                average=shown,
                level=level_for(average, count),
                estimated=estimated,
                focus=topic in profile.focus_topics,
            )
        )
    own = _of_their_work(standings, job_field)
    weakest = min(
        [one for one in standings if one.focus] or own,
        key=lambda one: strength(one.average),
    )
    advice = f"Spend the next ten minutes on {weakest.topic}: you have not tried it yet."
    if weakest.average is not None:
        advice = f"Spend the next ten minutes on {weakest.topic}: your average there is {weakest.average:g}."
        advice += " That is an estimate." * bool(weakest.estimated)
    return Dashboard(
        topics=standings,
        next_topic=weakest.topic,
        of_their_work=[one.topic for one in own],
        advice=advice,
    )
