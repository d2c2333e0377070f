"""Grade an interview answer. The tutor judges one key point at a time; code does the rest."""

from collections.abc import Sequence
from statistics import fmean
from typing import Literal

from pydantic import BaseModel, Field
from rapidfuzz import fuzz, process, utils

from coach.errors import TutorError
from coach.feedback import Grade, PointVerdict, Verdict
from coach.tutor.client import Tutor, as_data
from coach.tutor.support import Embed, Support, find_support, is_open
from scoring.diff import content_words

# The verdict sets a point's band of credit, and closeness in meaning its place in the band.
_CREDIT: dict[Verdict, tuple[float, float]] = {
    "covered": (0.65, 1.0),
    "partly": (0.3, 0.75),
    "missed": (0.0, 0.35),
    "wrong": (0.0, 0.1),
}
# Closeness says nothing of a point such as "Gives an example", so there the verdict alone counts.
_OPEN_CREDIT: dict[Verdict, float] = {"covered": 1.0, "partly": 0.5}
# Asked for "wrong", a small model gives it to any answer in other words.
_VERDICTS: dict[str, Verdict] = {
    "yes": "covered",
    "partly": "partly",
    "no": "missed",
    "opposite": "wrong",
}


_Credited = tuple[PointVerdict, float]


class _Judgement(BaseModel):
    match: Literal["yes", "partly", "no", "opposite"]


class _OpenJudgement(_Judgement):
    words: str = Field(max_length=40)


class _Reworded(BaseModel):
    question: str


def _nearness(support: Support) -> float:
    return min(1.0, support.closeness / 0.8)


def _credit(verdict: Verdict, support: Support) -> float:
    lowest, highest = _CREDIT[verdict]
    return lowest + (highest - lowest) * _nearness(support)


def _mark(point: str, verdict: Verdict, quote: str) -> PointVerdict:
    return PointVerdict(
        point=point, verdict=verdict, evidence=None if verdict == "missed" else quote
    )


def _judge(tutor: Tutor, question: str, point: str, support: Support) -> _Credited:
    """A verdict that the tutor only leans to earns a part of its rivals' credit."""
    data = as_data(question=question, answer=support.passage, key_point=point)
    reply, odds = tutor.choose("grade", data, _Judgement)
    credit = sum(share * _credit(_VERDICTS[one], support) for one, share in odds.items())
    return _mark(point, _VERDICTS[reply.match], support.quote), credit


def _judge_open(tutor: Tutor, question: str, point: str, support: Support) -> _Credited:
    """Embeddings cannot find where an answer "gives an example", so the tutor points to it."""
    data = as_data(question=question, answer=" ".join(support.sentences), key_point=point)
    reply, odds = tutor.choose("grade_open", data, _OpenJudgement)
    found = process.extractOne(
        reply.words,
        [one for one in support.sentences if set(content_words(one)) - {"yes"}],
        scorer=fuzz.partial_ratio,
        processor=utils.default_process,
        score_cutoff=75,
    )
    if not found or reply.match == "no":  # credit has to rest on the learner's own words
        return _mark(point, "missed", ""), 0.0
    credit = sum(share * _OPEN_CREDIT.get(_VERDICTS[one], 0) for one, share in odds.items())
    return _mark(point, _VERDICTS[reply.match], found[0]), credit


def _estimate(point: str, support: Support) -> _Credited:
    near = support.closeness
    verdict: Verdict = "covered" if near >= 0.65 else "partly" if near >= 0.35 else "missed"
    return _mark(point, verdict, support.quote), _nearness(support)


def grade(tutor: Tutor, embed: Embed, question: str, points: Sequence[str], answer: str) -> Grade:
    message, open_ended = tutor.problem(), is_open(points)
    pairs = list(zip(points, find_support(embed, question, points, answer), strict=True))
    # Text about something else never reaches the tutor, so it cannot talk the tutor round.
    # An open question, though, can be answered well on any subject.
    marks = [(_mark(point, "missed", ""), _credit("missed", one)) for point, one in pairs]
    if any(one.sentences if open_ended else one.on_topic for _, one in pairs):
        judge = _judge_open if open_ended else _judge
        try:
            marks = [judge(tutor, question, *pair) for pair in pairs]
        except TutorError as error:
            message, marks = str(error), [_estimate(*pair) for pair in pairs]
    score = round(10 * fmean(credit for _, credit in marks), 1)
    doubt = (
        "on a question like this it is often too low"
        if open_ended
        else "it cannot tell true from false"
    )
    return Grade(
        status="estimated" if message else "graded",
        score=score,
        verdict="Strong answer"
        if score >= 8
        else "A good start"
        if score >= 5
        else "Not there yet",
        points=[mark for mark, _ in marks],
        message=message and f"This is an estimate: {doubt}. {message}",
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
