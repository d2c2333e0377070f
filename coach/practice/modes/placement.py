"""The first reading, which finds the sounds that a learner needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from coach.core.menus import Tile
from coach.core.records import NOBODY, Profile
from coach.core.steps import AnyStep, DayPart, End, Step, Summary
from coach.core.turns import History, Reply, Turn
from coach.practice.mode import Mode, Plan, Request, first_open, was_ended
from coach.practice.placement_lines import checked_lines, counted
from coach.progress.plan import learning_plan
from coach.store import sessions
from coach.store.database import Database
from content.practice import load_placement
from scoring.progress.totals import mean_of

_ENOUGH_LINES = 10


class PlacementRequest(Request, frozen=True):
    mode: Literal["placement"] = "placement"


class PlacementPlan(Plan, frozen=True):
    lines: list[str]


@dataclass
class Placement(Mode[PlacementRequest, PlacementPlan]):
    """Read for about three minutes, and learn which sounds to work on."""

    database: Database

    request_type, plan_type = PlacementRequest, PlacementPlan
    icon = "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l5 5"
    has_preview = True

    def tile(self, profile: Profile | None) -> Tile:
        with self.database.read() as db:
            past = sessions.recent(db, (profile or NOBODY).id, self.name(), 5)
        is_open = bool(past) and not past[0].finished_day
        return Tile(
            title="Find my sounds",
            text="Go on where you stopped."
            if is_open
            else "Read for 3 minutes, and get your own plan.",
            start=PlacementRequest().offer("Start"),
            is_hidden=not is_open and any(one.score is not None for one in past),
        )

    def for_today(self, profile: Profile, minutes: int) -> DayPart | None:
        """On the very first day only."""
        with self.database.read() as db:
            if any(one.finished_day for one in sessions.recent(db, profile.id, None, 10)):
                return None
        offer = PlacementRequest().offer("Find your sounds: 3 minutes of reading")
        return DayPart(order=0, name="Find your sounds", offer=offer)

    def plan(self, profile: Profile, request: PlacementRequest) -> PlacementPlan:
        return PlacementPlan(title="Find your sounds", lines=list(load_placement()))

    def preview(self, plan: PlacementPlan) -> Sequence[str]:
        return plan.lines

    def next_step(self, plan: PlacementPlan, history: History) -> AnyStep:
        step = (
            None
            if was_ended(history)
            else first_open(checked_lines(plan.title, plan.lines), history)
        )
        scores = [marks.headline for turn in history.values() if (marks := turn.fair_marks)]
        summary = Summary(headline="You read too little for a plan. It will grow as you practise.")
        if len(scores) >= _ENOUGH_LINES:
            summary = Summary(headline="Thank you! Here is what I heard.", score=mean_of(scores))
        return step or End(key="summary", title="Your sounds", summary=summary)

    def judge(self, step: Step, reply: Reply, earlier: Turn | None) -> Reply:
        return counted(reply)

    def closing(self, profile: Profile, summary: Summary) -> Summary:
        if summary.score is None:
            return summary
        with self.database.read() as db:
            plan = learning_plan(db, profile)
        advice = [f"Already good: {', '.join(plan.good)}."] * bool(plan.good)
        if plan.targets:
            first = ", then ".join(one.label for one in plan.targets[:3])
            advice.append(f"Work on this first: {first}.")
        else:
            advice.append(
                "No sound went wrong again and again. If one does later, I will tell you."
            )
        return summary.model_copy(update={"advice": advice})
