"""A session is a saved plan. Its turns say how far it has come."""

import json
import sqlite3
from datetime import date, datetime

from coach.core.errors import NotFoundError
from coach.core.records import SessionRecord
from coach.store.database import Connection


def _record(row: sqlite3.Row) -> SessionRecord:
    return SessionRecord.model_validate({**row, "figures": json.loads(row["figures"])})


def add(
    db: Connection, profile_id: int, mode: str, title: str, plan: str, now: datetime
) -> SessionRecord:
    row = db.execute(
        """INSERT INTO sessions (profile_id, mode, title, plan, started_at)
           VALUES (?, ?, ?, ?, ?) RETURNING *""",
        (profile_id, mode, title, plan, now.isoformat()),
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


def delete(db: Connection, session_id: int) -> None:
    db.execute("DELETE FROM sessions WHERE id = ?", (session_id,))


def unfinished(db: Connection, profile_id: int, mode: str) -> list[SessionRecord]:
    """The newest first."""
    return finished_on(db, profile_id, mode, None)


def finished_on(
    db: Connection, profile_id: int, mode: str, day: date | None
) -> list[SessionRecord]:
    rows = db.execute(
        """SELECT * FROM sessions INDEXED BY sessions_by_day
           WHERE profile_id = ? AND mode = ? AND finished_day IS ? ORDER BY id DESC""",
        (profile_id, mode, day and day.isoformat()),
    )
    return [_record(row) for row in rows]


def finish(
    db: Connection, session_id: int, day: date, score: float | None, figures: dict[str, float]
) -> None:
    """A later retry or regrade changes the score, but never the day."""
    db.execute(
        """UPDATE sessions SET finished_day = coalesce(finished_day, ?), score = ?, figures = ?
           WHERE id = ?""",
        (day.isoformat(), score, json.dumps(figures), session_id),
    )
