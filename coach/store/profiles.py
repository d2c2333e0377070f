"""The people who share this computer."""

import json
import uuid
from collections.abc import Mapping

from coach.core.errors import ConflictError, NotFoundError
from coach.core.records import Details, Profile
from coach.store.connection import Connection


def every(db: Connection) -> list[Profile]:
    return [
        Profile.model_validate(
            {**row, **{name: json.loads(row[name]) for name in ("focus_topics", "preferences")}}
        )
        for row in db.execute("SELECT * FROM profiles ORDER BY id")
    ]


def named(db: Connection, name: str) -> Profile | None:
    return next((one for one in every(db) if one.name.casefold() == name.strip().casefold()), None)


def get(db: Connection, profile_id: int) -> Profile:
    if profile := next((one for one in every(db) if one.id == profile_id), None):
        return profile
    raise NotFoundError("That profile no longer exists. Choose another one.")


def save(db: Connection, details: Details, profile_id: int | None = None, uid: str = "") -> Profile:
    """Adds a profile, or changes the one with `profile_id`."""
    if (other := named(db, details.name)) and other.id != profile_id:
        raise ConflictError(f"There is already a profile called {other.name}. Choose another name.")
    row = db.execute(
        """INSERT INTO profiles VALUES (:id, :name, :first_language, :keep_recordings, :topics, :uid, '{}')
           ON CONFLICT (id) DO UPDATE SET name = :name, first_language = :first_language,
               keep_recordings = :keep_recordings, focus_topics = :topics
           RETURNING id""",
        {
            **dict(details),
            "id": profile_id,
            "uid": uid or uuid.uuid4().hex,
            "topics": json.dumps(details.focus_topics),
        },
    ).fetchone()
    return get(db, row["id"])


def set_preferences(db: Connection, profile_id: int, preferences: Mapping[str, object]) -> None:
    db.execute(
        "UPDATE profiles SET preferences = ? WHERE id = ?", (json.dumps(preferences), profile_id)
    )


def delete(db: Connection, profile_id: int) -> None:
    db.execute("DELETE FROM profiles WHERE id = ?", (profile_id,))
