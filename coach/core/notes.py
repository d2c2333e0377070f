"""What is said about a turn, mostly after it was saved. A mode may add kinds of its own."""

from typing import ClassVar, Generic, Literal, TypeVar

from pydantic import BaseModel

from coach.core.feedback import Check, Comparison, Grade, Outcome
from coach.core.steps import Help, Meaning, Offer, Summary
from scoring.delivery.rehearsal import Rehearsal
from scoring.delivery.tunes import WordTune
from scoring.result import Score, Tip

T = TypeVar("T")


class Note(BaseModel, Generic[T], frozen=True):
    tag: ClassVar[str]  # its name in the database and in JSON
    value: T

    @property
    def is_final(self) -> bool:
        """A final note is never replaced, so where two windows ask at once the first stands."""
        return False


class Hints(Note[list[Tip]], frozen=True):
    """The score's tips, in the tutor's words."""

    tag = "tips"


class Compared(Note[Comparison], frozen=True):
    tag = "comparison"


class Disputed(Note[list[int]], frozen=True):
    """The marked words of which the learner said "I said it right"."""

    tag = "disputed"


class Fixed(Note[list[int]], frozen=True):
    """The marked words that the learner has since said well on their own."""

    tag = "fixed"


class Settled(Note[list[int]], frozen=True):
    """Those that were disputed or fixed before the session went on, so it need not ask for them."""

    tag = "settled"


class Judged(Note[Outcome], frozen=True):
    tag = "outcome"


class Correction(Note[Check], frozen=True):
    tag = "check"

    @property
    def is_final(self) -> bool:
        check = self.value
        return check.is_refused or (check.status == "graded" and not check.awaits_tutor)


class Grading(Note[Grade], frozen=True):
    tag = "grade"

    @property
    def is_final(self) -> bool:
        return self.value.status == "graded" and not self.value.awaits_tutor


class Pronounced(Note[Score], frozen=True):
    """The marks on a spoken answer."""

    tag = "pronunciation"

    @property
    def is_final(self) -> bool:
        return True


class Tuned(Note[list[WordTune]], frozen=True):
    """A reading's pitch and strength, word by word."""

    tag = "tunes"


class Filled(Note[list[float]], frozen=True):
    """When "um" or "uh" was said in a speech, in seconds."""

    tag = "filled"


class Reported(Note[Rehearsal], frozen=True):
    tag = "rehearsal"


class Corrections(Note[list[Check]], frozen=True):
    """Of a speech: its sentences that had something to fix."""

    tag = "checks"

    @property
    def is_final(self) -> bool:
        return True


class Counted(Note[list[tuple[Literal["check", "stage"], str]]], frozen=True):
    """What the step is there to count: a sound in a check, or one at a stage, as in "TH:word"."""

    tag = "counted"


class BankQuestion(BaseModel, frozen=True):
    topic: str
    question: str
    is_a_probe: bool = False  # which means nothing without the question before it


class Asked(Note[BankQuestion], frozen=True):
    tag = "asked"


class Deleted(Note[bool], frozen=True):
    """This was a take, and the learner has deleted it."""

    tag = "deleted"


class Objected(Note[list[int]], frozen=True):
    """The corrections of which the learner said "Mine was right", by their place among the turn's."""

    tag = "objected"


class Claimed(Note[list[int]], frozen=True):
    """The key points of which the learner said "I did say that"."""

    tag = "claimed"


class PartBegun(Note[int], frozen=True):
    """The session that a part leads to."""

    tag = "part_begun"


class Replacement(BaseModel, frozen=True):
    of_session: int
    offer: Offer


class PartReplaced(Note[Replacement], frozen=True):
    """That session gave way to another, as when the learner knows the idiom."""

    tag = "part_replaced"


class PartEnded(Note[Summary], frozen=True):
    tag = "part_ended"


class Natural(Note[str], frozen=True):
    """A more idiomatic wording."""

    tag = "natural"


class IdiomsUsed(Note[list[str]], frozen=True):
    tag = "idioms_used"


class TalkProgress(BaseModel, frozen=True):
    """After a message, all that has been done so far."""

    moves: list[int] = []  # of the script: made, or given up on
    goals: list[int] = []
    made: list[int] = []  # by this message
    awaited: int | None = None  # the move that the reply invites
    detours: int = 0  # messages in a row that did not answer it
    is_over: bool = False  # the reply was the partner's last
    is_leaving: bool = False  # because the learner ended the talk
    is_scripted: bool = False  # the reply came from the script
    notice: str | None = None  # why a tutor that is there did not give it


class Progressed(Note[TalkProgress], frozen=True):
    tag = "progress"


class Helped(Note[Help], frozen=True):
    """The message asked for this help, and so is no part of the talk."""

    tag = "help"


class Meanings(Note[list[Meaning]], frozen=True):
    """Of the hard words in the reply."""

    tag = "meanings"


class Explained(Note[list[Meaning]], frozen=True):
    """The words that the learner asked about."""

    tag = "explained"


class PartnerReply(Note[str], frozen=True):
    tag = "reply"

    @property
    def is_final(self) -> bool:
        return True
