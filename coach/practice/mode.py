"""The contract of a practice mode. docs/development.md walks through a small one."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel, Field

from coach.core.menus import Picker, Tile
from coach.core.notes import Note
from coach.core.records import Profile, SessionRecord
from coach.core.steps import AnyStep, DayPart, Offer, Step, Summary
from coach.core.turns import History, Reply, Sentence, Turn
from coach.store import sessions
from coach.store.connection import Connection

Assessment = Iterator[Note[Any] | Sentence]


@dataclass(frozen=True)
class Flag:
    """Annotates a request's field whose flags are not simply its name."""

    names: tuple[str, ...]


class Document:
    """Annotates a request's text field, which can then also come from a file or be pasted."""


class FromFile:
    """Annotates a request's text field whose flag takes a file."""


class Request(BaseModel, frozen=True):
    """What the learner asked for. Each field becomes a flag, with its description as the help."""

    mode: str  # a mode's own request narrows this to its name, and has that as the default
    new: bool = Field(default=False, description="Start afresh, in place of resuming.")

    def offer(self, label: str, key: str = "") -> Offer:
        fields = self.model_dump(exclude_defaults=True)
        return Offer(label=label, request={"mode": self.mode, **fields}, key=key)


class Plan(BaseModel, frozen=True):
    """Stored as JSON, so a new field needs a default or a migration."""

    title: str


R = TypeVar("R", bound=Request)
P = TypeVar("P", bound=Plan)


class Mode(ABC, Generic[R, P]):
    """A dataclass whose fields name the parts of `App` that it uses. Its docstring is its help."""

    request_type: type[R]
    plan_type: type[P]
    icon: ClassVar[str]  # an SVG path, 24 units square
    stages: ClassVar[tuple[str, ...]] = ()
    out_of: ClassVar[int] = 100
    list_flag: ClassVar[str] = ""  # prints the picker's choices
    has_preview: ClassVar[bool] = False
    can_be_typed: ClassVar[bool] = False  # so it can run without a microphone

    @classmethod
    def name(cls) -> str:
        return str(cls.request_type.model_fields["mode"].default)

    @abstractmethod
    def tile(self, profile: Profile | None) -> Tile: ...

    def picker(self, profile: Profile) -> Picker | None:
        return None

    def for_today(self, profile: Profile, minutes: int) -> DayPart | None:
        """Its share of a day of that many minutes, if it has one today."""
        return None

    def preview(self, plan: P) -> Sequence[str | dict[str, Any]]:
        """What `--list` prints, for a mode that `has_preview`."""
        return []

    def notice(self) -> str | None:
        """What to tell the learner before a session, if anything."""
        return None

    @abstractmethod
    def plan(self, profile: Profile, request: R) -> P: ...

    @abstractmethod
    def next_step(self, plan: P, history: History) -> AnyStep:
        """Pure: the same plan and turns always give the same step."""

    def answers_request(self, plan: P, request: R) -> bool:
        """Whether an unfinished session with this plan is what the learner asked for."""
        return True

    def resumable(self, db: Connection, profile: Profile, request: R) -> SessionRecord | None:
        for record in sessions.unfinished(db, profile.id, self.name()):
            plan = self.plan_type.model_validate_json(record.plan)
            if not self.has_lapsed(record) and self.answers_request(plan, request):
                return record
        return None

    def has_lapsed(self, record: SessionRecord) -> bool:
        """Whether an unfinished session is no longer worth going on with."""
        return False

    def judge(self, step: Step, reply: Reply, earlier: Turn | None) -> Reply:
        """The reply with the notes that code alone can give. `earlier` is the attempt before it."""
        return reply

    def assess(self, plan: P, earlier: History, step: Step, turn: Turn) -> Assessment:
        """The notes that the turn still lacks. Each is saved as it comes."""
        yield from ()

    def prepare(self, plan: P, history: History) -> Note[Any] | None:
        """Work done ahead while the learner thinks. A note goes to the latest turn."""
        return None

    def closing(self, profile: Profile, summary: Summary) -> Summary:
        """The summary, with whatever depends on more than this session."""
        return summary

    # These two run in the transaction that saves what they are told of. They are for the learner's
    # own choices and schedules; counts and cards follow from a turn's notes, in core/facts.py.

    def on_turn(self, db: Connection, plan: P, step: Step, turn: Turn) -> None:
        return None

    def on_note(self, db: Connection, step: Step, turn: Turn, note: Note[Any]) -> None:
        """`turn` does not have the note yet."""
        return


def first_open(steps: Iterable[AnyStep], history: History) -> AnyStep | None:
    return next((step for step in steps if step.key not in history), None)


def was_ended(history: History) -> bool:
    return any(turn.kind == "finished" for turn in history.values())
