"""An interview's questions for one advert: general ones, its field's nearest, and its own duties."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from pydantic import BaseModel

from coach.adverts.advert import Advert
from coach.core.errors import TutorError
from coach.language.built_in import Embed
from coach.tutor.messages import as_data
from content.fields import GENERAL, JobField
from content.questions import Question
from scoring.grammar.diff import content_words

if TYPE_CHECKING:
    from coach.tutor.client import Tutor

_STORY_POINT = "Says what the result was."


class _Asked(BaseModel):
    question: str


def _about(duty: str, wording: str, topic: str) -> Question:
    return Question(
        topic=topic,
        question=wording,
        key_points=("Says what you have done that is like this.", "Says how you do it well."),
        probes=(
            "Have you done something like this, at work or at home?",
            "What do you do to get it right?",
        ),
        model_answer="I did this every day in my last job. I work carefully, and I always check my work.",
        terms=tuple(content_words(duty)[:5]),
    )


def _by_the_tutor(tutor: Tutor, embed: Embed, duty: str) -> str | None:
    def fault_in(reply: _Asked) -> str | None:
        text = reply.question.strip()
        is_plain = (
            text.endswith("?")
            and text.count("?") == 1
            and text.isprintable()
            and len(text.split()) <= 25
        )
        wanted, asked = embed([duty, text])
        is_about_it = {*content_words(duty)} & {*content_words(text)} and wanted @ asked >= 0.45
        return None if is_plain and is_about_it else "Ask one short question about that duty."

    with suppress(TutorError):
        return tutor.ask("job_question", as_data(duty=duty), _Asked, 60, fault_in).question.strip()
    return None


def job_questions(
    tutor: Tutor, embed: Embed, advert: Advert, bank: Sequence[Question], length: int
) -> dict[str, tuple[Question, ...]]:
    """For each field that the advert may be of, the likeliest first."""
    wording = _by_the_tutor(tutor, embed, advert.duties[2]) if len(advert.duties) > 2 else None
    return {
        field.name if field else "Other work": tuple(
            _of_field(embed, advert, field, bank, length, wording)
        )
        for field in advert.fields
    }


def _of_field(
    embed: Embed,
    advert: Advert,
    field: JobField | None,
    bank: Sequence[Question],
    length: int,
    wording: str | None,
) -> list[Question]:
    general = [one for one in bank if one.topic == GENERAL]
    own = [one for one in bank if field and one.topic in field.topics]
    if own:
        nearness = embed([one.question for one in own]) @ advert.vector
        own = [own[at] for at in (-nearness).argsort()]
    stories = [one for one in own if _STORY_POINT in one.key_points][:1]
    topic = own[0].topic if own and field and len(field.topics) == 1 else GENERAL
    wordings = ("What experience do you have of this?", "How would you do this well?")
    duties = [
        _about(duty, f"The advert says: “{duty}”. {wordings[at % 2]}", topic)
        for at, duty in enumerate(advert.duties[: 2 if own else 4])
    ]
    if wording:
        duties.append(_about(advert.duties[2], wording, topic))
    rest = [one for one in own if one not in stories]
    ordered = [
        *general[:1],
        *rest[:1],
        *duties[:1],
        *rest[1:2],
        *stories,
        *duties[1:],
        *rest[2:],
        *general[1:],
    ]
    return ordered[: length or max(6, len(duties) + 4 * bool(own))]
