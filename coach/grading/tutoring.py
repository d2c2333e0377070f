"""What a tutor adds to an interview: a second opinion on a point, and a question in other words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field
from rapidfuzz import fuzz, process, utils

from coach.core.errors import TutorError
from coach.core.feedback import PointVerdict
from coach.language.built_in import Embed
from coach.tutor.messages import as_data
from content.questions import FollowUp, is_open
from scoring.grades import Verdict, credit, within_reach

if TYPE_CHECKING:
    from coach.tutor.client import Tutor

Credited = tuple[PointVerdict, float]

# Asked for "wrong", a small model gives it to any answer in other words.
_VERDICTS: dict[str, Verdict] = {
    "yes": "covered",
    "partly": "partly",
    "no": "missed",
    "opposite": "wrong",
}
_MOSTLY = 0.65  # of a point's credit


class _Judgement(BaseModel):
    match: Literal["yes", "partly", "no", "opposite"]


class _OpenJudgement(_Judgement):
    words: str = Field(max_length=40)


class _Reworded(BaseModel):
    question: str


def second_opinion(
    tutor: Tutor, asked: FollowUp, sentences: Sequence[str], checked: Credited, quote: str
) -> Credited:
    """On an open point, the check stands unless the tutor can point to the learner's own words."""
    point = checked[0].point
    data = as_data(question=asked.question, answer=" ".join(sentences), key_point=point)
    job, shape = (
        ("grade_open", _OpenJudgement) if is_open(asked.key_points) else ("grade", _Judgement)
    )
    reply, odds = tutor.choose(job, data, shape)
    if isinstance(reply, _OpenJudgement) and reply.match != "no":
        found = process.extractOne(
            reply.words,
            sentences,
            scorer=fuzz.partial_ratio,
            processor=utils.default_process,
            score_cutoff=75,
        )
        if not found:
            return checked
        quote = found[0]
    earned = within_reach(
        credit({_VERDICTS[one]: share for one, share in odds.items()}), checked[1]
    )
    is_held_back = reply.match == "yes" and earned < _MOSTLY
    return PointVerdict.of(
        point, "partly" if is_held_back else _VERDICTS[reply.match], quote
    ), earned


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
