"""A weekly check of the plan's sounds, on sentences that were never practised."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from coach.core.day import day_of
from coach.core.errors import NothingDueError
from coach.core.menus import Tile
from coach.core.records import NOBODY, Clock, Profile
from coach.core.steps import AnyStep, DayPart, End, Repeat, Step, Summary
from coach.core.turns import History, Reply, Turn
from coach.practice.mode import Mode, Plan, Request, first_open, was_ended
from coach.practice.placement_lines import checked_lines, counted
from coach.progress.plan import changes, check_days, learning_plan
from coach.store import sessions, tallies
from coach.store.database import Database
from content.practice import load_exercises
from scoring.progress.needs import Tries, is_a_need
from scoring.progress.totals import mean_of

_LINES_EACH, _MOST_SOUNDS = 4, 4


class WeeklyRequest(Request, frozen=True):
    mode: Literal["weekly"] = "weekly"


class WeeklyPlan(Plan, frozen=True):
    names: list[str]
    lines: list[str]


class Checked(Repeat, frozen=True):
    names: list[str]


class WeeklySummary(Summary, frozen=True):
    names: list[str]


@dataclass
class Weekly(Mode[WeeklyRequest, WeeklyPlan]):
    """See whether your sounds have got better."""

    database: Database
    clock: Clock

    request_type, plan_type = WeeklyRequest, WeeklyPlan
    icon = "M4 19h16M6 15l4-4 3 3 5-7"

    def _names(self, profile: Profile) -> list[str]:
        """The plan's first sounds, and those that have left it since they were last checked."""
        with self.database.read() as db:
            planned = [one.name for one in learning_plan(db, profile).targets]
            failed = [
                name
                for name, days in check_days(db, profile.id).items()
                if is_a_need(Tries(days[-1].count, days[-1].total))
            ]
        return [*planned[:3], *(name for name in failed if name not in planned)][:_MOST_SOUNDS]

    def _is_due(self, profile: Profile) -> bool:
        with self.database.read() as db:
            latest = tallies.latest_day(db, profile.id, "check")
        return (not latest or (day_of(self.clock()) - latest).days >= 7) and bool(
            self._names(profile)
        )

    def tile(self, profile: Profile | None) -> Tile:
        start, is_due = WeeklyRequest().offer("Start"), self._is_due(profile or NOBODY)
        return Tile(
            title="Weekly check",
            text="Have your sounds got better?",
            start=start,
            is_hidden=not is_due,
        )

    def for_today(self, profile: Profile, minutes: int) -> DayPart | None:
        offer = WeeklyRequest().offer("Weekly check")
        return DayPart(order=10, name=offer.label, offer=offer) if self._is_due(profile) else None

    def plan(self, profile: Profile, request: WeeklyRequest) -> WeeklyPlan:
        if not (names := self._names(profile)):
            raise NothingDueError("Your plan has no sound to check. The placement can find some.")
        with self.database.read() as db:
            earlier = sessions.recent(db, profile.id, self.name(), 12)
        # Those never read come first, and then those read longest ago.
        read = {
            line: at
            for at, one in enumerate(earlier[::-1])
            for line in WeeklyPlan.model_validate_json(one.plan).lines
        }
        chosen = [
            sorted(load_exercises()[name].checks, key=lambda line: read.get(line, -1))[:_LINES_EACH]
            for name in names
        ]
        return WeeklyPlan(
            title="Weekly check",
            names=names,
            lines=[line for lines in zip(*chosen, strict=True) for line in lines],
        )

    def next_step(self, plan: WeeklyPlan, history: History) -> AnyStep:
        steps = (
            Checked(**dict(one), names=plan.names) for one in checked_lines(plan.title, plan.lines)
        )
        if step := None if was_ended(history) else first_open(steps, history):
            return step
        scores = [marks.headline for turn in history.values() if (marks := turn.fair_marks)]
        summary: Summary = WeeklySummary(
            headline="Your sounds, then and now.", score=mean_of(scores), names=plan.names
        )
        if 2 * len(scores) < len(plan.lines):
            summary = Summary(headline="You read too little for me to compare.")
        return End(key="summary", title=plan.title, summary=summary)

    def judge(self, step: Step, reply: Reply, earlier: Turn | None) -> Reply:
        return counted(reply, step.names) if isinstance(step, Checked) else reply

    def closing(self, profile: Profile, summary: Summary) -> Summary:
        if not isinstance(summary, WeeklySummary):
            return summary
        with self.database.read() as db:
            advice = [one.in_words() for one in changes(db, profile.id, summary.names)]
        return summary.model_copy(update={"advice": advice})
