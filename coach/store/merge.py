"""Add what a backup's database has and this one lacks. Done again, it adds nothing."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import chain, count
from typing import Any

from coach.core.notes import Claimed, Disputed, Fixed, Objected, PartBegun, PartReplaced
from coach.core.records import Profile
from coach.store import cards, days, facts, profiles, sessions, turns
from coach.store.connection import Connection
from coach.store.homework import Shelf
from coach.store.identity import adopt

_TURN_IDENTITY = ("step", "attempt", "created_at")
_RESULT = ("finished_day", "score", "figures", "earns_day", "percent", "teaches")

Row = dict[str, Any]


@dataclass
class Merged:
    """What one person of the backup brought."""

    source: Profile
    profile: Profile
    is_new: bool
    namesake: Profile | None
    sessions: int = 0
    turns: int = 0
    noted: int = 0  # turns that were here, and gained a note
    drafts: int = 0
    homework: int = 0  # classes, assignments and recordings
    recordings: set[str] = field(default_factory=set)
    session_ids: dict[int, int] = field(default_factory=dict)  # the backup's, and this home's

    @property
    def has_news(self) -> bool:
        return bool(
            self.is_new or self.sessions or self.turns or self.noted or self.drafts or self.homework
        )


def _rows(db: Connection, table: str, column: str, value: int) -> list[Row]:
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


def _identities(rows: Iterable[Mapping[str, Any]]) -> list[tuple[object, ...]]:
    return [tuple(row[name] for name in _TURN_IDENTITY) for row in rows]


def _place(db: Connection, source: Connection, row: Row, twins: list[int], merged: Merged) -> int:
    """The session's id here. One that went on differently on two computers is kept in both forms."""
    incoming = _identities(_rows(source, "turns", "session_id", row["id"]))
    for session_id in twins:
        own = _identities(_rows(db, "turns", "session_id", session_id))
        if all(one == other for one, other in zip(own, incoming, strict=False)):
            twins.remove(session_id)
            return session_id
    merged.sessions += 1
    return _insert(db, "sessions", row | {"profile_id": merged.profile.id})


def _renumbered(turn: Row, merged: Merged) -> Row:
    """Its notes, with this home's numbers for the sessions that they name. No session has 0."""
    notes: Row = json.loads(turn["notes"])
    if PartBegun.tag in notes:
        notes[PartBegun.tag] = merged.session_ids.get(notes[PartBegun.tag], 0)
    if replaced := notes.get(PartReplaced.tag):
        replaced["of_session"] = merged.session_ids.get(replaced["of_session"], 0)
    return notes


def _join_turn(db: Connection, mine: Row, theirs: Row, merged: Merged) -> bool:
    """Whether it gained a note."""
    if mine["kind"] != theirs["kind"]:  # the take has been deleted on one side
        return False
    own, incoming = json.loads(mine["notes"]), _renumbered(theirs, merged)
    notes = incoming | own
    for tag in {Claimed.tag, Disputed.tag, Fixed.tag, Objected.tag} & own.keys() & incoming.keys():
        notes[tag] = list(dict.fromkeys(own[tag] + incoming[tag]))
    recording = mine["recording"] or theirs["recording"]
    merged.recordings.add(recording or "")
    if (notes, recording) != (own, mine["recording"]):
        query = "UPDATE turns SET notes = ?, recording = ? WHERE id = ?"
        db.execute(query, (json.dumps(notes), recording, mine["id"]))
    return bool(notes != own)


def _merge_turns(db: Connection, source: Connection, session: Row, merged: Merged) -> list[int]:
    """The turns that are new or changed."""
    session_id, who = merged.session_ids[session["id"]], merged.profile.id
    own = _rows(db, "turns", "session_id", session_id)
    incoming = _rows(source, "turns", "session_id", session["id"])
    pairs = zip(own, incoming, strict=False)
    changed = [mine["id"] for mine, theirs in pairs if _join_turn(db, mine, theirs, merged)]
    merged.noted += len(changed)
    for turn in incoming[len(own) :]:
        notes = json.dumps(_renumbered(turn, merged))
        here = {"session_id": session_id, "profile_id": who, "notes": notes}
        changed.append(_insert(db, "turns", turn | here))
        db.execute(
            "DELETE FROM drafts WHERE session_id = ? AND step = ?", (session_id, turn["step"])
        )
        merged.turns += 1
        merged.recordings.add(turn["recording"] or "")
    is_ahead = len(incoming) > len(own) or (
        changed and not sessions.get(db, session_id).finished_day
    )
    if is_ahead and session["finished_day"]:
        columns = ", ".join(f"{name} = :{name}" for name in _RESULT)
        db.execute(f"UPDATE sessions SET {columns} WHERE id = :id", session | {"id": session_id})
    for draft in _rows(source, "drafts", "session_id", session["id"]) * (len(incoming) >= len(own)):
        before = db.total_changes
        _insert(db, "drafts", draft | {"session_id": session_id}, "ON CONFLICT DO NOTHING")
        merged.drafts += db.total_changes - before
    return changed


