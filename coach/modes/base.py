"""What a practice mode supplies: a plan, the next step, and the tutor's part in a turn."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import ClassVar, Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from coach.feedback import Check, Outcome
from coach.steps import History, Notes, Sentence, Step, Turn
from coach.store.profiles import Profile
from coach.wiring import Coach

ModeName = Literal["lesson", "talk", "interview", "review", "read"]


class Request(BaseModel, frozen=True):
    """What the learner asked for. With no choice made, an unfinished session is resumed."""

    mode: ModeName
    new: bool = False
    idiom: str | None = None  # lesson: which one; talk: the one to call for
    scenario: str | None = None
    topic: str | None = None
    length: int | None = Field(default=None, ge=1, le=1000)  # messages, or questions
    sound: str | None = None
    text: str | None = None
    whole: bool = False


class Plan(BaseModel, frozen=True):
    title: str


P = TypeVar("P", bound=Plan)


class Mode(ABC, Generic[P]):
    plan_type: type[P]
    stages: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def plan(self, coach: Coach, profile: Profile, request: Request) -> P: ...

    @abstractmethod
    def next_step(self, plan: P, history: History) -> Step:
        """Pure: the same plan and turns always give the same step."""

    def answers_request(self, plan: P, request: Request) -> bool:
        """Whether an unfinished session with this plan is what the learner asked for."""
        return True

    def outcome(self, step: Step, answer: str) -> Outcome | None:
        """Right or wrong, for the answers that code alone can judge."""
        return None

    def assess(
        self, coach: Coach, plan: P, earlier: History, step: Step, turn: Turn
    ) -> Iterator[Notes | Sentence]:
        """The notes that the turn still lacks. Each is saved as it comes."""
        yield from ()

    def prepare(self, coach: Coach, plan: P, history: History) -> Notes | None:
        """Work done ahead while the learner thinks. Any notes go to the latest turn."""
        return None

    def closing_advice(self, coach: Coach, profile: Profile) -> list[str]:
        """Lines for the summary that depend on more than this session."""
        return []


def is_ungraded(check: Check | None) -> bool:
    return check is None or check.status == "ungraded"


def mean_of(values: Iterable[float]) -> float | None:
    numbers = list(values)
    return round(fmean(numbers), 1) if numbers else None


def known(figures: dict[str, float | None]) -> dict[str, float]:
    return {name: value for name, value in figures.items() if value is not None}


def first_open(steps: Iterable[Step], history: History) -> Step | None:
    return next((step for step in steps if step.key not in history), None)
