"""Grade an interview answer. The tutor judges one key point at a time; code does the rest."""

from collections.abc import Sequence
from statistics import fmean
from typing import Literal

from pydantic import BaseModel

from coach.errors import TutorError
from coach.feedback import Grade, PointVerdict, Verdict
from coach.tutor.client import Tutor, as_data
from coach.tutor.support import Embed, Support, find_support

# The verdict sets a point's band of credit, and closeness in meaning its place in the band.
_CREDIT: dict[Verdict, tuple[float, float]] = {
    "covered": (0.65, 1.0),
    "partly": (0.3, 0.75),
    "missed": (0.0, 0.35),
    "wrong": (0.0, 0.1),
}
# Asked for "wrong", a small model gives it to any answer in other words.
_VERDICTS: dict[str, Verdict] = {
    "yes": "covered",
    "partly": "partly",
    "no": "missed",
    "opposite": "wrong",
}


class _Judgement(BaseModel):
    match: Literal["yes", "partly", "no", "opposite"]


class _Reworded(BaseModel):
    question: str


def _nearness(support: Support) -> float:
    return min(1.0, support.closeness / 0.8)


def _credit(verdict: Verdict, support: Support) -> float:
    lowest, highest = _CREDIT[verdict]
    return lowest + (highest - lowest) * _nearness(support)


def _judge(tutor: Tutor, question: str, point: str, support: Support) -> tuple[Verdict, float]:
    """A verdict that the tutor only leans to earns a part of its rivals' credit."""
    data = as_data(question=question, answer=support.passage, key_point=point)
    label, odds = tutor.choose("grade", data, _Judgement)
    credit = sum(share * _credit(_VERDICTS[one], support) for one, share in odds.items())
    return _VERDICTS[label], credit


def _estimate(support: Support) -> tuple[Verdict, float]:
    if support.closeness >= 0.65:
        return "covered", _nearness(support)
    return "partly" if support.closeness >= 0.35 else "missed", _nearness(support)


def grade(tutor: Tutor, embed: Embed, question: str, points: Sequence[str], answer: str) -> Grade:
    message = tutor.problem()
    supports = find_support(embed, question, points, answer)
    # Text about something else never reaches the tutor, so it cannot talk the tutor round.
    marks: list[tuple[Verdict, float]] = [("missed", _credit("missed", one)) for one in supports]
    if any(support.on_topic for support in supports):
        try:
            marks = [_judge(tutor, question, *pair) for pair in zip(points, supports, strict=True)]
        except TutorError as error:
            message, marks = str(error), [_estimate(support) for support in supports]
    score = round(10 * fmean(credit for _, credit in marks), 1)
    return Grade(
        status="estimated" if message else "graded",
        score=score,
        verdict="Strong answer"
        if score >= 8
        else "A good start"
        if score >= 5
        else "Not there yet",
        points=[
            PointVerdict(
                point=point,
                verdict=verdict,
                evidence=None if verdict == "missed" else support.quote,
            )
            for point, (verdict, _), support in zip(points, marks, supports, strict=True)
        ],
        message=message and f"This is an estimate: it cannot tell true from false. {message}",
    )


def reword(tutor: Tutor, embed: Embed, question: str) -> str:
    """The same question in other words, or as it is."""

    def fault_in(reply: _Reworded) -> str | None:
        old, new = embed([question, reply.question])
        fits = reply.question.strip().endswith("?") and len(reply.question.split()) <= 40
        return None if fits and old @ new >= 0.75 else "Ask the same thing, and end with '?'."

    try:
        return tutor.ask(
            "reword", as_data(question=question), _Reworded, 80, fault_in, 0.5
        ).question.strip()
    except TutorError:
        return question
