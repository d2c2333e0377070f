"""Beginning, resuming and finding sessions, of any mode."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coach.core.errors import NotFoundError, validated
from coach.core.records import Clock, Profile
from coach.core.turns import Turn
from coach.practice.marking import Marking
from coach.practice.mode import Mode, Request
from coach.practice.session import Session
from coach.store import profiles, sessions, turns
from coach.store.database import Database
from coach.store.people import People
from coach.store.recordings import Recordings


@dataclass(frozen=True)
class Engine:
    modes: Mapping[str, Mode[Any, Any]]
    database: Database
    people: People
    marking: Marking
    clock: Clock
    recordings_home: Path
    keep_recordings: bool

    def mode(self, name: str) -> Mode[Any, Any]:
        if name not in self.modes:
            raise NotFoundError(
                f"There is no mode “{name}”. Choose one of: {', '.join(self.modes)}."
            )
        return self.modes[name]

    def request(self, fields: Mapping[str, Any]) -> Request:
        request: Request = validated(self.mode(fields["mode"]).request_type, fields)
        return request

    def open(self, request: Request) -> Session:
        """Resumes the session that was asked for, or plans a new one."""
        profile, mode = self.people.learner(), self.mode(request.mode)
        with self.database.read() as db:
            record = resumable = mode.resumable(db, profile, request)
        if record is None or request.new:
            plan = mode.plan(profile, request)
            with self.database.write() as db:
                record = mode.resumable(db, profile, request)
                if record and record == resumable:  # the learner asked to start over
                    sessions.finish(db, record.id, self.clock().date(), None, {})
                if record is None or record == resumable:  # else another window has just begun it
                    record = sessions.add(
                        db,
                        profile.id,
                        request.mode,
                        plan.title,
                        plan.model_dump_json(),
                        self.clock(),
                    )
        return self.session(record.id)

    def session(self, session_id: int) -> Session:
        with self.database.read() as db:
            record = sessions.get(db, session_id)
            profile = profiles.get(db, record.profile_id)
        keeps = self.keep_recordings or profile.keep_recordings
        shelf = Recordings(self.recordings_home, profile.id) if keeps else None
        mode = self.mode(record.mode)
        return Session(record, profile, mode, self.database, self.marking, self.clock, shelf)

    def session_of(self, turn_id: int) -> Session:
        with self.database.read() as db:
            session_id = turns.get(db, turn_id).session_id
        return self.session(session_id)

    def unfinished(self, profile: Profile | None) -> dict[str, int]:
        """Each mode's latest unfinished session."""
        with self.database.read() as db:
            found = {
                name: sessions.unfinished(db, profile.id if profile else 0, name)
                for name in self.modes
            }
        return {name: records[0].id for name, records in found.items() if records}

    def regrade(self, profile: Profile | None) -> Iterator[Turn]:
        """Asks again about each answer that has no final grade, and gives it as it then is."""
        with self.database.read() as db:
            owed = [
                one
                for one in turns.of_profile(db, profile.id if profile else 0)
                if one.wants_regrade
            ]
        for turn in owed:
            yield self.session(turn.session_id).settled(turn)
