"""Who is practising."""

from collections.abc import Mapping
from dataclasses import dataclass

from coach.core.errors import NotFoundError, PersonGoneError, validated
from coach.core.records import NOBODY, Details, Profile
from coach.store import profiles
from coach.store.connection import Connection
from coach.store.database import Database


@dataclass(frozen=True)
class People:
    database: Database
    chosen_name: str  # empty for the first profile
    uid: str | None = None  # a page's own person, who is meant whatever the name

    def every(self) -> list[Profile]:
        with self.database.read() as db:
            return profiles.every(db)

    def get(self, profile_id: int) -> Profile:
        """A page can reach only its own person's things."""
        with self.database.read() as db:
            profile = profiles.get(db, profile_id)
        if self.uid not in (None, profile.uid):
            raise NotFoundError(
                "This belongs to another person. Go to Home to see your own practice."
            )
        return profile

    def _chosen(self, db: Connection) -> Profile | None:
        if self.uid:
            if profile := next((one for one in profiles.every(db) if one.uid == self.uid), None):
                return profile
            raise PersonGoneError("This person's profile was deleted. Choose who is practising.")
        if self.chosen_name:
            return profiles.named(db, self.chosen_name)
        return next(iter(profiles.every(db)), None)

    def known(self) -> Profile | None:
        with self.database.read() as db:
            return self._chosen(db)

    def first_language(self) -> str | None:
        """Asking creates no database."""
        profile = self.known() if self.database.path.exists() else None
        return profile.first_language if profile else None

    def current(self) -> Profile | None:
        """None before anyone has practised; an error for a name that nobody has."""
        if (profile := self.known()) or not (everyone := self.every()):
            return profile
        raise NotFoundError(
            f"There is no profile “{self.chosen_name}”. The profiles are: "
            f"{', '.join(one.name for one in everyone)}. Add one with `sayso profile NAME`."
        )

    def learner(self) -> Profile:
        """The current profile, made now if it is new."""
        with self.database.write() as db:
            details = Details(name=self.chosen_name.strip() or NOBODY.name)
            return self._chosen(db) or profiles.save(db, details)

    def save(self, details: Details, profile_id: int | None = None) -> Profile:
        own = profile_id and self.get(profile_id).id
        with self.database.write() as db:
            return profiles.save(db, details, own)

    def change(self, profile_id: int, changes: Mapping[str, object]) -> Profile:
        """Only what is given, so that a stale form cannot put back an old value."""
        self.get(profile_id)
        with self.database.write() as db:
            details = validated(Details, {**dict(profiles.get(db, profile_id)), **changes})
            return profiles.save(db, details, profile_id)

    def prefer(self, profile_id: int, changes: Mapping[str, object]) -> None:
        """A value of None goes back to the one in the settings file."""
        with self.database.write() as db:
            merged = {**profiles.get(db, profile_id).preferences, **changes}
            profiles.set_preferences(
                db, profile_id, {name: one for name, one in merged.items() if one is not None}
            )
