"""The things that come back for review."""

from datetime import date, timedelta
from itertools import chain, zip_longest
from typing import get_args

from coach.core.records import Card, CardKind
from coach.core.turns import Turn
from coach.store.connection import Connection

ONE = "profile_id = ? AND kind = ? AND key = ?"


def settle(db: Connection, profile_id: int, kind: str, key: str) -> None:
    """Computes the card from its meetings and from the learner's own schedule.

    One that is met again is due the next day at the latest. A mistake that is made again comes
    back, even if the learner once said that they know it.
    """
    which = (profile_id, kind, key)
    met = db.execute(f"SELECT * FROM meetings WHERE {ONE} ORDER BY moment", which).fetchall()
    if met:
        db.execute(
            """INSERT INTO cards (profile_id, kind, key, prompt, answer, due, met_day)
               VALUES (?, ?, ?, ?, ?, '', '')
               ON CONFLICT DO UPDATE SET prompt = excluded.prompt, answer = excluded.answer""",
            (*which, met[0]["prompt"], met[0]["answer"]),
        )
    if not (card := db.execute(f"SELECT * FROM cards WHERE {ONE}", which).fetchone()):
        return
    is_muted = card["muted_at"] is not None and (
        kind == "idiom" or all(one["moment"] <= card["muted_at"] for one in met)
    )
    if not (met or card["inherited"] or (is_muted and kind == "idiom")):
        db.execute(f"DELETE FROM cards WHERE {ONE}", which)
        return
    again = [one["day"] for one in met if one["moment"] > card["scheduled_at"]]
    due = [(date.fromisoformat(day) + timedelta(1)).isoformat() for day in again]
    db.execute(
        f"UPDATE cards SET due = ?, met = ?, met_day = ?, muted = ?, doubt = ? WHERE {ONE}",
        (
            min(filter(None, [*due, card["scheduled"]]), default=card["due"]),
            len(met) + card["inherited"],
            max((one["day"] for one in met), default=card["met_day"]),
            is_muted,
            None if again else card["doubt"],  # only a sure correction meets a card anew
            *which,
        ),
    )


def last_met_in(db: Connection, profile_id: int, card: Card) -> int | None:
    """The id of that turn."""
    query = f"SELECT turn_id FROM meetings WHERE {ONE} ORDER BY moment DESC LIMIT 1"
    row = db.execute(query, (profile_id, card.kind, card.key)).fetchone()
    return row["turn_id"] if row else None


def mute(db: Connection, turn: Turn, card: Card) -> None:
    which = (turn.profile_id, card.kind, card.key)
    db.execute(
        """INSERT INTO cards (profile_id, kind, key, prompt, answer, due, met_day, muted_at)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET muted_at = excluded.muted_at""",
        (*which, card.prompt, card.answer, *[turn.day.isoformat()] * 2, turn.moment),
    )
    settle(db, *which)


def muted(db: Connection, profile_id: int) -> list[Card]:
    return [
        Card(**row)
        for row in db.execute("SELECT * FROM cards WHERE profile_id = ? AND muted", (profile_id,))
    ]


def unmute(db: Connection, profile_id: int, card: Card) -> None:
    which = (profile_id, card.kind, card.key)
    db.execute(f"UPDATE cards SET muted_at = NULL WHERE {ONE}", which)
    settle(db, *which)


def learned(db: Connection, profile_id: int) -> list[str]:
    """The idioms of finished lessons, the latest first."""
    rows = db.execute(
        """SELECT answer FROM cards INDEXED BY cards_by_meeting WHERE profile_id = ? AND kind = 'idiom'
           AND met > 0 ORDER BY met_day DESC, rowid DESC""",
        (profile_id,),
    )
    return [row["answer"] for row in rows]


def unchecked(db: Connection, profile_id: int, due_by: date) -> list[Card]:
    """Corrections from before there was a judge."""
    rows = db.execute(
        """SELECT * FROM cards INDEXED BY cards_by_due WHERE profile_id = ? AND kind = 'sentence'
           AND muted = 0 AND due <= ? AND doubt = 'unchecked' ORDER BY due""",
        (profile_id, due_by.isoformat()),
    )
    return [Card(**row) for row in rows]


def set_checked(db: Connection, profile_id: int, card: Card, is_sure: bool) -> None:
    """One that is not sure rests: it keeps its schedule, and is not asked."""
    doubt = None if is_sure else "resting"
    db.execute(f"UPDATE cards SET doubt = ? WHERE {ONE}", (doubt, profile_id, card.kind, card.key))


def state(db: Connection, profile_id: int, card: Card) -> str | None:
    row = db.execute(
        f"SELECT state FROM cards WHERE {ONE}", (profile_id, card.kind, card.key)
    ).fetchone()
    return row["state"] if row else None


def reschedule(db: Connection, turn: Turn, card: Card, new_state: str, due: date) -> None:
    which = (turn.profile_id, card.kind, card.key)
    db.execute(
        f"UPDATE cards SET state = ?, scheduled = ?, scheduled_at = ?, reviewed_day = ? WHERE {ONE}",
        (new_state, due.isoformat(), turn.moment, turn.day.isoformat(), *which),
    )
    settle(db, *which)


def due(db: Connection, profile_id: int, today: date, cap: int) -> list[Card]:
    """What is left of today's cap, the kinds taking turns so that none crowds the others out."""
    done = db.execute(
        "SELECT count(*) FROM cards WHERE profile_id = ? AND reviewed_day = ?",
        (profile_id, today.isoformat()),
    ).fetchone()[0]
    room = max(0, cap - done)
    query = """SELECT * FROM cards INDEXED BY cards_by_due
               WHERE profile_id = ? AND kind = ? AND muted = 0 AND due <= ? AND doubt IS NOT 'resting'
               ORDER BY due LIMIT ?"""
    queues = [
        db.execute(query, (profile_id, kind, today.isoformat(), room)).fetchall()
        for kind in get_args(CardKind)
    ]
    return [Card(**row) for row in chain(*zip_longest(*queues)) if row][:room]


def latest(db: Connection, profile_id: int, kind: CardKind, count: int = -1) -> list[Card]:
    """The most recently met first, leaving out those that the learner said they know."""
    rows = db.execute(
        """SELECT * FROM cards INDEXED BY cards_by_meeting WHERE profile_id = ? AND kind = ?
           AND NOT muted AND doubt IS NOT 'resting' ORDER BY met_day DESC, rowid DESC LIMIT ?""",
        (profile_id, kind, count),
    )
    return [Card(**row) for row in rows]


def idiom_lessons(db: Connection, profile_id: int) -> dict[str, float]:
    """How often each idiom has been taught. One that the learner knows counts as endlessly."""
    rows = db.execute(
        "SELECT key, met, muted FROM cards WHERE profile_id = ? AND kind = 'idiom'", (profile_id,)
    )
    return {key: float("inf") if muted else met for key, met, muted in rows}
