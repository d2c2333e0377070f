"""A learner's progress, as the terminal, the page and the teacher's report all show it."""

from datetime import date, timedelta

from pydantic import BaseModel

from coach import trends
from coach.store import cards, days, sessions, turns
from coach.store.days import Day
from coach.store.profiles import Profile
from coach.store.sessions import SessionRecord
from coach.trends import Count, Point, SoundTrend
from coach.wiring import Coach

_SHOWN = 8


class Take(BaseModel, frozen=True):
    turn: int
    date: date
    combined: float


class Comparison(BaseModel, frozen=True):
    text: str
    first: Take
    latest: Take


class Progress(BaseModel, frozen=True):
    profile: str
    today: date
    streak: int
    days: list[Day]
    idioms: list[str]
    due: int
    pronunciation: list[Point]
    pace: list[Point]
    words: list[Count]
    sounds: list[SoundTrend]
    rules: list[Count]
    sessions: list[SessionRecord]
    recordings: list[Comparison]


def progress(coach: Coach, profile: Profile | None, last_days: int | None = None) -> Progress:
    """Only `days` grows with the years, and `last_days` bounds it."""
    now, who = coach.clock(), profile.id if profile else 0
    today = now.date()
    with coach.database.read() as db:
        recorded = [
            (
                pair[0].text,
                [
                    Take(turn=one.id, date=one.day, combined=one.score.combined)
                    for one in pair
                    if one.score
                ],
            )
            for pair in turns.first_and_latest(db, who, _SHOWN // 2)
        ]
        return Progress(
            profile=profile.name if profile else "",
            today=today,
            streak=days.streak(db, who, now),
            days=days.since(db, who, today - timedelta(last_days - 1) if last_days else date.min),
            idioms=[card.answer for card in cards.latest(db, who, "idiom")],
            due=len(cards.due(db, who, today, coach.settings.review_cap)),
            pronunciation=trends.measure(db, who, "pronunciation", today),
            pace=trends.measure(db, who, "pace", today),
            words=trends.most_frequent(db, who, "word", today)[:_SHOWN],
            sounds=trends.sounds(db, who, today)[:_SHOWN],
            rules=trends.most_frequent(db, who, "rule", today)[:_SHOWN],
            sessions=sessions.recent(db, who, None, 20),
            recordings=[
                Comparison(text=text, first=first, latest=latest)
                for text, (first, latest) in recorded
            ],
        )
