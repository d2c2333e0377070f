"""A session is a saved plan. Its turns say how far it has come."""

import json
import sqlite3
from collections.abc import Sequence
from datetime import date, datetime

from coach.core.errors import NotFoundError
from coach.core.records import SessionRecord
from coach.core.steps import Summary
from coach.core.turns import Turn
from coach.store import cards, days, facts
from coach.store.connection import Connection


def _record(row: sqlite3.Row) -> SessionRecord:
    parsed = {name: json.loads(row[name] or "null") for name in ("figures", "teaches")}
    return SessionRecord.model_validate({**row, **parsed})


def add(
    db: Connection, profile_id: int, mode: str, title: str, plan: str, now: datetime, day: date
) -> SessionRecord:
    row = db.execute(
        """INSERT INTO sessions (profile_id, mode, title, plan, started_at, day)
           VALUES (?, ?, ?, ?, ?, ?) RETURNING *""",
        (profile_id, mode, title, plan, now.isoformat(), day.isoformat()),
    ).fetchone()
    return _record(row)


def get(db: Connection, session_id: int) -> SessionRecord:
    if row := db.execute("SELECT * FROM sessions WHERE id = ?", (session_id,)).fetchone():
        return _record(row)
    raise NotFoundError("That session does not exist. Start a new one.")


def recent(
    db: Connection, profile_id: int, mode: str | None, count: int, before: int | None = None
) -> list[SessionRecord]:
    """The latest begun first. `before` is the session to go on from."""
    which = "mode = :mode" if mode else "1"
    earlier = (
        "(started_at, id) < (SELECT started_at, id FROM sessions WHERE id = :before)"
        if before
        else "1"
    )
    rows = db.execute(
        f"""SELECT * FROM sessions WHERE profile_id = :profile AND {which} AND {earlier}
            ORDER BY started_at DESC, id DESC LIMIT :count""",
        {"profile": profile_id, "mode": mode, "count": count, "before": before},
    )
    return [_record(row) for row in rows]


def delete(db: Connection, session_id: int, now: datetime) -> None:
    record, resting = get(db, session_id), facts.resting_on(db, session_id)
    db.execute("DELETE FROM sessions WHERE id = ?", (session_id,))
    facts.settle(db, *resting)
    if record.finished_day and record.earns_day:
        days.settle(db, record.profile_id, record.finished_day, now)


def unfinished(db: Connection, profile_id: int, mode: str) -> list[SessionRecord]:
    """The newest first."""
    return finished_on(db, profile_id, mode, None)


def finished_on(
    db: Connection, profile_id: int, mode: str, day: date | None
) -> list[SessionRecord]:
    rows = db.execute(
        """SELECT * FROM sessions INDEXED BY sessions_by_day
           WHERE profile_id = ? AND mode = ? AND finished_day IS ?
           ORDER BY julianday(started_at) DESC, id DESC""",
        (profile_id, mode, day and day.isoformat()),
    )
    return [_record(row) for row in rows]


def close(db: Connection, session_id: int, day: date) -> None:
    """For one that was left, and so has no result."""
    db.execute("UPDATE sessions SET finished_day = ? WHERE id = ?", (day.isoformat(), session_id))


def finish(db: Connection, session_id: int, summary: Summary, all_turns: Sequence[Turn]) -> None:
    """A later retry or regrade changes the result, but never the day."""
    last, before = all_turns[-1], get(db, session_id)
    day = before.finished_day or last.day
    db.execute(
        """UPDATE sessions SET finished_day = ?, score = ?, figures = ?, earns_day = ?, percent = ?,
           teaches = ? WHERE id = ?""",
        (
            *(day.isoformat(), summary.score, json.dumps(summary.figures), summary.earns_day),
            *(summary.percent, summary.teaches and summary.teaches.model_dump_json(), session_id),
        ),
    )
    teach(db, get(db, session_id), all_turns)
    if summary.earns_day or before.earns_day:
        days.settle(db, last.profile_id, day, last.created_at)


def teach(db: Connection, record: SessionRecord, all_turns: Sequence[Turn]) -> None:
    """Meets the card that the session as a whole has taught, if any."""
    if record.finished_day and all_turns:
        taught = [record.teaches] if record.teaches else []
        for key in facts.meet(db, all_turns[-1], taught, record.finished_day, is_the_sessions=True):
            cards.settle(db, record.profile_id, *key)
