"""Where an interview candidate stands, topic by topic."""

from pydantic import BaseModel

from coach.errors import NotFoundError
from coach.store import answers
from coach.store.profiles import Profile
from coach.wiring import Coach
from content.questions import Difficulty


class Standing(BaseModel, frozen=True):
    topic: str
    answers: int
    average: float | None
    level: Difficulty
    focus: bool


class Dashboard(BaseModel, frozen=True):
    topics: list[Standing]
    next_topic: str
    advice: str


def level_for(average: float | None) -> Difficulty:
    return "easy" if average is None or average < 7 else "medium" if average < 8.5 else "hard"


def choose_topic(coach: Coach, name: str) -> str:
    topics = coach.library.topics()
    if topic := next((one for one in topics if one.casefold() == name.strip().casefold()), None):
        return topic
    raise NotFoundError(f"There is no topic “{name}”. Choose one of: {', '.join(topics)}.")


def dashboard(coach: Coach, profile: Profile) -> Dashboard:
    with coach.database.read() as db:
        averages = answers.averages(db, profile.id)
    standings = []
    for topic in coach.library.topics():
        count, average = averages.get(topic, (0, None))
        shown = None if average is None else round(average, 1)
        standings.append(
            Standing(
                topic=topic,
                answers=count,
                average=shown,
                level=level_for(average),
                focus=topic in profile.focus_topics,
            )
        )
    # An untried topic counts as 5: after a weak one, before a strong one.
    weakest = min(
        [one for one in standings if one.focus] or standings,
        key=lambda one: 5 if one.average is None else one.average,
    )
    reason = (
        "you have not tried it yet"
        if weakest.average is None
        else f"your average there is {weakest.average:g}"
    )
    advice = f"Spend the next ten minutes on {weakest.topic}: {reason}."
    return Dashboard(topics=standings, next_topic=weakest.topic, advice=advice)
