"""Who is practising."""

from dataclasses import dataclass

from coach.core.errors import NotFoundError
from coach.core.records import NOBODY, Details, Profile
from coach.store import profiles
from coach.store.database import Connection, Database


@dataclass(frozen=True)
class People:
    database: Database
    chosen_name: str  # empty for the first profile

    def every(self) -> list[Profile]:
        with self.database.read() as db:
            return profiles.every(db)

    def get(self, profile_id: int) -> Profile:
        with self.database.read() as db:
            return profiles.get(db, profile_id)

    def _chosen(self, db: Connection) -> Profile | None:
        if self.chosen_name:
            return profiles.named(db, self.chosen_name)
        return next(iter(profiles.every(db)), None)

    def known(self) -> Profile | None:
        with self.database.read() as db:
            return self._chosen(db)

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
        with self.database.write() as db:
            return profiles.save(db, details, profile_id and profiles.get(db, profile_id).id)
