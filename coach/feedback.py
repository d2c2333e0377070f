"""What Sayso tells a learner about free speech or writing."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from scoring.diff import Segment

Mark = Literal["good", "almost", "not yet"]
Verdict = Literal["covered", "partly", "missed", "wrong"]


class Check(BaseModel, frozen=True):
    status: Literal["graded", "ungraded"]
    original: str
    idiom_found: bool | None = None
    idiom_use: Mark | None = None
    idiom_note: str | None = None
    grammar: Mark | None = None
    corrected: str | None = None
    diff: list[Segment] = []
    rules: list[str] = []  # one for each change
    why: str | None = None
    why_source: Literal["tutor", "built-in"] | None = None
    message: str | None = None


class PointVerdict(BaseModel, frozen=True):
    point: str
    verdict: Verdict
    evidence: str | None = None  # the learner's own words


class Grade(BaseModel, frozen=True):
    status: Literal["graded", "estimated"]
    score: float  # out of 10
    verdict: str
    points: list[PointVerdict]
    message: str | None = None

    @property
    def gaps(self) -> list[str]:
        return [point.point for point in self.points if point.verdict != "covered"]


class Delivery(BaseModel, frozen=True, allow_inf_nan=False):
    """How free speech flowed. It has no target, so there is no WER."""

    seconds: float = Field(gt=0)
    words: int = Field(ge=0)
    words_per_minute: float = Field(ge=0)
    pauses: int = Field(ge=0)
    fillers: int = Field(ge=0)

    @classmethod
    def of(cls, words: int, seconds: float, pauses: int, fillers: int) -> "Delivery":
        pace = round(60 * words / seconds)
        return cls(
            seconds=seconds, words=words, words_per_minute=pace, pauses=pauses, fillers=fillers
        )

    @classmethod
    def joined(cls, takes: Sequence["Delivery"]) -> "Delivery":
        """One answer out of several takes; each break between them counts as a pause."""
        return cls.of(
            words=sum(one.words for one in takes),
            seconds=sum(one.seconds for one in takes),
            pauses=sum(one.pauses + 1 for one in takes) - 1,
            fillers=sum(one.fillers for one in takes),
        )


class Transcript(BaseModel, frozen=True):
    status: Literal["heard"] = "heard"
    text: str
    delivery: Delivery
    unfinished: bool  # it ends on a word such as "and" or "um": the learner is still thinking

    def followed_by(self, more: "Transcript") -> "Transcript":
        delivery = Delivery.joined([self.delivery, more.delivery])
        text = f"{self.text} {more.text}"
        return Transcript(text=text, delivery=delivery, unfinished=more.unfinished)


class Outcome(BaseModel, frozen=True):
    """Right or wrong, as decided by code."""

    right: bool
    message: str
    answer: str
