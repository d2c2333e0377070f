"""The things that come back for review."""

from datetime import date, timedelta
from itertools import chain, zip_longest
from typing import get_args

from coach.core.records import Card, CardKind
from coach.store.database import Connection

_ONE = "profile_id = ? AND kind = ? AND key = ?"


def meet(db: Connection, profile_id: int, card: Card, today: date) -> None:
    """A card that is met, or met again, is due tomorrow at the latest.

    A mistake that is made again comes back, even if the learner once said that they know it.
    """
    db.execute(
        """INSERT INTO cards (profile_id, kind, key, prompt, answer, due, met_day)
           VALUES (?, ?, ?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET met = met + 1, met_day = excluded.met_day,
               due = min(due, excluded.due), muted = muted AND kind = 'idiom'""",
        (
            *(profile_id, card.kind, card.key, card.prompt, card.answer),
            *((today + timedelta(1)).isoformat(), today.isoformat()),
        ),
    )


def mute(db: Connection, profile_id: int, card: Card, today: date) -> None:
    db.execute(
        """INSERT INTO cards (profile_id, kind, key, prompt, answer, due, met_day, met, muted)
           VALUES (?, ?, ?, ?, ?, ?, ?, 0, 1) ON CONFLICT DO UPDATE SET muted = 1""",
        (profile_id, card.kind, card.key, card.prompt, card.answer, *[today.isoformat()] * 2),
    )


def muted(db: Connection, profile_id: int) -> list[Card]:
    return [
        Card(**row)
        for row in db.execute("SELECT * FROM cards WHERE profile_id = ? AND muted", (profile_id,))
    ]


def unmute(db: Connection, profile_id: int, card: Card) -> None:
    which = (profile_id, card.kind, card.key)
    db.execute(f"UPDATE cards SET muted = 0 WHERE {_ONE}", which)
    db.execute(f"DELETE FROM cards WHERE {_ONE} AND met <= 0", which)


def forget(db: Connection, profile_id: int, card: Card) -> None:
    db.execute(f"DELETE FROM cards WHERE {_ONE}", (profile_id, card.kind, card.key))


def learned(db: Connection, profile_id: int) -> list[str]:
    """The idioms of finished lessons, the latest first."""
    rows = db.execute(
        """SELECT answer FROM cards INDEXED BY cards_by_meeting WHERE profile_id = ? AND kind = 'idiom'
           AND met > 0 ORDER BY met_day DESC, rowid DESC""",
        (profile_id,),
    )
    return [row["answer"] for row in rows]


def retract(db: Connection, profile_id: int, card: Card) -> None:
    """Takes one meeting back. A card with none left goes."""
    which = (profile_id, card.kind, card.key)
    db.execute(f"UPDATE cards SET met = met - 1 WHERE {_ONE}", which)
    db.execute(f"DELETE FROM cards WHERE {_ONE} AND met <= 0", which)


def state(db: Connection, profile_id: int, card: Card) -> str | None:
    row = db.execute(
        f"SELECT state FROM cards WHERE {_ONE}", (profile_id, card.kind, card.key)
    ).fetchone()
    return row["state"] if row else None


def reschedule(
    db: Connection, profile_id: int, card: Card, new_state: str, today: date, due: date
) -> None:
    db.execute(
        f"UPDATE cards SET state = ?, due = ?, reviewed_day = ? WHERE {_ONE}",
        (new_state, due.isoformat(), today.isoformat(), profile_id, card.kind, card.key),
    )


def due(db: Connection, profile_id: int, today: date, cap: int) -> list[Card]:
    """What is left of today's cap, the kinds taking turns so that none crowds the others out."""
    done = db.execute(
        "SELECT count(*) FROM cards WHERE profile_id = ? AND reviewed_day = ?",
        (profile_id, today.isoformat()),
    ).fetchone()[0]
    room = max(0, cap - done)
    query = """SELECT * FROM cards INDEXED BY cards_by_due
               WHERE profile_id = ? AND kind = ? AND muted = 0 AND due <= ? ORDER BY due LIMIT ?"""
    queues = [
        db.execute(query, (profile_id, kind, today.isoformat(), room)).fetchall()
        for kind in get_args(CardKind)
    ]
    return [Card(**row) for row in chain(*zip_longest(*queues)) if row][:room]


def latest(db: Connection, profile_id: int, kind: CardKind, count: int = -1) -> list[Card]:
    """The most recently met first, leaving out those that the learner said they know."""
    rows = db.execute(
        """SELECT * FROM cards INDEXED BY cards_by_meeting WHERE profile_id = ? AND kind = ?
           AND NOT muted ORDER BY met_day DESC, rowid DESC LIMIT ?""",
        (profile_id, kind, count),
    )
    return [Card(**row) for row in rows]


def idiom_lessons(db: Connection, profile_id: int) -> dict[str, float]:
    """How often each idiom has been taught. One that the learner knows counts as endlessly."""
    rows = db.execute(
        "SELECT key, met, muted FROM cards WHERE profile_id = ? AND kind = 'idiom'", (profile_id,)
    )
    return {key: float("inf") if muted else met for key, met, muted in rows}