def _merge_cards(db: Connection, source: Connection, merged: Merged) -> None:
    """The later review sets a card's schedule. Whether the card lives is for its meetings to say."""
    is_later = "coalesce(excluded.reviewed_day, '') > coalesce(reviewed_day, '')"
    updates = [
        f"{name} = CASE WHEN {is_later} THEN excluded.{name} ELSE {name} END"
        for name in ("state", "scheduled", "scheduled_at", "reviewed_day")
    ]
    updates.append(
        "muted_at = nullif(max(coalesce(muted_at, ''), coalesce(excluded.muted_at, '')), '')"
    )
    for row in _rows(source, "cards", "profile_id", merged.source.id):
        here = row | {"profile_id": merged.profile.id}
        _insert(db, "cards", here, f"ON CONFLICT DO UPDATE SET {', '.join(updates)}")


def _merge_days(db: Connection, source: Connection, merged: Merged, changed: set[date]) -> None:
    who, rows = merged.profile.id, _rows(source, "days", "profile_id", merged.source.id)
    for row in rows:
        day = date.fromisoformat(row["day"])
        is_shared = db.execute(
            "SELECT 1 FROM days WHERE profile_id = ? AND day = ?", (who, row["day"])
        ).fetchone()
        if merged.is_new or (day in changed and not is_shared):
            _insert(db, "days", row | {"profile_id": who})
        elif day in changed:
            days.settle(db, who, day, datetime.fromisoformat(row["finished_at"]))
    days.link(db, who, date.min)


def _merge_practice(db: Connection, source: Connection, merged: Merged) -> None:
    who, incoming = merged.profile.id, _rows(source, "sessions", "profile_id", merged.source.id)
    twins: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for row in _rows(db, "sessions", "profile_id", who):
        twins[row["mode"], row["title"], row["started_at"]].append(row["id"])
    known = {one for ids in twins.values() for one in ids}
    for row in incoming:
        same = twins[row["mode"], row["title"], row["started_at"]]
        merged.session_ids[row["id"]] = _place(db, source, row, same, merged)
    changed = {
        merged.session_ids[row["id"]]: _merge_turns(db, source, row, merged) for row in incoming
    }
    merged.recordings.discard("")
    if not merged.has_news:
        return
    _merge_cards(db, source, merged)
    records = [sessions.get(db, one) for one, ids in changed.items() if ids or one not in known]
    facts.record(db, (turns.get(db, one) for ids in changed.values() for one in ids))
    for record in (one for one in records if one.teaches):
        sessions.teach(db, record, turns.of_session(db, record.id))
    for row in _rows(db, "cards", "profile_id", who):
        cards.settle(db, who, row["kind"], row["key"])
    _merge_days(db, source, merged, {one.finished_day for one in records if one.finished_day})


def _merge_homework(db: Connection, source: Connection, merged: Merged) -> None:
    """An assignment of the same name and another text or class stays apart, under a name with a number."""
    own, theirs = Shelf(db, merged.profile.id), Shelf(source, merged.source.id)
    before, classes = db.total_changes, {one.name.casefold() for one in own.classes()}
    for group in (one for one in theirs.classes() if one.name.casefold() not in classes):
        own.keep_class(group)
    for one in theirs.assignments():
        here = {other.name.casefold(): other for other in own.assignments()}
        names = chain([one.name], (f"{one.name[:54]} ({number})" for number in count(2)))
        twins = ((name, here.get(name.casefold(), one)) for name in names)
        name, mine = next(
            (name, twin)
            for name, twin in twins
            if (twin.lines, twin.class_name) == (one.lines, one.class_name)
        )
        if name.casefold() not in here or mine.joined(one) != mine:
            own.keep_assignment(mine.joined(one).model_copy(update={"name": name}))
        known = {other.id: other for other in own.hand_ins(name)}
        for hand_in in theirs.hand_ins(one.name):
            if (both := known.get(hand_in.id, hand_in).joined(hand_in)) != known.get(hand_in.id):
                own.keep_hand_in(
                    name, both, None if hand_in.id in known else theirs.score(one.name, hand_in.id)
                )
    merged.homework = db.total_changes - before
    merged.recordings |= theirs.recordings()


def _fill_in(db: Connection, merged: Merged, their_settings: Mapping[str, object]) -> None:
    """What the person has not chosen here. Whether recordings are kept is never the backup's to say."""
    own, theirs = merged.profile, merged.source
    missing = {
        "first_language": own.first_language or theirs.first_language,
        "focus_topics": own.focus_topics or theirs.focus_topics,
    }
    profiles.save(db, own.model_copy(update=missing), own.id)
    profiles.set_preferences(
        db, own.id, {**their_settings, **theirs.preferences, **own.preferences}
    )


def merge(
    db: Connection,
    source: Connection,
    their_settings: Mapping[str, object],
    is_the_same: Mapping[str, bool],
) -> list[Merged]:
    """`their_settings` are the personal ones of the backup's settings file."""
    everyone: list[Merged] = []
    for person in profiles.every(source):
        taken = {one.profile.id for one in everyone}
        everyone.append(merged := Merged(person, *adopt(db, source, person, taken, is_the_same)))
        had_practised = sessions.recent(db, merged.profile.id, None, 1)
        _merge_practice(db, source, merged)
        _merge_homework(db, source, merged)
        if merged.has_news and not had_practised:
            _fill_in(db, merged, their_settings)
    return everyone
