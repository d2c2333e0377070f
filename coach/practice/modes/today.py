"""The day's practice: one part from each mode that offers one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from coach.core.day import day_of, is_over
from coach.core.errors import NothingDueError
from coach.core.menus import Tile
from coach.core.notes import PartBegun, PartEnded, PartReplaced
from coach.core.records import NOBODY, Clock, Profile, SessionRecord
from coach.core.settings import Settings, checked_values
from coach.core.steps import AnyStep, DayPart, End, Line, Part, Summary
from coach.core.turns import History
from coach.practice.mode import Mode, Plan, Request, was_ended
from coach.store import sessions, turns
from coach.store.connection import Connection
from coach.store.database import Database
from scoring.progress.totals import known, mean_of


class TodayRequest(Request, frozen=True):
    mode: Literal["today"] = "today"
    minutes: int | None = Field(default=None, description="5, 10 or 20; your usual if not given.")


class TodayPlan(Plan, frozen=True):
    parts: list[DayPart]
    is_extra: bool = False  # the day was already done


@dataclass
class Today(Mode[TodayRequest, TodayPlan]):
    """Your whole day's practice, in the minutes that you chose."""

    database: Database
    settings: Settings
    clock: Clock
    day_parts: Callable[[Profile, int], list[DayPart]]

    request_type, plan_type = TodayRequest, TodayPlan
    icon = "M4 6h16v14H4zM4 10h16M8 3v4M16 3v4"

    def tile(self, profile: Profile | None) -> Tile:
        profile, minutes = profile or NOBODY, self.settings.daily_minutes
        with self.database.read() as db:
            record = self.resumable(db, profile, TodayRequest())
            history = {one.step: one for one in turns.of_session(db, record.id)} if record else {}
            is_done = self._done(db, profile)
        if is_done:
            is_open = record and not record.finished_day
            start = TodayRequest(new=not is_open).offer("Practise more")
            return Tile(feature="✓ Done for today", text="See you tomorrow!", start=start)
        parts = (
            TodayPlan.model_validate_json(record.plan).parts
            if record
            else self.day_parts(profile, minutes)
        )
        left = " · ".join(
            one.offer.label
            for at, one in enumerate(_as_they_are(parts, history))
            if not _outcome(history, at)
        )
        if history:
            return Tile(
                feature="Today",
                text=f"Still to do: {left or 'see your result'}",
                start=TodayRequest().offer("Go on"),
            )
        return Tile(
            feature=f"Today: {minutes} minutes",
            text=left,
            start=TodayRequest().offer("Start today"),
        )

    def plan(self, profile: Profile, request: TodayRequest) -> TodayPlan:
        minutes = self.settings.daily_minutes if request.minutes is None else request.minutes
        checked_values({"daily_minutes": minutes})
        if not (parts := self.day_parts(profile, minutes)):
            raise NothingDueError("You have done everything for today. Come back tomorrow!")
        with self.database.read() as db:
            return TodayPlan(title="Today", parts=parts, is_extra=bool(self._done(db, profile)))

    def has_lapsed(self, record: SessionRecord) -> bool:
        return is_over(record.day, record.started_at, self.clock())

    def _done(self, db: Connection, profile: Profile) -> SessionRecord | None:
        done = sessions.finished_on(db, profile.id, self.name(), day_of(self.clock()))
        return next((one for one in done if one.earns_day), None)

    def resumable(
        self, db: Connection, profile: Profile, request: TodayRequest
    ) -> SessionRecord | None:
        if (unfinished := super().resumable(db, profile, request)) or request.new:
            return unfinished
        return self._done(db, profile)

    def next_step(self, plan: TodayPlan, history: History) -> AnyStep:
        at = next((at for at in range(len(plan.parts)) if not _outcome(history, at)), None)
        if at is None or was_ended(history):
            return End(key="summary", title="Today", summary=_summary(plan, history))
        begun, parts = history.get(f"begin-{at}"), _as_they_are(plan.parts, history)
        session, replaced = (
            (begun.note(PartBegun), begun.note(PartReplaced)) if begun else (None, None)
        )
        return Part(
            key=f"end-{at}" if begun else f"begin-{at}",
            title="Today",
            position=f"{at + 1} of {len(plan.parts)}",
            part=parts[at],
            session=None if replaced and replaced.of_session == session else session,
            lines=[
                Line(
                    text=one.offer.label,
                    label="Now" if n == at else _outcome(history, n) or "Later",
                )
                for n, one in enumerate(parts)
            ],
            actions=["seen", "skipped", "finished"],
        )


def _as_they_are(parts: list[DayPart], history: History) -> list[DayPart]:
    return [
        part.model_copy(update={"offer": replaced.offer})
        if (begun := history.get(f"begin-{at}")) and (replaced := begun.note(PartReplaced))
        else part
        for at, part in enumerate(parts)
    ]


def _outcome(history: History, at: int) -> str:
    """Empty for a part that is still open."""
    begin, end = history.get(f"begin-{at}"), history.get(f"end-{at}")
    if end and (result := end.note(PartEnded)):
        return "Done" if result.earns_day else "Not finished"
    return "Skipped" if end or (begin and begin.note(PartBegun) is None) else ""


def _summary(plan: TodayPlan, history: History) -> Summary:
    results = {
        part.name: result
        for at, part in enumerate(plan.parts)
        if (turn := history.get(f"end-{at}")) and (result := turn.note(PartEnded))
    }
    figures = known({name: one.percent for name, one in results.items() if one.earns_day})
    if not figures:
        return Summary(
            headline="You did nothing more. Today is still done!"
            if plan.is_extra
            else "You finished no part, so there is no score."
        )
    return Summary(
        headline="That is your practice for today. Well done!",
        score=mean_of(figures.values()),
        figures=figures,
        advice=[
            f"{name}: {' '.join([one.headline, *one.advice[:1]])}" for name, one in results.items()
        ],
    )
