"""What Sayso tells a learner about free speech or writing."""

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


class Transcript(BaseModel, frozen=True):
    status: Literal["heard"] = "heard"
    text: str
    delivery: Delivery
    unfinished: bool  # it ends on a word such as "and" or "um": the learner is still thinking

    def followed_by(self, more: "Transcript") -> "Transcript":
        """One answer out of two takes; the break between them counts as a pause."""
        one, two = self.delivery, more.delivery
        words, seconds = one.words + two.words, one.seconds + two.seconds
        delivery = Delivery(
            seconds=seconds,
            words=words,
            words_per_minute=round(60 * words / seconds),
            pauses=one.pauses + two.pauses + 1,
            fillers=one.fillers + two.fillers,
        )
        text = f"{self.text.rstrip('.…')} {more.text}"
        return Transcript(text=text, delivery=delivery, unfinished=more.unfinished)


class Outcome(BaseModel, frozen=True):
    """Right or wrong, as decided by code."""

    right: bool
    message: str
    answer: str
