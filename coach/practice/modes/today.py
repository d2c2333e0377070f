"""The day's practice: one part from each mode that offers one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from coach.core.errors import NothingDueError
from coach.core.menus import Tile
from coach.core.notes import PartBegun, PartEnded
from coach.core.records import NOBODY, Clock, Profile, SessionRecord
from coach.core.settings import Settings, checked_values
from coach.core.steps import AnyStep, DayPart, End, Line, Part, Summary
from coach.core.turns import History
from coach.practice.mode import Mode, Plan, Request, was_ended
from coach.progress.streak import settle_day
from coach.store import sessions, turns
from coach.store.database import Connection, Database
from scoring.progress.totals import known, mean_of


class TodayRequest(Request, frozen=True):
    mode: Literal["today"] = "today"
    minutes: int | None = Field(default=None, description="5, 10 or 20; your usual if not given.")


class TodayPlan(Plan, frozen=True):
    parts: list[DayPart]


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
        if record and record.finished_day:
            start = TodayRequest(new=True).offer("Practise more")
            return Tile(feature="✓ Done for today", text="See you tomorrow!", start=start)
        parts = (
            TodayPlan.model_validate_json(record.plan).parts
            if record
            else self.day_parts(profile, minutes)
        )
        left = " · ".join(
            one.offer.label for at, one in enumerate(parts) if not _outcome(history, at)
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
        return TodayPlan(title="Today", parts=parts)

    def has_lapsed(self, record: SessionRecord) -> bool:
        """A day that runs past midnight may still be finished."""
        now = self.clock()
        return (
            record.started_at.date() < now.date()
            and (now - record.started_at).total_seconds() > 3 * 3600
        )

    def resumable(
        self, db: Connection, profile: Profile, request: TodayRequest
    ) -> SessionRecord | None:
        if (unfinished := super().resumable(db, profile, request)) or request.new:
            return unfinished
        done = sessions.finished_on(db, profile.id, self.name(), self.clock().date())
        return next((one for one in done if one.score is not None), None)

    def next_step(self, plan: TodayPlan, history: History) -> AnyStep:
        at = next((at for at in range(len(plan.parts)) if not _outcome(history, at)), None)
        if at is None or was_ended(history):
            return End(key="summary", title="Today", summary=_summary(plan, history))
        begun = history.get(f"begin-{at}")
        return Part(
            key=f"end-{at}" if begun else f"begin-{at}",
            title="Today",
            position=f"{at + 1} of {len(plan.parts)}",
            part=plan.parts[at],
            session=begun.note(PartBegun) if begun else None,
            lines=[
                Line(
                    text=one.offer.label,
                    label="Now" if n == at else _outcome(history, n) or "Later",
                )
                for n, one in enumerate(plan.parts)
            ],
            actions=["seen", "skipped", "finished"],
        )

    def on_summary(
        self, db: Connection, plan: TodayPlan, before: SessionRecord, summary: Summary
    ) -> None:
        settle_day(db, before.profile_id, before.finished_day or self.clock().date(), self.clock())


def _outcome(history: History, at: int) -> str:
    """Empty for a part that is still open."""
    begin, end = history.get(f"begin-{at}"), history.get(f"end-{at}")
    if end:
        return "Done" if end.note(PartEnded) else "Skipped"
    return "Skipped" if begin and not begin.note(PartBegun) else ""


def _summary(plan: TodayPlan, history: History) -> Summary:
    results = {
        part.offer.label.partition(":")[0]: result
        for at, part in enumerate(plan.parts)
        if (turn := history.get(f"end-{at}")) and (result := turn.note(PartEnded))
    }
    figures = known(
        {name: one.score and 100 * one.score / one.out_of for name, one in results.items()}
    )
    if not figures:
        return Summary(headline="You finished no part, so today has no score yet.")
    return Summary(
        headline="That is your practice for today. Well done!",
        score=mean_of(figures.values()),
        figures=figures,
        advice=[
            f"{name}: {' '.join([one.headline, *one.advice[:1]])}" for name, one in results.items()
        ],
        earns_day=True,
    )
