"""What to ask after an answer."""

from collections.abc import Callable

from coach.core.feedback import Grade
from content.questions import FollowUp, Question

_FOR_AN_EXAMPLE = FollowUp(
    question="Can you give me one real example? What happened, and what did you do?",
    key_points=("Gives a real example from work or study.",),
)
_FOR_MORE = "Can you tell me a little more about that?"


def follow_up(
    question: Question, graded: Grade, has_answered: Callable[[FollowUp], bool]
) -> list[FollowUp]:
    """About a point in doubt, or one that was missed, or else the bank's if it is still news."""
    if graded.status == "estimated":
        return list(filter(None, [question.follow_up]))
    if graded.worry and graded.worry.kind == "empty":
        return [_FOR_AN_EXAMPLE]
    probes = dict(enumerate(question.probes))
    doubts = [at for at, one in enumerate(graded.points) if one.verdict == "unsure"]
    misses = [at for at, one in enumerate(graded.points) if one.is_a_miss and at in probes]
    for at in [*doubts, *misses]:
        return [
            FollowUp(
                question=probes.get(at, _FOR_MORE),
                key_points=question.key_points[at : at + 1],
                counts=question.counts[at : at + 1],
                model_answer=question.model_answer,
            )
        ]
    return [further] if (further := question.follow_up) and not has_answered(further) else []
