"""The API's views of steps and turns: flat JSON, where the engine has a small type for each kind."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

from coach.core import steps as core_steps
from coach.core import turns as core_turns
from coach.core.feedback import Check, Comparison, Grade, Outcome
from coach.core.notes import BankQuestion, TalkProgress
from coach.core.steps import Action, AnyStep, Choose, Converse, Help, Line, Meaning, Repeat, Wait
from content.questions import Question
from scoring.delivery.pace import Delivery
from scoring.delivery.rehearsal import Rehearsal
from scoring.delivery.tunes import WordTune
from scoring.result import Score, Tip


class Summary(core_steps.Summary, frozen=True):
    idiom: str | None = None  # a finished lesson's


class Step(BaseModel):
    """present: lines to hear. repeat: say `target`. respond: say or write freely. choose: pick
    the option that `target` says, if it has one. wait: the tutor owes notes on the step `target`. summary: the end.
    deliver: give a speech. part: go to another session, with `POST /api/sessions/{id}/part`.
    """

    key: str
    kind: Literal["present", "repeat", "respond", "choose", "wait", "summary", "deliver", "part"]
    title: str
    stage: int = 0
    position: str = ""
    instruction: str = ""
    lines: list[Line] = []
    goals: list[str] = []
    target: str = ""
    within: str = ""
    previous: float | None = None
    options: list[str] = []
    written: bool = False
    hands_free: bool = False
    is_scripted: bool = False
    is_slow: bool = False
    helps: dict[Help, str] = {}
    vocabulary: list[str] = []
    actions: list[Action] = ["skipped"]
    can_retry: bool = False
    summary: Summary | None = None
    target_seconds: int | None = None
    session: int | None = None  # a part's, once it has been begun

    @classmethod
    def of(cls, step: AnyStep) -> "Step":
        flat = step.model_dump(serialize_as_any=True) | {"can_retry": step.can_retry}
        if isinstance(step, Repeat) and step.previous:
            flat["previous"] = step.previous.headline
        match step:
            case Repeat(text=target) | Choose(played=target) | Wait(owed=target):
                flat["target"] = target
            case Converse():
                flat["hands_free"] = True
                flat["goals"] = ["✓ " * (at in step.met) + one for at, one in enumerate(step.goals)]
        return cls.model_validate(flat)


class Notes(BaseModel, extra="allow"):
    """By tag. A mode may add others."""

    tips: list[Tip] | None = None
    check: Check | None = None
    natural: str | None = None
    reply: str | None = None
    help: Help | None = None
    explained: list[Meaning] | None = None
    meanings: list[Meaning] | None = None
    asked: BankQuestion | None = None
    claimed: list[int] | None = None
    progress: TalkProgress | None = None
    idioms_used: list[str] | None = None
    grade: Grade | None = None
    outcome: Outcome | None = None
    next_question: Question | None = None
    reworded: str | None = None
    objected: list[int] | None = None
    comparison: Comparison | None = None
    fixed: list[int] | None = None
    disputed: list[int] | None = None
    pronunciation: Score | None = None
    tunes: list[WordTune] | None = None
    rehearsal: Rehearsal | None = None
    checks: list[Check] | None = None


class Turn(BaseModel):
    kind: Literal["reading", "answer"] | Action
    text: str = ""
    score: Score | None = None
    delivery: Delivery | None = None
    notes: Notes = Notes()
    recording: str | None = None
    id: int
    session_id: int
    profile_id: int
    step: str
    attempt: int
    created_at: datetime
    day: date

    @classmethod
    def of(cls, turn: core_turns.Turn) -> "Turn":
        return cls.model_validate(dict(turn))
