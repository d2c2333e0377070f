"""Days with a finished lesson. Each row holds its streak, so reading one costs no scan."""

from datetime import date, datetime
from itertools import takewhile

from pydantic import BaseModel

from coach.store.database import Connection


class Day(BaseModel, frozen=True):
    date: date
    score: float


def streak(db: Connection, profile_id: int, now: datetime) -> int:
    """It lives until the end of the day after the last lesson, here or where that lesson was."""
    row = db.execute(
        "SELECT * FROM days WHERE profile_id = ? ORDER BY day DESC LIMIT 1", (profile_id,)
    ).fetchone()
    if not row:
        return 0
    then = datetime.fromisoformat(row["finished_at"])
    # Flying east can skip a whole date. A clock change of an hour must not count as travel.
    there = now.astimezone(then.tzinfo)
    travelled = abs(there.replace(tzinfo=None) - now.replace(tzinfo=None)).total_seconds() > 3600
    today = min(now.date(), there.date()) if travelled else now.date()
    return int(row["streak"]) if (today - date.fromisoformat(row["day"])).days <= 1 else 0


def record(db: Connection, profile_id: int, day: date, score: float, now: datetime) -> None:
    db.execute(
        """INSERT INTO days VALUES (?, ?, ?, ?, ?)
           ON CONFLICT (profile_id, day) DO UPDATE SET score = excluded.score""",
        (profile_id, day.isoformat(), score, streak(db, profile_id, now) + 1, now.isoformat()),
    )


def remove(db: Connection, profile_id: int, day: date) -> None:
    """The days after it, for as long as their streak ran through it, begin again from 1."""
    rows = db.execute(
        "SELECT day, streak FROM days WHERE profile_id = ? AND day >= ? ORDER BY day",
        (profile_id, day.isoformat()),
    ).fetchall()
    if rows and rows[0]["day"] == day.isoformat():
        db.execute(
            "DELETE FROM days WHERE profile_id = ? AND day = ?", (profile_id, day.isoformat())
        )
        for streak, row in enumerate(takewhile(lambda row: row["streak"] > 1, rows[1:]), 1):
            db.execute(
                "UPDATE days SET streak = ? WHERE profile_id = ? AND day = ?",
                (streak, profile_id, row["day"]),
            )


def since(db: Connection, profile_id: int, first: date) -> list[Day]:
    rows = db.execute(
        "SELECT day AS date, score FROM days WHERE profile_id = ? AND day >= ? ORDER BY day",
        (profile_id, first.isoformat()),
    )
    return [Day(**row) for row in rows]
