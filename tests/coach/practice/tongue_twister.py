"""A whole mode in one file. docs/development.md points here."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from coach.core.library import Library
from coach.core.menus import Choice, Picker, Tile
from coach.core.steps import End, Repeat, Summary
from coach.practice.mode import Mode, Plan, Request, first_open


class TwisterRequest(Request, frozen=True):
    mode: Literal["twister"] = "twister"
    times: int = Field(default=1, ge=1, le=9, description="How often to say it.")


class TwisterPlan(Plan, frozen=True):
    times: int


@dataclass
class Twister(Mode[TwisterRequest, TwisterPlan]):
    """Say an idiom again and again."""

    library: Library

    request_type, plan_type = TwisterRequest, TwisterPlan
    icon, list_flag = "M4 12h16", "--list"

    def tile(self, profile):
        return Tile(text="Say it fast.")

    def picker(self, profile):
        start = TwisterRequest(times=2).offer("Go")
        choice = Choice(name="2", title="Twice", detail="A short one.", start=start)
        return Picker(title="Twister", choices=[choice])

    def plan(self, profile, request):
        return TwisterPlan(title=self.library.idioms()[0].idiom, times=request.times)

    def next_step(self, plan, history):
        steps = (Repeat(key=str(at), title="Twist", text=plan.title) for at in range(plan.times))
        summary = Summary(headline=f"You said it {plan.times} times.")
        return first_open(steps, history) or End(key="end", title="Done", summary=summary)
