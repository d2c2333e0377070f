"""What Sayso tells a learner about free speech or writing."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel

from scoring.delivery.pace import Delivery
from scoring.grades import Concern, Verdict
from scoring.grammar.diff import Segment
from scoring.grammar.fixes import Fix
from scoring.grammar.mark import GrammarMark, Mark
from scoring.result import Provenance, Score


class Check(BaseModel, frozen=True):
    status: Literal["graded", "ungraded"]
    original: str
    idiom_found: bool | None = None
    idiom_use: Mark | None = None
    idiom_note: str | None = None
    grammar: GrammarMark | None = None
    corrected: str | None = None
    is_sure: bool | None = None  # that `corrected` is right English; None if it was stored unjudged
    caution: str | None = None  # for the learner, where errors may remain after the edits
    source: Literal["tutor", "built-in"] | None = None
    edits: list[Fix] = []
    awaits_tutor: bool = False  # the built-in result, while the tutor may still add to it
    is_refused: bool = False  # no checker could take this text; `why` has the cause
    diff: list[Segment] = []
    rules: list[str] = []  # one for each change
    why: str | None = None
    why_source: Literal["tutor", "built-in"] | None = None
    message: str | None = None

    @property
    def slips(self) -> list[str]:
        """The rules of the changes that count against the learner."""
        return [rule for rule in self.rules if rule != "capital letters"]

    def withdrawn(self) -> "Check":
        undone: dict[str, object] = {
            "corrected": self.original,
            "edits": [],
            "diff": [],
            "rules": [],
            "caution": None,
        }
        said = {"grammar": "unsure", "is_sure": False, "why": "You said that yours was right."}
        return self.model_copy(update=undone | said)


class PointVerdict(BaseModel, frozen=True):
    point: str
    verdict: Verdict
    evidence: str | None = None  # the learner's own words

    @classmethod
    def of(cls, point: str, verdict: Verdict, quote: str = "") -> "PointVerdict":
        return cls(
            point=point,
            verdict=verdict,
            evidence=None if verdict in ("missed", "unsure") else quote,
        )

    @property
    def is_a_miss(self) -> bool:
        return self.verdict in ("missed", "wrong")


class Worry(BaseModel, frozen=True):
    """What holds a grade down, whatever its points."""

    kind: Concern
    why: str


class Grade(BaseModel, frozen=True):
    status: Literal["graded", "estimated"]
    score: float  # out of 10
    verdict: str
    points: list[PointVerdict]
    source: Literal["tutor", "built-in"] | None = None
    awaits_tutor: bool = False  # the built-in grade, while the tutor may still change it
    worry: Worry | None = None
    model_answer: str | None = None  # with a low grade, if the question has one
    message: str | None = None

    @property
    def gaps(self) -> list[str]:
        return [point.point for point in self.points if point.verdict not in ("covered", "unsure")]

    @property
    def is_in_doubt(self) -> bool:
        has_doubts = self.worry is not None and self.worry.kind == "doubtful"
        return has_doubts or any(point.verdict == "unsure" for point in self.points)

    def without(self, claimed: Sequence[int]) -> "Grade":
        """With those points in doubt."""
        points = [
            PointVerdict.of(one.point, "unsure") if at in claimed else one
            for at, one in enumerate(self.points)
        ]
        return self.model_copy(update={"points": points})


class GradeReport(Grade, frozen=True):
    """A grade with its points sorted, as `sayso grade` prints it."""

    covered: list[PointVerdict]
    missed: list[str]
    unsure: list[str]


class Transcript(BaseModel, frozen=True):
    status: Literal["heard"] = "heard"
    text: str
    delivery: Delivery
    unfinished: bool  # it ends on a word such as "and" or "um": the learner is still thinking
    notice: str | None = None  # that it reached its time limit

    def followed_by(self, more: "Transcript") -> "Transcript":
        delivery = Delivery.joined([self.delivery, more.delivery])
        text = f"{self.text} {more.text}"
        return Transcript(
            text=text, delivery=delivery, unfinished=more.unfinished, notice=more.notice
        )


class Heard(NamedTuple):
    """A take's result. In free speech, the score's words are those that were heard."""

    score: Score
    provenance: Provenance
    delivery: Delivery | None = None  # of free speech
    filled: Sequence[float] = ()  # when "um" or "uh" was said in it, in seconds


class Comparison(BaseModel, frozen=True):
    """A take against the one before it."""

    points: float | None  # None where the change is within the noise between equal takes
    message: str | None = None  # about the word or sound that the last tip named
    improved: bool = False


class Outcome(BaseModel, frozen=True):
    """Right or wrong, as decided by code."""

    right: bool
    message: str
    answer: str
