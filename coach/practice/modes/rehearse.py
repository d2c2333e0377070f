"""Give a whole presentation, and get a report on it."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from coach.core.day import day_of
from coach.core.limits import TARGET_CHARACTERS, checked_text, plain_text, require_english
from coach.core.menus import Picker, Tile
from coach.core.notes import Corrections, Filled, Reported
from coach.core.records import Clock, Profile
from coach.core.settings import Settings
from coach.core.steps import AnyStep, Deliver, End, Line, Step, Summary
from coach.core.turns import History, Reply, Turn
from coach.practice.mode import Assessment, Document, Flag, Mode, Plan, Request
from coach.store import sessions, turns
from coach.store.database import Database
from coach.tips.sound_names import sound_name
from coach.writing.checker import Checker
from coach.writing.verdict import as_heard
from scoring.delivery.rehearsal import clock_time, report
from scoring.text.lines import unwrapped
from scoring.text.sentences import split_sentences

NOT_KEPT = "Your recording is not kept, so you can hear it only until you leave the report."


class RehearseRequest(Request, frozen=True):
    mode: Literal["rehearse"] = "rehearse"
    script: Annotated[str | None, Document, Flag(("--script", "--text"))] = Field(
        default=None, description="What you plan to say. Without it, speak freely."
    )
    minutes: float | None = Field(default=None, ge=0.1, le=5.5, description="The time to aim for.")


class RehearsePlan(Plan, frozen=True):
    script: list[str]
    target_seconds: int | None
    first: dict[str, float]  # the figures of an earlier session's run of the same talk


class Run(Deliver, frozen=True):
    first: dict[str, float]


@dataclass
class Rehearse(Mode[RehearseRequest, RehearsePlan]):
    """Practise a presentation, freely or from a script."""

    database: Database
    checker: Checker
    settings: Settings
    clock: Clock

    request_type, plan_type = RehearseRequest, RehearsePlan
    icon = "M3 4h18M5 4v11h14V4M12 15v3M8 21l4-3 4 3"

    def tile(self, profile: Profile | None) -> Tile:
        return Tile(text="Practise a presentation.")

    def picker(self, profile: Profile) -> Picker:
        timed = [
            RehearseRequest(minutes=count).offer(f"Aim for {count}:00") for count in (1, 2, 3, 5)
        ]
        return Picker(
            title="Rehearse",
            intro="Speak for up to 6 minutes. Give your script, or leave the box empty and speak freely.",
            notice=None if self.settings.keep_recordings or profile.keep_recordings else NOT_KEPT,
            starts=[RehearseRequest().offer("Start"), *timed],
            text_field="script",
        )

    def plan(self, profile: Profile, request: RehearseRequest) -> RehearsePlan:
        script = _paragraphs(request.script)
        title = (
            textwrap.shorten(script[0], 50, placeholder="…") if script else "A free presentation"
        )
        with self.database.read() as db:
            # With no script, only today's runs are likely to be of the same talk.
            same = [
                one.id
                for one in sessions.recent(db, profile.id, self.name(), 50)
                if one.figures
                and RehearsePlan.model_validate_json(one.plan).script == script
                and (script or one.finished_day == day_of(self.clock()))
            ]
            runs = turns.of_session(db, same[-1]) if same else []
        reports = (found.figures for run in runs if (found := run.note(Reported)))
        return RehearsePlan(
            title=title,
            script=script,
            target_seconds=_seconds(request),
            first=next(reports, {}),
        )

    def answers_request(self, plan: RehearsePlan, request: RehearseRequest) -> bool:
        return (plan.script, plan.target_seconds) == (
            _paragraphs(request.script),
            _seconds(request),
        )

    def next_step(self, plan: RehearsePlan, history: History) -> AnyStep:
        if "run" in history:
            return End(key="summary", title="Done", summary=_summary(plan, history["run"]))
        aim = f" Aim for {clock_time(plan.target_seconds)}." if plan.target_seconds else ""
        return Run(
            key="run",
            title=plan.title,
            instruction=f"Give your talk, and stop the recording when you have finished.{aim}",
            lines=[Line(text=paragraph) for paragraph in plan.script],
            target_seconds=plan.target_seconds,
            first=plan.first,
            actions=["finished"],
        )

    def judge(self, step: Step, reply: Reply, earlier: Turn | None) -> Reply:
        if not (isinstance(step, Run) and reply.score and reply.delivery):
            return reply
        before = earlier.note(Reported) if earlier else None
        first = (before.first or before.figures) if before else step.first
        script, filled = [line.text for line in step.lines], len(reply.note(Filled) or [])
        return reply.noted(
            Reported(
                value=report(
                    reply.score, reply.delivery, filled, script, step.target_seconds, first
                )
            )
        )

    def assess(self, plan: RehearsePlan, earlier: History, step: Step, turn: Turn) -> Assessment:
        if turn.score and self.checker.built_in.corrector and not turn.has_final(Corrections):
            found = filter(None, map(self.checker.quick_check, split_sentences(turn.text)))
            checks = [as_heard(one, turn.score) for one in found]
            yield Corrections(value=[one for one in checks if one.slips])


def _seconds(request: RehearseRequest) -> int | None:
    return round(60 * request.minutes) if request.minutes else None


def _paragraphs(script: str | None) -> list[str]:
    if not (script and script.strip()):
        return []
    require_english(checked_text(script, TARGET_CHARACTERS))
    return list(map(plain_text, unwrapped(script)))


def _summary(plan: RehearsePlan, run: Turn) -> Summary:
    if not (run.score and (found := run.note(Reported))):
        return Summary(headline="You gave no talk, so there is no report.")
    advice = list(found.remarks)
    words = [f"“{run.score.words[at].word}”" for at in run.still_wrong(found.words)]
    advice += [f"Practise {', '.join(words[:5])}."] * bool(words)
    advice += [f"Watch the {sound_name(phone)}." for phone in found.sounds]
    again: dict[str, Any] = {
        "script": "\n\n".join(plan.script) or None,
        "minutes": plan.target_seconds and plan.target_seconds / 60,
    }
    return Summary(
        headline="You gave your talk.",
        score=run.score.headline if run.fair_marks else None,
        figures=found.figures,
        advice=advice,
        offers=[RehearseRequest(**again).offer("Rehearse it again", "a")],
    )
