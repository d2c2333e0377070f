"""The engine's vocabulary: the steps that a face draws, and the turns that answer them."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, Field

from coach.feedback import Check, Delivery, Grade, Outcome
from content.questions import Question
from scoring.result import Score, StoredEvidence, Strictness, Tip

CardKind = Literal["idiom", "word", "sentence", "point"]
Action = Literal["seen", "skipped", "known", "finished"]


class Card(BaseModel, frozen=True):
    """Something to remember. A word's prompt is its sentence; a point's is its question."""

    kind: CardKind
    key: str
    prompt: str
    answer: str


class Line(BaseModel, frozen=True):
    text: str
    label: str = ""


class Summary(BaseModel, frozen=True):
    headline: str
    score: float | None = None
    out_of: int = 100
    figures: dict[str, float] = {}
    advice: list[str] = []
    idiom: str | None = None  # a lesson's: it counts for the streak, and offers a talk


class Step(BaseModel, frozen=True):
    """present: lines to hear. repeat: say `target`. respond: say or write freely. choose: pick
    the option that `target` says. wait: the tutor owes notes on the step `key`. summary: the end.
    """

    key: str
    kind: Literal["present", "repeat", "respond", "choose", "wait", "summary"]
    title: str
    stage: int = 0  # into the session's stages
    position: str = ""  # such as "2 of 4"
    instruction: str = ""
    lines: list[Line] = []
    goals: list[str] = []
    target: str = ""
    within: str = ""  # the sentence that a lone word's model is cut from
    previous: float | None = None  # the combined score to beat
    options: list[str] = []
    written: bool = False  # answered by typing only
    hands_free: bool = False
    vocabulary: list[str] = []  # spellings for the recogniser
    actions: list[Action] = ["skipped"]
    can_retry: bool = False
    card: Card | None = Field(default=None, exclude=True)  # what this step teaches or reviews
    reviews: bool = Field(default=False, exclude=True)
    question: Question | None = Field(default=None, exclude=True)
    summary: Summary | None = None


class Notes(BaseModel, frozen=True):
    """What is said about a turn, mostly after it was saved."""

    tips: list[Tip] | None = None
    check: Check | None = None
    natural: str | None = None
    reply: str | None = None
    idioms_used: list[str] | None = None
    grade: Grade | None = None
    outcome: Outcome | None = None
    next_question: Question | None = None
    reworded: str | None = None
    change: float | None = None  # against the step's `previous`
    disputed: list[int] | None = None

    @property
    def wants_regrade(self) -> bool:
        ungraded = self.check is not None and self.check.status == "ungraded"
        return ungraded or (self.grade is not None and self.grade.status == "estimated")


class Provenance(BaseModel, frozen=True):
    """All that is needed to score a reading again without its recording."""

    evidence: StoredEvidence
    strictness: Strictness
    first_language: str | None
    scorer_version: int
    models: str


class Reply(BaseModel, frozen=True):
    kind: Literal["reading", "answer"] | Action
    text: str = ""  # a reading's target, or an answer's words
    score: Score | None = None
    provenance: Provenance | None = Field(default=None, exclude=True)
    delivery: Delivery | None = None
    notes: Notes = Notes()
    recording: str | None = None


class Turn(Reply, frozen=True):
    id: int
    session_id: int
    profile_id: int
    step: str
    attempt: int
    request_key: str | None = Field(default=None, exclude=True)
    created_at: datetime
    day: date


class Sentence(BaseModel, frozen=True):
    """A piece of the partner's reply, to be spoken while the rest is written."""

    text: str


History = dict[str, Turn]  # each step's latest attempt, in the order of the steps
