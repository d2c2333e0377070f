"""The days that practice has earned. Each row holds its streak, so reading one costs no scan."""

import sqlite3
from datetime import date, datetime
from statistics import fmean

from pydantic import BaseModel

from coach.core.day import day_of
from coach.store.connection import Connection

_SCORE_THE_DAY = ("today", "lesson")  # the first that has a score gives the day its own


class Day(BaseModel, frozen=True):
    date: date
    score: float


def _reaches(row: sqlite3.Row, day: date, now: datetime) -> bool:
    """A streak lives until the end of the next day, here or where the last practice was."""
    # Flying east can skip a whole date. A clock change of an hour must not count as travel.
    there = now.astimezone(datetime.fromisoformat(row["finished_at"]).tzinfo)
    travelled = abs(there.replace(tzinfo=None) - now.replace(tzinfo=None)).total_seconds() > 3600
    today = min(day, day_of(there)) if travelled else day
    return (today - date.fromisoformat(row["day"])).days <= 1


def _latest_before(db: Connection, profile_id: int, day: date) -> sqlite3.Row | None:
    query = "SELECT * FROM days WHERE profile_id = ? AND day < ? ORDER BY day DESC LIMIT 1"
    row: sqlite3.Row | None = db.execute(query, (profile_id, day.isoformat())).fetchone()
    return row


def streak(db: Connection, profile_id: int, now: datetime) -> int:
    row = _latest_before(db, profile_id, date.max)
    return int(row["streak"]) if row and _reaches(row, day_of(now), now) else 0


def _score(earning: list[sqlite3.Row]) -> float | None:
    scored = [row for row in earning if row["percent"] is not None]
    for mode in _SCORE_THE_DAY:
        if own := [row["percent"] for row in scored if row["mode"] == mode]:
            return float(max(own))
    return round(fmean(row["percent"] for row in scored), 1) if scored else None


def settle(db: Connection, profile_id: int, day: date, now: datetime) -> None:
    """Computes the day from its sessions. `now` is when it was earned, if it is new."""
    which = (profile_id, day.isoformat())
    earning = db.execute(
        "SELECT mode, percent FROM sessions WHERE profile_id = ? AND finished_day = ? AND earns_day",
        which,
    ).fetchall()
    if not earning:
        if db.execute("DELETE FROM days WHERE profile_id = ? AND day = ?", which).rowcount:
            link(db, profile_id, day)
    elif not db.execute(
        "UPDATE days SET score = ? WHERE profile_id = ? AND day = ?", (_score(earning), *which)
    ).rowcount:
        db.execute(
            "INSERT INTO days VALUES (?, ?, ?, 1, ?, NULL)",
            (*which, _score(earning), now.isoformat()),
        )
        link(db, profile_id, day)


def link(db: Connection, profile_id: int, first: date) -> None:
    """Counts the streaks again from that day on."""
    before = _latest_before(db, profile_id, first)
    length = before["streak"] if before else 0
    for row in db.execute(
        "SELECT * FROM days WHERE profile_id = ? AND day >= ? ORDER BY day",
        (profile_id, first.isoformat()),
    ).fetchall():
        when = date.fromisoformat(row["day"]), datetime.fromisoformat(row["finished_at"])
        is_linked = before and (row["follows"] == before["day"] or _reaches(before, *when))
        follows = before["day"] if before and is_linked else None
        length = length + 1 if follows else 1 if row["follows"] else row["streak"]
        db.execute(
            "UPDATE days SET streak = ?, follows = ? WHERE profile_id = ? AND day = ?",
            (length, follows, profile_id, row["day"]),
        )
        before = row


def since(db: Connection, profile_id: int, first: date) -> list[Day]:
    """Those that have a score."""
    rows = db.execute(
        """SELECT day AS date, score FROM days
           WHERE profile_id = ? AND day >= ? AND score IS NOT NULL ORDER BY day""",
        (profile_id, first.isoformat()),
    )
    return [Day(**row) for row in rows]
