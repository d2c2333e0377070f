"""Beginning, resuming and finding sessions, of any mode."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from coach.core.day import day_of, day_of_next
from coach.core.errors import NotFoundError, NothingDueError, UnfinishedError, validated
from coach.core.notes import PartBegun, PartEnded, PartReplaced, Replacement
from coach.core.records import NOBODY, Clock, Profile
from coach.core.steps import AnyStep, DayPart, End, Part, Summary
from coach.core.turns import Turn
from coach.practice.marking import Marking
from coach.practice.mode import Mode, Request
from coach.practice.session import Session
from coach.store import sessions, turns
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
    forget_clips: Callable[[], None]

    def mode(self, name: str) -> Mode[Any, Any]:
        if name not in self.modes:
            raise NotFoundError(
                f"There is no mode “{name}”. Choose one of: {', '.join(self.modes)}."
            )
        return self.modes[name]

    def request(self, fields: Mapping[str, Any]) -> Request:
        request: Request = validated(self.mode(fields["mode"]).request_type, fields)
        return request

    def mode_taking(self, option: str) -> str:
        return next(
            name for name, mode in self.modes.items() if option in mode.request_type.model_fields
        )

    def open(self, request: Request, may_replace: bool = True, day: date | None = None) -> Session:
        """Resumes the session that was asked for, or plans a new one. A part has its `day` given."""
        profile, mode = self.people.learner(), self.mode(request.mode)
        with self.database.read() as db:
            record = resumable = mode.resumable(db, profile, request)
            has_work = record and not record.finished_day and turns.of_session(db, record.id)
        if record and has_work and request.new and not may_replace:
            raise UnfinishedError(
                f"You have not finished “{record.title}”. A new start will end it."
            )
        if record is None or request.new:
            plan = mode.plan(profile, request)
            with self.database.write() as db:
                for old in filter(
                    mode.has_lapsed, sessions.unfinished(db, profile.id, request.mode)
                ):
                    sessions.close(db, old.id, old.day)
                record = mode.resumable(db, profile, request)
                if record and record == resumable:  # the learner asked to start over
                    sessions.close(db, record.id, day_of(self.clock()))
                if record is None or record == resumable:  # else another window has just begun it
                    record = sessions.add(
                        db,
                        profile.id,
                        request.mode,
                        plan.title,
                        plan.model_dump_json(),
                        self.clock(),
                        day or day_of(self.clock()),
                    )
        return self.session(record.id)

    def session(self, session_id: int) -> Session:
        with self.database.read() as db:
            record = sessions.get(db, session_id)
        profile, mode = self.people.get(record.profile_id), self.mode(record.mode)
        keeps = self.keep_recordings or profile.keep_recordings
        shelf = Recordings(self.recordings_home, profile.id)
        parts = (self.database, self.marking, self.clock, shelf, keeps)
        return Session(record, profile, mode, *parts, self._pass_on, self.forget_clips)

    def preview(self, request: Request) -> Sequence[str | dict[str, Any]]:
        """It starts nothing."""
        mode = self.mode(request.mode)
        return mode.preview(mode.plan(self.people.known() or NOBODY, request))

    def day_parts(self, profile: Profile, minutes: int) -> list[DayPart]:
        parts = (mode.for_today(profile, minutes) for mode in self.modes.values())
        return sorted(filter(None, parts), key=lambda part: part.order)

    def _leading_to(self, session_id: int) -> list[Turn]:
        with self.database.read() as db:
            return turns.leading_to(db, session_id)

    def _pass_on(self, part: Session) -> None:
        """A part's result goes to the session that it belongs to, as soon as there is one."""
        for begun in self._leading_to(part.id):
            self._take_in(self.session(begun.session_id), begun, part.id)

    def _take_in(self, whole: Session, begun: Turn, part_id: int) -> None:
        try:
            if not isinstance(last := self.session(part_id).step(), End):
                return
            result = last.summary
        except NotFoundError:
            result = Summary(headline="It was deleted.")
        if ended := next((one for one in whole.attempts() if one.id > begun.id), None):
            if ended.note(PartEnded):
                whole.annotate(ended.id, PartEnded(value=result))
        elif result.instead:
            replacement = Replacement(of_session=part_id, offer=result.instead)
            whole.annotate(begun.id, PartReplaced(value=replacement))
        elif not whole.mode.has_lapsed(whole.record):
            whole.act(whole.step().key, "seen", note=PartEnded(value=result))

    def catch_up(self, session: Session) -> AnyStep:
        """Its open step, also where Sayso stopped between a part's end and passing that on."""
        if isinstance(step := session.step(), Part) and step.session is not None:
            self._take_in(session, session.attempts()[-1], step.session)
            return session.step()
        return step

    def enter_part(self, session: Session) -> Session:
        """The session of its open part, begun if need be; or itself, if there is none to go to."""
        if not isinstance(step := self.catch_up(session), Part):
            return session
        if step.session is not None:
            return self.session(step.session)
        record, last = session.record, next(reversed(session.attempts()), None)
        day = day_of_next(self.clock(), last.created_at if last else record.started_at, record.day)
        try:
            inner = self.open(self.request(step.part.offer.request), day=day)
        except NothingDueError:
            session.act(step.key, "skipped")
            return self.enter_part(session)
        if last and last.note(PartReplaced):
            session.annotate(last.id, PartBegun(value=inner.id))
        else:
            session.act(step.key, "seen", note=PartBegun(value=inner.id))
        return inner

    def owner_of(self, session: Session) -> int | None:
        """The day's practice that this session is a part of, until that day is over."""
        wholes = (self.session(begun.session_id) for begun in self._leading_to(session.id))
        return next((one.id for one in wholes if not one.mode.has_lapsed(one.record)), None)

    def turn(self, turn_id: int) -> Turn:
        with self.database.read() as db:
            turn = turns.get(db, turn_id)
        self.people.get(turn.profile_id)
        return turn

    def session_of(self, turn_id: int) -> Session:
        return self.session(self.turn(turn_id).session_id)

    def unfinished(self, profile: Profile | None) -> dict[str, int]:
        """Each mode's latest unfinished session."""
        with self.database.read() as db:
            found = {
                name: sessions.unfinished(db, profile.id if profile else 0, name)
                for name in self.modes
            }
        return {
            name: records[0].id
            for name, records in found.items()
            if records and not self.modes[name].has_lapsed(records[0])
        }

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
