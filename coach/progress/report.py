"""A learner's progress, as the terminal, the page and the teacher's report all show it."""

from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from pydantic import BaseModel

from coach.core.day import day_of
from coach.core.errors import NotFoundError
from coach.core.library import key_of
from coach.core.records import Card, Clock, Profile, SessionRecord
from coach.core.turns import Turn
from coach.progress import trends
from coach.progress.level import SpeakingLevel, level_of
from coach.progress.plan import LearningPlan, learning_plan
from coach.progress.trends import Count, Point, SoundTrend
from coach.store import cards, days, sessions, turns
from coach.store.database import Database
from coach.store.days import Day
from coach.store.recordings import Recordings
from speech.audio import Audio

_SHOWN = 8


class KeptTake(BaseModel, frozen=True):
    turn: int
    date: date
    combined: float
    headline: float


class FirstAndLatest(BaseModel, frozen=True):
    text: str
    first: KeptTake
    latest: KeptTake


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
    recordings: list[FirstAndLatest]


@dataclass(frozen=True)
class Reports:
    database: Database
    home: Path
    clock: Clock
    review_cap: int

    def progress(self, profile: Profile | None, last_days: int | None = None) -> Progress:
        """Only `days` grows with the years, and `last_days` bounds it."""
        today, who = day_of(self.clock()), profile.id if profile else 0
        first_day = today - timedelta(last_days - 1) if last_days else date.min
        streak, due = self.streak_and_due(profile)
        with self.database.read() as db:
            return Progress(
                profile=profile.name if profile else "",
                today=today,
                streak=streak,
                days=days.since(db, who, first_day),
                idioms=cards.learned(db, who),
                due=due,
                pronunciation=trends.measure(db, who, "pronunciation", today),
                pace=trends.measure(db, who, "pace", today),
                words=trends.most_frequent(db, who, "word", today)[:_SHOWN],
                sounds=trends.sounds(db, who, today)[:_SHOWN],
                rules=trends.most_frequent(db, who, "rule", today)[:_SHOWN],
                sessions=sessions.recent(db, who, None, 20),
                recordings=[
                    FirstAndLatest(text=first.text, first=_kept(first), latest=_kept(latest))
                    for first, latest in turns.first_and_latest(db, who, _SHOWN // 2)
                ],
            )

    def streak_and_due(self, profile: Profile | None) -> tuple[int, int]:
        now, who = self.clock(), profile.id if profile else 0
        with self.database.read() as db:
            return days.streak(db, who, now), len(cards.due(db, who, day_of(now), self.review_cap))

    def plan(self, profile: Profile) -> LearningPlan:
        with self.database.read() as db:
            return learning_plan(db, profile)

    def level(self, profile: Profile) -> SpeakingLevel:
        with self.database.read() as db:
            return level_of(db, profile.id)

    def history(
        self, profile: Profile, count: int = 30, before: int | None = None
    ) -> list[SessionRecord]:
        with self.database.read() as db:
            return sessions.recent(db, profile.id, None, count, before)

    def known(self, profile: Profile) -> list[Card]:
        """What the learner said they know."""
        with self.database.read() as db:
            return cards.muted(db, profile.id)

    def undo_known(self, profile: Profile, answer: str) -> Card:
        with self.database.write() as db:
            if not (
                found := [
                    one
                    for one in cards.muted(db, profile.id)
                    if key_of(one.answer) == key_of(answer)
                ]
            ):
                raise NotFoundError(
                    f"You have not said that you know “{answer}”. History lists what you have."
                )
            for card in found:
                cards.unmute(db, profile.id, card)
        return found[0]

    def kept_recording(self, turn: Turn) -> Audio:
        if audio := Recordings(self.home, turn.profile_id).load(turn.recording):
            return audio
        raise NotFoundError("This recording was not kept. You can keep recordings in Settings.")


def _kept(turn: Turn) -> KeptTake:
    assert turn.score
    return KeptTake(
        turn=turn.id, date=turn.day, combined=turn.score.combined, headline=turn.score.headline
    )
