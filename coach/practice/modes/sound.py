"""Work on the plan's sound: by ear, then in words, in sentences, and in one's own words."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field

from coach.core.day import day_of
from coach.core.errors import NothingDueError
from coach.core.facts import counted
from coach.core.menus import Tile
from coach.core.notes import Correction, Counted, Judged
from coach.core.records import NOBODY, Clock, Profile
from coach.core.steps import (
    SKIP_OR_END,
    AnyStep,
    Choose,
    DayPart,
    End,
    Line,
    Present,
    Repeat,
    Respond,
    Step,
    Summary,
)
from coach.core.turns import History, Reply, Turn
from coach.practice.drill import (
    DRILLED_WORD,
    Drill,
    choose_sound,
    confusion_of,
    drill_steps,
    judged_choice,
    plan_drill,
)
from coach.practice.mode import Assessment, Mode, Plan, Request, first_open, was_ended
from coach.progress.plan import STAGES, Stage, Target, label_of, learning_plan
from coach.store import sessions, tallies
from coach.store.database import Database
from coach.writing.checker import Checker
from content.practice import PATTERN_GUIDES, load_exercises
from content.sounds import load_sounds
from scoring.progress.needs import PATTERNS, Tries
from scoring.result import Contrast


class SoundRequest(Request, frozen=True):
    mode: Literal["sound"] = "sound"
    name: str | None = Field(
        default=None,
        description="Such as th, endings, clusters or stress; your plan's if not given.",
    )
    short: bool = Field(default=False, description="One stage, in place of two.")


class SoundPlan(Plan, frozen=True):
    name: str
    how: str
    drill: Drill | None  # for its pairs by ear
    words: list[str]
    sentences: list[str]
    question: str | None
    contrasts: list[Contrast] = Field(default=[])  # for its words


class Say(Repeat, frozen=True):
    name: str
    level: Stage


class Tell(Respond, frozen=True):
    name: str
    level: Stage = "speech"


class Hear(Choose, frozen=True):
    name: str
    level: Stage = "ear"


@dataclass
class SoundPractice(Mode[SoundRequest, SoundPlan]):
    """Work on the sound that you need most."""

    database: Database
    checker: Checker
    clock: Clock

    request_type, plan_type = SoundRequest, SoundPlan
    icon = "M4 10v4M8 7v10M12 4v16M16 8v8M20 11v2"

    def _target(self, profile: Profile, name: str | None = None) -> Target | None:
        """The first three take turns, the first of them on every other day."""
        with self.database.read() as db:
            targets = learning_plan(db, profile).targets
            done = len(
                [
                    one
                    for one in sessions.recent(db, profile.id, self.name(), 400)
                    if one.finished_day
                ]
            )
        if name or not targets:
            return next((one for one in targets if one.name == name), None)
        return targets[(0, 1, 0, 2)[done % 4] % len(targets)]

    def tile(self, profile: Profile | None) -> Tile:
        target = self._target(profile or NOBODY)
        text = f"Practise {target.label}." if target else ""
        return Tile(
            title="My sound", text=text, start=SoundRequest().offer("Start"), is_hidden=not target
        )

    def for_today(self, profile: Profile, minutes: int) -> DayPart | None:
        with self.database.read() as db:
            is_new = tallies.latest_day(db, profile.id, "sound") is None  # a placement may find one
        if not ((target := self._target(profile)) or is_new):
            return None
        label = f"Your sound: {target.label}" if target else "Your sound"
        return DayPart(
            order=30, name="Your sound", offer=SoundRequest(short=minutes < 10).offer(label)
        )

    def plan(self, profile: Profile, request: SoundRequest) -> SoundPlan:
        target = self._target(profile, name := _name(request))
        if not (name := name or (target.name if target else None)):
            raise NothingDueError(
                "Your plan has no sound to work on now. The placement can find some."
            )
        is_pattern, today = name in PATTERNS, day_of(self.clock())
        first = STAGES.index(target.stage) if target else int(is_pattern)
        stages, chance = (
            STAGES[first:][: 1 if request.short else 2],
            random.Random(today.toordinal()),
        )
        exercises = load_exercises()[name]
        with self.database.read() as db:
            drill = plan_drill(db, profile, load_sounds()[name], today) if "ear" in stages else None
            usual = None if is_pattern else confusion_of(db, profile, load_sounds()[name], today)
        return SoundPlan(
            title=f"Your sound: {label_of(name)}",
            name=name,
            how=PATTERN_GUIDES[name][1] if is_pattern else load_sounds()[name].mouth,
            drill=drill,
            words=chance.sample(exercises.words, 4 * ("word" in stages)),
            sentences=chance.sample(exercises.sentences, 3 * ("sentence" in stages)),
            question=chance.choice(exercises.questions) if "speech" in stages else None,
            contrasts=[Contrast(word=DRILLED_WORD, phone=name, said=usual.said or "")]
            if usual
            else [],
        )

    def answers_request(self, plan: SoundPlan, request: SoundRequest) -> bool:
        return _name(request) in (None, plan.name)

    def next_step(self, plan: SoundPlan, history: History) -> AnyStep:
        step = None if was_ended(history) else first_open(_steps(plan), history)
        return step or End(key="summary", title=plan.title, summary=_summary(plan, history))

    def judge(self, step: Step, reply: Reply, earlier: Turn | None) -> Reply:
        if isinstance(step, Hear):
            reply = reply.noted(Judged(value=judged_choice(step, reply.text)))
        if not isinstance(step, Hear | Say | Tell):
            return reply
        return reply.noted(Counted(value=[("stage", f"{step.name}:{step.level}")]))

    def assess(self, plan: SoundPlan, earlier: History, step: Step, turn: Turn) -> Assessment:
        is_owed = isinstance(step, Tell) and turn.kind == "answer" and not turn.note(Correction)
        if is_owed and (checked := self.checker.quick_check(turn.text)):
            yield Correction(value=checked)


def _name(request: SoundRequest) -> str | None:
    if not request.name:
        return None
    return (
        request.name.lower()
        if request.name.lower() in PATTERNS
        else choose_sound(request.name).phone
    )


def _steps(plan: SoundPlan) -> Iterator[AnyStep]:
    common: dict[str, Any] = {"title": plan.title, "name": plan.name, "actions": SKIP_OR_END}
    how = Line(label="How", text=plan.how)
    examples = Line(
        label="Listen", text=", ".join(load_exercises()[plan.name].words[:3]).capitalize() + "."
    )
    yield Present(key="how", title=plan.title, lines=[examples, how], actions=["seen", "finished"])
    for step in drill_steps(plan.drill) if plan.drill else ():
        if isinstance(step, Choose):
            yield Hear.model_validate(dict(step) | common)
    levels: dict[Stage, list[str]] = {"word": plan.words, "sentence": plan.sentences}
    for level, texts in levels.items():
        for number, text in enumerate(texts, 1):
            yield Say(
                key=f"{level}-{number}",
                position=f"{number} of {len(texts)}",
                instruction="Listen, then say the word."
                if level == "word"
                else "Listen, then say the sentence.",
                lines=[how],
                # A word is marked best with a little speech before it.
                text=f"I said {text}." if level == "word" else text,
                level=level,
                contrasts=plan.contrasts if level == "word" else [],
                **common,
            )
    if plan.question:
        words = ", ".join(load_exercises()[plan.name].words[:5])
        yield Tell(
            key="speech",
            instruction=f"Say two or three sentences. You can use words like: {words}.",
            lines=[Line(label="Question", text=plan.question)],
            **common,
        )


def _summary(plan: SoundPlan, history: History) -> Summary:
    counts = [Tries(one.times, one.total) for turn in history.values() for one in counted(turn)]
    if was_ended(history) and not any(turn.spoken_marks for turn in history.values()):
        return Summary(headline="You ended before you spoke, so there is no score.")
    if not counts:
        return Summary(headline="I did not hear this sound, so there is no score.")
    total = Tries(*map(sum, zip(*counts, strict=True)))
    right = max(0, round(total.times - total.failures))
    return Summary(
        headline=f"It was right {right} times out of {total.times:.0f}.", score=total.percent_right
    )
