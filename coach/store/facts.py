"""Keeps what follows from the turns in step with them. Nothing here is ever added to or undone."""

import json
from collections.abc import Iterable, Sequence
from datetime import date

from coach.core.facts import facts
from coach.core.records import Card
from coach.core.turns import Turn
from coach.store import answers, cards, tallies
from coach.store.connection import Connection

CardKey = tuple[str, str]


def meet(
    db: Connection, turn: Turn, met: Sequence[Card], day: date, is_the_sessions: bool = False
) -> list[CardKey]:
    """Sets the cards that the turn meets, or its session as a whole. Gives those that this touches."""
    owner = (turn.session_id, None if is_the_sessions else turn.id)
    before = db.execute(
        "DELETE FROM meetings WHERE session_id = ? AND turn_id IS ? RETURNING kind, key", owner
    ).fetchall()
    when = (day.isoformat(), turn.moment)
    db.executemany(
        "INSERT INTO meetings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (*owner, turn.profile_id, one.kind, one.key, one.prompt, one.answer, *when)
            for one in met
        ],
    )
    return [*((one.kind, one.key) for one in met), *map(tuple, before)]


def record(db: Connection, changed: Iterable[Turn]) -> None:
    """Computes their facts again, and whatever rests on those."""
    days, touched = set[tuple[int, str]](), dict[tuple[int, str, str], None]()
    for turn in changed:
        found, who, day = facts(turn), turn.profile_id, turn.day.isoformat()
        counts = json.dumps(found.counts) if found.counts else None
        before = db.execute("DELETE FROM facts WHERE turn_id = ? RETURNING counts", (turn.id,))
        if next((row["counts"] for row in before.fetchall()), None) != counts:
            days.add((who, day))
        if counts:
            row = (turn.id, who, day, found.line, turn.moment, counts)
            db.execute("INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?)", row)
        touched |= dict.fromkeys((who, *key) for key in meet(db, turn, found.cards, turn.day))
        answers.record(db, turn, found.graded)
    settle(db, days, touched)


def settle(
    db: Connection, days: Iterable[tuple[int, str]], touched: Iterable[tuple[int, str, str]]
) -> None:
    for who, day in days:
        tallies.recount(db, who, day)
    for who, kind, key in touched:
        cards.settle(db, who, kind, key)


def resting_on(
    db: Connection, session_id: int
) -> tuple[list[tuple[int, str]], list[tuple[int, str, str]]]:
    """What to `settle` once the session is gone."""
    days, met = (
        [
            tuple(row)
            for row in db.execute(f"SELECT DISTINCT {query} WHERE session_id = ?", (session_id,))
        ]
        for query in ("profile_id, day FROM turns", "profile_id, kind, key FROM meetings")
    )
    return days, met
