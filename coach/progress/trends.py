"""What the last weeks' counts say needs work."""

from collections import Counter, defaultdict
from datetime import date, timedelta

from pydantic import BaseModel

from coach.core.facts import Kind
from coach.store import tallies
from coach.store.connection import Connection
from coach.tips.sound_names import sound_name
from content.sounds import load_sounds
from scoring.progress.needs import Tries

DAYS = 30


class Point(BaseModel, frozen=True):
    date: date
    value: float


class Count(BaseModel, frozen=True):
    name: str
    count: int


class SoundTrend(BaseModel, frozen=True):
    phone: str
    name: str
    as_in: str
    label: str  # as in “th” in “think”
    failures: int
    tries: int
    right: list[Point]  # percent, day by day


def _first(today: date) -> date:
    return today - timedelta(DAYS - 1)


def measure(db: Connection, profile_id: int, name: str, today: date) -> list[Point]:
    rows = tallies.since(db, profile_id, "measure", _first(today))
    return [
        Point(date=row.day, value=round(row.total / row.count, 1))
        for row in rows
        if row.name == name
    ]


def most_frequent(db: Connection, profile_id: int, kind: Kind, today: date) -> list[Count]:
    counts: Counter[str] = Counter()
    for row in tallies.since(db, profile_id, kind, _first(today)):
        counts[row.name] += row.count
    return [Count(name=name, count=count) for name, count in counts.most_common()]


def sounds(db: Connection, profile_id: int, today: date) -> list[SoundTrend]:
    """The sounds that have failed, the most failures first."""
    by_phone: dict[str, list[tallies.Tally]] = defaultdict(list)
    for row in tallies.since(db, profile_id, "sound", _first(today)):
        by_phone[row.name].append(row)
    trends = [
        SoundTrend(
            phone=phone,
            name=load_sounds()[phone].spelling,
            as_in=load_sounds()[phone].as_in,
            label=sound_name(phone),
            failures=round(sum(row.total for row in rows)),
            tries=sum(row.count for row in rows),
            right=[
                Point(date=row.day, value=Tries(row.count, row.total).percent_right) for row in rows
            ],
        )
        for phone, rows in by_phone.items()
        if any(row.total > 0 for row in rows)
    ]
    return sorted(trends, key=lambda trend: -trend.failures)
