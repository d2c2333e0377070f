"""Grade an interview answer. The tutor judges one key point at a time; code does the rest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field
from rapidfuzz import fuzz, process, utils

from coach.core.errors import TutorError
from coach.core.feedback import Grade, PointVerdict
from coach.grading.key_points import (
    Credited,
    is_settled,
    judge_closed,
    judge_open,
    tells_of_oneself,
)
from coach.grading.support import Support, find_support, is_empty_talk, is_open
from coach.language.built_in import NOT_HERE, Embed, Entail
from coach.tutor.messages import as_data
from content.questions import FollowUp
from scoring.grades import (
    Verdict,
    credit,
    estimate,
    in_words,
    open_credit,
    out_of_ten,
    within_reach,
)

if TYPE_CHECKING:
    from coach.tutor.client import Tutor

# Asked for "wrong", a small model gives it to any answer in other words.
_VERDICTS: dict[str, Verdict] = {
    "yes": "covered",
    "partly": "partly",
    "no": "missed",
    "opposite": "wrong",
}


_NEEDS_A_MODEL = 7  # out of 10


class _Judgement(BaseModel):
    match: Literal["yes", "partly", "no", "opposite"]


class _OpenJudgement(_Judgement):
    words: str = Field(max_length=40)


class _Reworded(BaseModel):
    question: str


def _by_verdict(odds: dict[str, float]) -> dict[Verdict, float]:
    return {_VERDICTS[label]: share for label, share in odds.items()}


def _judge(tutor: Tutor, question: str, point: str, support: Support) -> Credited:
    data = as_data(question=question, answer=support.passage, key_point=point)
    reply, odds = tutor.choose("grade", data, _Judgement)
    earned = credit(_by_verdict(odds), support.closeness)
    return PointVerdict.of(point, _VERDICTS[reply.match], support.quote), earned


def _judge_open(tutor: Tutor, question: str, point: str, support: Support) -> Credited:
    """Embeddings cannot find where an answer "gives an example", so the tutor points to it."""
    data = as_data(question=question, answer=" ".join(support.sentences), key_point=point)
    reply, odds = tutor.choose("grade_open", data, _OpenJudgement)
    found = process.extractOne(
        reply.words,
        [one for one in support.sentences if tells_of_oneself(one)],
        scorer=fuzz.partial_ratio,
        processor=utils.default_process,
        score_cutoff=75,
    )
    if not found or reply.match == "no":  # credit has to rest on the learner's own words
        return PointVerdict.of(point, "missed", ""), 0.0
    return PointVerdict.of(point, _VERDICTS[reply.match], found[0]), open_credit(_by_verdict(odds))


def _estimate(point: str, support: Support) -> Credited:
    verdict, earned = estimate(support.closeness)
    return PointVerdict.of(point, verdict, support.quote), earned


def _bounded(tutors: Credited, checked: Credited) -> Credited:
    (mark, earned), most = tutors, within_reach(tutors[1], checked[1])
    is_held_back = most < earned and most < 0.65 and mark.verdict == "covered"
    return mark.model_copy(update={"verdict": "partly"}) if is_held_back else mark, most


def _result(
    asked: FollowUp, marks: Sequence[Credited], source: Literal["tutor", "built-in"]
) -> Grade:
    score = out_of_ten(earned for _, earned in marks)
    return Grade(
        status="graded",
        source=source,
        score=score,
        verdict=in_words(score),
        points=[mark for mark, _ in marks],
        model_answer=(asked.model_answer or None) if score < _NEEDS_A_MODEL else None,
    )


def _as_an_estimate(result: Grade, open_ended: bool) -> Grade:
    doubt = (
        "on a question like this it is often too low"
        if open_ended
        else "it cannot tell true from false"
    )
    message = f"This is an estimate: {doubt}. {NOT_HERE}"
    return result.model_copy(update={"status": "estimated", "message": message})


def grades(
    tutor: Tutor, embed: Embed, entail: Entail | None, asked: FollowUp, answer: str
) -> Iterator[Grade]:
    """The built-in grade at once, and then the tutor's in its place.

    Without `entail`, whose model may not have arrived yet, only the tutor's is more than an estimate.
    """
    question, points = asked.question, asked.key_points
    has_tutor, open_ended = not tutor.problem(), bool(asked.counts) or is_open(points)
    supports = find_support(embed, question, points, answer)
    pairs = list(zip(points, supports, strict=True))
    # Text about something else never reaches the tutor, so it cannot talk the tutor round.
    # An open question, though, can be answered well with a story on any subject.
    is_relevant = any(one.sentences if open_ended else one.on_topic for one in supports)
    if is_relevant and open_ended:
        subject = [question, *points, *(way for ways in asked.counts for way in ways)]
        is_relevant = not is_empty_talk(embed, subject, supports[0].sentences)
    if not is_relevant:
        marks = [
            (PointVerdict.of(point, "missed"), credit({"missed": 1}, one.closeness))
            for point, one in pairs
        ]
    elif not entail:
        marks = [_estimate(*pair) for pair in pairs]
    elif open_ended:
        marks = judge_open(embed, entail, points, asked.counts, supports[0].sentences)
    else:
        marks = judge_closed(embed, entail, points, supports)
    own = _result(asked, marks, "built-in")
    # The tutor is asked only where the check is in doubt: it is slow, and it credits bare terms.
    doubts = [
        at
        for at, one in enumerate(marks)
        if not (entail and is_settled(one, supports[at], len(points)))
    ]
    if has_tutor and is_relevant and doubts:
        if entail:
            yield own.model_copy(update={"awaits_tutor": True})
        with suppress(TutorError):
            for at in doubts:
                tutors = (_judge_open if open_ended else _judge)(tutor, question, *pairs[at])
                marks[at] = _bounded(tutors, marks[at]) if entail else tutors
            yield _result(asked, marks, "tutor")
            return
    yield own if entail or (has_tutor and not is_relevant) else _as_an_estimate(own, open_ended)


def grade(tutor: Tutor, embed: Embed, entail: Entail | None, asked: FollowUp, answer: str) -> Grade:
    return list(grades(tutor, embed, entail, asked, answer))[-1]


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
