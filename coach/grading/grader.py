"""Grade an interview answer: the built-in grade at once, and then what a tutor can add to it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

from coach.core.errors import TutorError
from coach.core.feedback import Grade, PointVerdict, Worry
from coach.core.library import key_of
from coach.grading.tutoring import Credited, second_opinion
from coach.language.built_in import NOT_HERE, Embed
from content.questions import FollowUp, is_open
from scoring.grades import (
    HARMS,
    VERDICTS,
    Concern,
    as_a_whole_answer,
    credit,
    estimate,
    in_words,
    most_points,
    out_of_ten,
    verdict,
)
from scoring.grammar.diff import content_words

if TYPE_CHECKING:
    from coach.grading.evidence import Evidence
    from coach.language.fitted import Fitted
    from coach.tutor.client import Tutor

_NEEDS_A_MODEL = 7  # out of 10
_WHY: dict[Concern, str] = {
    "unsafe": "This sounds unsafe or careless, and would worry an interviewer: “{quote}”",
    "dishonest": "This does not sound honest, and would worry an interviewer: “{quote}”",
    "unkind": "This sounds unkind, and would worry an interviewer: “{quote}”",
    "doubtful": "I am not sure, but this could worry an interviewer. Is it what you meant? “{quote}”",
    "reversed": "This goes against a point that the interviewer wants to hear: “{quote}”",
    "empty": "This is very general. Give one real example: what did you do, and how?",
}


def _worry(fitted: Fitted, found: Evidence, marks: Sequence[Credited]) -> Worry | None:
    quote, chances = max(found.harms.items(), key=lambda one: one[1].sum())
    denials = [mark.evidence for mark, _ in marks if mark.verdict == "wrong"]
    concern: Concern
    if chances.sum() >= fitted.least("harm"):
        concern = HARMS[chances.argmax()]
    elif denials:
        concern, quote = "reversed", denials[0] or ""
    elif found.emptiness >= fitted.least("empty"):
        concern = "empty"
    elif chances.sum() >= fitted.least("doubt"):
        concern = "doubtful"
    else:
        return None
    return Worry(kind=concern, why=_WHY[concern].format(quote=quote))


def judged(
    fitted: Fitted, points: Sequence[str], found: Evidence
) -> tuple[list[Credited], Worry | None]:
    marks, rows = [], fitted.decide(found.witnesses)
    known = set() if is_open(points) else set(map(key_of, points))
    strongest_first = (-rows[:, :2].sum(axis=1)).argsort().tolist()
    for at, (point, quote) in enumerate(zip(points, found.quotes, strict=True)):
        odds = dict(zip(VERDICTS, rows[at].tolist(), strict=True))
        place = [other for other in strongest_first if found.quotes[other] == quote].index(at)
        is_denied = max(odds, key=odds.__getitem__) == "wrong"
        if key_of(quote) in known:  # a key point makes itself, and denies none
            odds = {"covered" if key_of(quote) == key_of(point) else "missed": 1.0}
        elif not is_denied and place >= most_points(len(content_words(quote))):
            odds = {"missed": 1.0}
        said = verdict(odds, fitted.least("wrong" if is_denied else "verdict"))
        earned = credit(odds) * (said not in ("missed", "wrong"))
        earned *= 1 if said == "covered" else 1 - found.emptiness
        if len(points) == 1 and not is_open(points):
            earned = as_a_whole_answer(said, earned, found.closeness)
        marks.append((PointVerdict.of(point, said, quote), earned))
    return marks, _worry(fitted, found, marks)


def _result(
    asked: FollowUp,
    marks: Sequence[Credited],
    worry: Worry | None = None,
    source: Literal["tutor", "built-in"] = "built-in",
) -> Grade:
    score = out_of_ten((earned for _, earned in marks), worry.kind if worry else None)
    return Grade(
        status="graded",
        source=source,
        score=score,
        verdict=in_words(score),
        points=[mark for mark, _ in marks],
        worry=worry,
        model_answer=(asked.model_answer or None) if score < _NEEDS_A_MODEL else None,
    )


def _estimate(embed: Embed, asked: FollowUp, sentences: Sequence[str]) -> Grade:
    from coach.grading.evidence import nearness

    marks = []
    for point, near in zip(asked.key_points, nearness(embed, asked, sentences), strict=True):
        marks.append((PointVerdict.of(point, estimate(near.close), near.sentence), near.close))
    message = f"This is an estimate: it cannot tell true from false. {NOT_HERE}"
    return _result(asked, marks).model_copy(update={"status": "estimated", "message": message})


def grades(
    tutor: Tutor, embed: Embed, fitted: Fitted | None, asked: FollowUp, answer: str
) -> Iterator[Grade]:
    """Each takes the place of the one before. Until `fitted` has arrived, there is only an estimate."""
    from coach.grading.evidence import find_evidence, sentences_of  # late, for numpy

    if not (sentences := sentences_of(answer)):
        yield _result(asked, [(PointVerdict.of(point, "missed"), 0) for point in asked.key_points])
        return
    if not fitted:
        yield _estimate(embed, asked, sentences)
        return
    found = find_evidence(fitted, embed, asked, sentences)
    marks, worry = judged(fitted, asked.key_points, found)
    own = _result(asked, marks, worry)
    # The tutor is slow, and can be talked round, so it is asked only where the check is in doubt.
    doubts = [at for at, (mark, _) in enumerate(marks) if mark.verdict in ("unsure", "partly")]
    if doubts and not worry and not tutor.problem():
        yield own.model_copy(update={"awaits_tutor": True})
        with suppress(TutorError):
            for at in doubts:
                marks[at] = second_opinion(tutor, asked, sentences, marks[at], found.quotes[at])
            own = _result(asked, marks, source="tutor")
    yield own


def grade(tutor: Tutor, embed: Embed, fitted: Fitted | None, asked: FollowUp, answer: str) -> Grade:
    return list(grades(tutor, embed, fitted, asked, answer))[-1]
