"""The steps that a face draws. A mode may subclass one, to carry what only it needs."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from coach.core.records import Card
from scoring.result import Contrast, Score

Action = Literal["seen", "skipped", "known", "finished"]
Help = Literal["repeat", "simpler", "meaning", "suggestion"]

SKIP_OR_END: list[Action] = ["skipped", "finished"]


class Meaning(BaseModel, frozen=True):
    word: str  # or a phrase
    meaning: str
    places: list[int] = []  # among its line's words


class Line(BaseModel, frozen=True):
    text: str
    label: str = ""
    meanings: list[Meaning] = []  # of its hard words


class Offer(BaseModel, frozen=True):
    """A session that the learner can start from here."""

    label: str
    request: dict[str, Any]  # as `POST /api/sessions` takes it
    key: str = ""  # the terminal asks about an offer with a key, and only mentions any other


class DayPart(BaseModel, frozen=True):
    """What a mode adds to the day's practice."""

    order: int
    name: str  # for its figure in the day's summary
    offer: Offer


class Summary(BaseModel, frozen=True):
    headline: str
    score: float | None = None
    out_of: int = 100
    figures: dict[str, float] = {}
    advice: list[str] = []
    offers: list[Offer] = []
    earns_day: bool = False  # it counts for the streak; the session says so, and not its mode
    teaches: Card | None = Field(default=None, exclude=True)
    instead: Offer | None = Field(default=None, exclude=True)  # to take its place in the day

    @property
    def percent(self) -> float | None:
        return None if self.score is None else 100 * self.score / self.out_of


class Step(BaseModel, frozen=True):
    key: str  # unique in its session, and stored with the turn; it has no other meaning
    title: str
    stage: int = 0  # into the mode's stages
    position: str = ""  # such as "2 of 4"
    instruction: str = ""
    actions: list[Action] = ["skipped"]

    @property
    def can_retry(self) -> bool:
        return False


class Present(Step, frozen=True):
    """Lines to see and hear."""

    kind: Literal["present"] = "present"
    lines: list[Line]


class Repeat(Step, frozen=True):
    """A text to say."""

    kind: Literal["repeat"] = "repeat"
    text: str
    within: str = ""  # the sentence that a lone word's model is cut from
    previous: Score | None = None  # an earlier take of the same text
    contrasts: list[Contrast] = Field(default=[], exclude=True)  # the mistakes that it listens for
    lines: list[Line] = []

    @property
    def can_retry(self) -> bool:
        return True


class Deliver(Step, frozen=True):
    """A whole speech, given freely or from a script."""

    kind: Literal["deliver"] = "deliver"
    lines: list[Line] = []  # the script's paragraphs
    target_seconds: int | None = None

    @property
    def can_retry(self) -> bool:
        return True


class Part(Step, frozen=True):
    """A session of another mode, to be begun or finished."""

    kind: Literal["part"] = "part"
    part: DayPart
    session: int | None = None  # once it has been begun
    lines: list[Line] = []  # every part, labelled with how it stands


class Respond(Step, frozen=True):
    """A free answer, said or typed."""

    kind: Literal["respond"] = "respond"
    lines: list[Line]
    written: bool = False  # by typing only
    vocabulary: list[str] = []  # spellings for the recogniser

    @property
    def can_retry(self) -> bool:
        return self.written


class Converse(Respond, frozen=True):
    """The learner's turn in a running conversation, which can go on hands-free."""

    goals: list[str]
    met: list[int] = []  # into `goals`
    is_scripted: bool = False  # the partner's line came from the script
    is_slow: bool = False  # the partner's pace
    helps: dict[Help, str] = {}  # for each kind of help, a message that asks for it


class Choose(Step, frozen=True):
    """Pick the word that is played, or with none played, answer the instruction."""

    kind: Literal["choose"] = "choose"
    played: str
    options: list[str]


class Wait(Step, frozen=True):
    """The notes on an earlier step have yet to come."""

    kind: Literal["wait"] = "wait"
    owed: str  # that step's key


class End(Step, frozen=True):
    kind: Literal["summary"] = "summary"
    summary: Summary


AnyStep = Present | Repeat | Deliver | Part | Respond | Choose | Wait | End
