"""Add what a backup's database has and this one lacks. Done again, it adds nothing."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from itertools import chain, count, pairwise
from typing import Any

from coach.core.records import Profile
from coach.store import profiles, sessions
from coach.store.database import Connection

_TURN_IDENTITY = ("step", "attempt", "created_at")


@dataclass
class Merged:
    """What one person of the backup brought."""

    source: Profile
    profile: Profile
    is_new: bool
    sessions: int = 0
    turns: int = 0
    recordings: set[str] = field(default_factory=set)


def _rows(db: Connection, table: str, column: str, value: int) -> list[dict[str, Any]]:
    order = "ORDER BY id" if table in ("sessions", "turns") else ""
    return [
        dict(row)
        for row in db.execute(f"SELECT * FROM {table} WHERE {column} = ? {order}", (value,))
    ]


def _insert(db: Connection, table: str, row: Mapping[str, Any], on_conflict: str = "") -> int:
    """The columns are this database's own, whatever the backup calls its."""
    columns = [
        one["name"] for one in db.execute(f"PRAGMA table_info({table})") if one["name"] != "id"
    ]
    marks = ", ".join("?" * len(columns))
    query = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks}) {on_conflict}"
    return db.execute(query, [row[name] for name in columns]).lastrowid or 0


def _same_person(
    db: Connection, source: Connection, person: Profile, taken: Collection[int]
) -> Profile | None:
    """By identity. An older backup has none, so then by name, unless their practice is unrelated."""

    def starts(of: Connection, profile: Profile) -> set[str]:
        return {row["started_at"] for row in _rows(of, "sessions", "profile_id", profile.id)}

    here, theirs = (
        [one for one in profiles.every(db) if one.id not in taken],
        starts(source, person),
    )
    namesakes = (
        one
        for one in here
        if re.sub(r" \(\d+\)$", "", one.name).casefold() == person.name.casefold()
    )
    related = (
        one for one in namesakes if not (ours := starts(db, one)) or not theirs or ours & theirs
    )
    return next((one for one in here if one.uid == person.uid), None) or next(related, None)


def _adopt(db: Connection, source: Connection, person: Profile, taken: Collection[int]) -> Merged:
    if known := _same_person(db, source, person, taken):
        if not sessions.recent(db, known.id, None, 1):  # made only to get as far as the restore
            known = profiles.save(db, person.model_copy(update={"name": known.name}), known.id)
        return Merged(person, known, is_new=False)
    names = chain([person.name], (f"{person.name[:54]} ({number})" for number in count(2)))
    name = next(one for one in names if not profiles.named(db, one))
    return Merged(
        person,
        profiles.save(db, person.model_copy(update={"name": name}), uid=person.uid),
        is_new=True,
    )


def _identities(rows: Iterable[Mapping[str, Any]]) -> list[tuple[object, ...]]:
    return [tuple(row[name] for name in _TURN_IDENTITY) for row in rows]


def _merge_session(
    db: Connection, source: Connection, session: dict[str, Any], twins: list[int], merged: Merged
) -> None:
    """A session that went on differently on two computers is kept in both forms."""
    who, incoming = merged.profile.id, _rows(source, "turns", "session_id", session["id"])
    for session_id in twins:
        own = _rows(db, "turns", "session_id", session_id)
        if all(
            one == other
            for one, other in zip(_identities(own), _identities(incoming), strict=False)
        ):
            twins.remove(session_id)
            break
    else:
        session_id, own = _insert(db, "sessions", session | {"profile_id": who}), []
        merged.sessions += 1
    for mine, theirs in zip(own, incoming, strict=False):
        if mine["kind"] == theirs["kind"]:  # else the take has been deleted here
            notes = json.dumps(json.loads(theirs["notes"]) | json.loads(mine["notes"]))
            recording = mine["recording"] or theirs["recording"]
            db.execute(
                "UPDATE turns SET notes = ?, recording = ? WHERE id = ?",
                (notes, recording, mine["id"]),
            )
            merged.recordings.add(recording or "")
    for turn in incoming[len(own) :]:
        turn_id = _insert(db, "turns", turn | {"session_id": session_id, "profile_id": who})
        for answer in _rows(source, "answers", "turn_id", turn["id"]):
            _insert(db, "answers", answer | {"turn_id": turn_id, "profile_id": who})
        merged.turns += 1
        merged.recordings.add(turn["recording"] or "")
    if len(incoming) > len(own) and session["finished_day"]:
        day, figures = date.fromisoformat(session["finished_day"]), json.loads(session["figures"])
        sessions.finish(db, session_id, day, session["score"], figures)


# Where both sides have a row, the one that has seen more practice stands.
_DERIVED = {
    "days": "score = max(score, excluded.score), streak = max(streak, excluded.streak)",
    "tallies": "count = excluded.count, total = excluded.total WHERE excluded.count > count",
    "cards": """state = excluded.state, due = excluded.due, met = max(met, excluded.met),
        met_day = excluded.met_day, reviewed_day = excluded.reviewed_day
        WHERE max(excluded.met_day, coalesce(excluded.reviewed_day, '')) > max(met_day, coalesce(reviewed_day, ''))""",
}


def _join_streaks(db: Connection, profile_id: int) -> None:
    for before, day in pairwise(
        sorted(_rows(db, "days", "profile_id", profile_id), key=lambda row: row["day"])
    ):
        if (date.fromisoformat(day["day"]) - date.fromisoformat(before["day"])).days == 1:
            day["streak"] = max(day["streak"], before["streak"] + 1)
            db.execute(
                "UPDATE days SET streak = :streak WHERE profile_id = :profile_id AND day = :day",
                day,
            )


def merge(db: Connection, source: Connection, their_settings: Mapping[str, object]) -> list[Merged]:
    """`their_settings` are the personal ones of the backup's settings file."""
    everyone: list[Merged] = []
    for person in profiles.every(source):
        everyone.append(merged := _adopt(db, source, person, {one.profile.id for one in everyone}))
        who = merged.profile.id
        profiles.set_preferences(
            db, who, {**their_settings, **person.preferences, **merged.profile.preferences}
        )
        twins: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for row in _rows(db, "sessions", "profile_id", who):
            twins[row["mode"], row["title"], row["started_at"]].append(row["id"])
        for row in _rows(source, "sessions", "profile_id", person.id):
            _merge_session(
                db, source, row, twins[row["mode"], row["title"], row["started_at"]], merged
            )
        for table, update in _DERIVED.items():
            for row in _rows(source, table, "profile_id", person.id):
                _insert(db, table, row | {"profile_id": who}, f"ON CONFLICT DO UPDATE SET {update}")
        _join_streaks(db, who)
        merged.recordings.discard("")
    return everyone
