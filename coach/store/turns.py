"""What the learner did at each step. Whatever writes a turn also computes its facts again."""

import json
import sqlite3
from collections.abc import Iterator
from datetime import date, datetime

from pydantic_core import to_json

from coach.core.errors import NotFoundError
from coach.core.notes import Deleted
from coach.core.turns import Reply, Turn
from coach.store import facts
from coach.store.connection import Connection

_JSON_COLUMNS = ("score", "provenance", "delivery", "notes")


def _turn(row: sqlite3.Row) -> Turn:
    parsed = {name: json.loads(row[name] or "null") for name in _JSON_COLUMNS}
    return Turn.model_validate({**row, **parsed})


def _json(value: object) -> str | None:
    return None if value is None else to_json(value).decode()


def add(
    db: Connection,
    session_id: int,
    step: str,
    attempt: int,
    reply: Reply,
    now: datetime,
    day: date,
    request_key: str | None = None,
) -> Turn:
    row = db.execute(
        """INSERT INTO turns (session_id, profile_id, step, attempt, request_key, kind, text,
               recording, created_at, day, score, provenance, delivery, notes)
           SELECT id, profile_id, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM sessions WHERE id = ?
           RETURNING *""",
        (
            *(step, attempt, request_key, reply.kind, reply.text, reply.recording),
            *(now.isoformat(), day.isoformat()),
            *(_json(getattr(reply, name)) for name in _JSON_COLUMNS),
            session_id,
        ),
    ).fetchone()
    facts.record(db, [turn := _turn(row)])
    return turn


def get(db: Connection, turn_id: int) -> Turn:
    if row := db.execute("SELECT * FROM turns WHERE id = ?", (turn_id,)).fetchone():
        return _turn(row)
    raise NotFoundError("That attempt does not exist. Reload the page.")


def of_session(db: Connection, session_id: int) -> list[Turn]:
    rows = db.execute("SELECT * FROM turns WHERE session_id = ? ORDER BY id", (session_id,))
    return [_turn(row) for row in rows]


def of_profile(db: Connection, profile_id: int) -> Iterator[Turn]:
    rows = db.execute("SELECT * FROM turns WHERE profile_id = ? ORDER BY id", (profile_id,))
    return map(_turn, rows)


def reading_ids(
    db: Connection,
    profile_id: int | None,
    session_id: int | None = None,
    first: date = date.min,
    last: date = date.max,
) -> list[int]:
    rows = db.execute(
        """SELECT id FROM turns WHERE kind = 'reading' AND profile_id = coalesce(?, profile_id)
           AND session_id = coalesce(?, session_id) AND day BETWEEN ? AND ? ORDER BY id""",
        (profile_id, session_id, first.isoformat(), last.isoformat()),
    )
    return [row["id"] for row in rows]


def free_answers(db: Connection, profile_id: int, count: int, latest: bool) -> list[Turn]:
    """The first or the latest of those in talks and interviews, in the order that they were given."""
    order = "DESC" if latest else "ASC"
    rows = db.execute(
        f"""SELECT * FROM turns INDEXED BY turns_said_freely WHERE profile_id = ? AND kind = 'answer'
            AND (step GLOB 'say-*' OR step GLOB 'question-*' OR step GLOB 'follow-*')
            ORDER BY day {order}, id {order} LIMIT ?""",
        (profile_id, count),
    )
    return sorted(map(_turn, rows), key=lambda one: one.moment)


def save_notes(db: Connection, turn: Turn) -> None:
    db.execute("UPDATE turns SET notes = ? WHERE id = ?", (_json(turn.notes), turn.id))
    facts.record(db, [turn])


def blank(db: Connection, turn_id: int) -> None:
    """It stays as a skipped step, so that the session keeps its order."""
    db.execute(
        """UPDATE turns SET kind = 'skipped', text = '', score = NULL, provenance = NULL, notes = ?,
           delivery = NULL, recording = NULL WHERE id = ?""",
        (_json({Deleted.tag: True}), turn_id),
    )
    facts.record(db, [get(db, turn_id)])


def leading_to(db: Connection, session_id: int) -> list[Turn]:
    """The turns at which that session was begun as a part of another, the latest first."""
    query = "SELECT * FROM turns WHERE json_extract(notes, '$.part_begun') = ? ORDER BY id DESC"
    return [_turn(row) for row in db.execute(query, (session_id,))]


def uses_recording(db: Connection, profile_id: int, name: str) -> bool:
    query = "SELECT 1 FROM turns WHERE profile_id = ? AND recording = ?"
    return db.execute(query, (profile_id, name)).fetchone() is not None


def first_and_latest(db: Connection, profile_id: int, count: int) -> list[tuple[Turn, Turn]]:
    """Of the lines recorded lately, those first recorded the longest before."""
    mine = "FROM turns WHERE profile_id = ? AND recording IS NOT NULL"
    mine += " AND json_extract(score, '$.other_text') IS NOT 1"
    pairs: dict[str, tuple[Turn, Turn]] = {}
    # A restore gives older turns newer ids, so only their times say which came first.
    lately = f"SELECT * {mine} ORDER BY day DESC, julianday(created_at) DESC, id DESC LIMIT 40"
    earliest = f"SELECT id {mine} AND text = ? ORDER BY julianday(created_at), id LIMIT 1"
    for row in db.execute(lately, (profile_id,)).fetchall():
        first = db.execute(earliest, (profile_id, row["text"])).fetchone()["id"]
        if first != row["id"] and row["text"] not in pairs:
            pairs[row["text"]] = get(db, first), _turn(row)
    apart = sorted(
        pairs.values(),
        key=lambda two: (two[0].created_at - two[1].created_at, two[0].id - two[1].id),
    )
    return apart[:count]


def forget_recordings(db: Connection, profile_id: int) -> None:
    db.execute("UPDATE turns SET recording = NULL WHERE profile_id = ?", (profile_id,))
