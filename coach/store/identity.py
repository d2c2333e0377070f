"""Who a backup's person is on this computer."""

import re
from collections.abc import Collection, Mapping
from itertools import chain, count
from typing import NamedTuple

from coach.core.records import Profile
from coach.store import profiles
from coach.store.connection import Connection


class Adopted(NamedTuple):
    profile: Profile
    is_new: bool
    namesake: Profile | None = None  # who may or may not be the same person, if nobody has said


def _starts(db: Connection, person: Profile) -> set[str]:
    rows = db.execute("SELECT started_at FROM sessions WHERE profile_id = ?", (person.id,))
    return {row["started_at"] for row in rows}


def _without_number(name: str) -> str:
    return re.sub(r" \(\d+\)$", "", name).casefold()


def adopt(
    db: Connection,
    source: Connection,
    person: Profile,
    taken: Collection[int],
    is_the_same: Mapping[str, bool],
) -> Adopted:
    """By their identity, or by practice that both sides hold. A name alone proves nothing.

    `is_the_same` has the answers about namesakes, by the case-folded name in the backup.
    """
    here = [one for one in profiles.every(db) if one.id not in taken]
    alias = db.execute("SELECT profile_id FROM aliases WHERE uid = ?", (person.uid,)).fetchone()
    namesakes = sorted(
        (one for one in here if _without_number(one.name) == _without_number(person.name)),
        key=lambda one: one.name.casefold() != person.name.casefold(),
    )
    theirs, answer = _starts(source, person), is_the_same.get(person.name.casefold())
    known = chain(
        (one for one in here if one.uid == person.uid or (alias and alias[0] == one.id)),
        (one for one in namesakes if theirs & _starts(db, one)),
        namesakes if answer else (),
    )
    if same := next(known, None):
        if same.uid != person.uid:
            db.execute("INSERT OR IGNORE INTO aliases VALUES (?, ?)", (person.uid, same.id))
        return Adopted(same, is_new=False)
    names = chain([person.name], (f"{person.name[:54]} ({number})" for number in count(2)))
    details = person.model_copy(
        update={"name": next(n for n in names if not profiles.named(db, n))}
    )
    is_free = all(one.uid != person.uid for one in profiles.every(db))
    new = profiles.save(db, details, uid=person.uid * is_free)
    return Adopted(
        new, is_new=True, namesake=namesakes[0] if namesakes and answer is None else None
    )
