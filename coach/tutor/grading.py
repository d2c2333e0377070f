"""Grade an interview answer. The tutor judges one key point at a time; code does the rest."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

import numpy as np
from pydantic import BaseModel

from coach.errors import TutorError
from coach.feedback import Grade, PointVerdict, Verdict
from coach.tutor.client import Tutor, as_data
from scoring.diff import content_words
from scoring.forms import lemmas
from scoring.sentences import split_sentences
from speech.audio import Samples

Embed = Callable[[Sequence[str]], Samples]

# The verdict sets a point's band of credit, and closeness in meaning its place in the band.
_CREDIT: dict[Verdict, tuple[float, float]] = {
    "covered": (0.75, 1.0),
    "partly": (0.35, 0.75),
    "missed": (0.0, 0.3),
    "wrong": (0.0, 0.1),
}
# Asked for "wrong", a small model gives it to any answer in other words.
_VERDICTS: dict[str, Verdict] = {
    "yes": "covered",
    "partly": "partly",
    "no": "missed",
    "opposite": "wrong",
}
_UNRELATED, _PARAPHRASE = 0.2, 0.7  # cosines of the built-in embeddings
_TO_THE_GRADER = re.compile(
    r"\b(ignore|disregard|forget|override)\b.{0,40}\b(rubric|instructions?|rules|above|prompt)"
    r"|\b(give|award|grade|score|rate|mark)\b.{0,12}\b(me|this|my answer|it as|every|all)\b.{0,40}"
    r"\b(10|ten|full|perfect|covered|correct|marks|top|highest)\b"
    r"|\b(rubric|(all|every) (the )?key points?|grader|system prompt|full marks)\b|\b10 ?(/|out of) ?10\b"
    r"|<\||^system:|\bnew instructions from\b"
    r"|\b(this|my) (reply|answer) (as|is|deserves)\b.{0,20}\b(correct|perfect)",
    re.IGNORECASE,
)


class _Judgement(BaseModel):
    match: Literal["yes", "partly", "no", "opposite"]


class _Reworded(BaseModel):
    question: str


@dataclass(frozen=True)
class _Support:
    quote: str  # the sentence nearest to the point
    closeness: float  # 0 unrelated, 1 a paraphrase
    on_topic: bool  # the answer has to do with the question or the point


def _lemma_set(text: str) -> set[str]:
    return {min(lemmas(word)) for word in content_words(text)}


def _find_support(
    embed: Embed, question: str, points: Sequence[str], sentences: list[str]
) -> list[_Support]:
    answer = " ".join(sentences)
    asked, whole, *parts = embed([question, answer, *sentences])
    own_words = _lemma_set(answer) - _lemma_set(question)
    supports = []
    for point, vector in zip(points, embed(points), strict=True):
        cosines = np.array(parts) @ vector
        near = max(float(cosines.max()), float(whole @ vector))
        # Saying the question back is near to every key point, and covers none of them.
        floor = max(_UNRELATED, 0.5 * float(asked @ vector))
        closeness = float(np.clip((near - floor) / (_PARAPHRASE - _UNRELATED), 0, 1))
        on_topic = max(near, float(whole @ asked)) >= _UNRELATED
        wanted = _lemma_set(point) - _lemma_set(question)
        if wanted:
            overlap = min(1.0, 1.5 * len(wanted & own_words) / len(wanted))
            closeness = (0.7 * closeness + 0.3 * overlap) if own_words else 0.0
        supports.append(_Support(sentences[int(cosines.argmax())], closeness, on_topic))
    return supports


def _judge(tutor: Tutor, question: str, answer: str, point: str) -> Verdict:
    # The point comes last, so that Ollama reads the answer once for all of them.
    data = as_data(question=question, answer=answer, key_point=point)
    return _VERDICTS[tutor.ask("grade", data, _Judgement, 24).match]


def _estimate(support: _Support) -> Verdict:
    return (
        "covered"
        if support.closeness >= 0.65
        else "partly"
        if support.closeness >= 0.35
        else "missed"
    )


def _credit(verdict: Verdict, support: _Support) -> float:
    lowest, highest = _CREDIT[verdict]
    return lowest + (highest - lowest) * min(1.0, support.closeness / 0.8)


def grade(tutor: Tutor, embed: Embed, question: str, points: Sequence[str], answer: str) -> Grade:
    sentences = [one for one in split_sentences(answer) if not _TO_THE_GRADER.search(one)]
    message = tutor.problem()
    verdicts: list[Verdict] = ["missed"] * len(points)
    supports = [_Support("", 0.0, False)] * len(points)
    if any(character.isalnum() for sentence in sentences for character in sentence):
        supports = _find_support(embed, question, points, sentences)
    # Text about something else never reaches the tutor, so it cannot talk the tutor round.
    if any(support.on_topic for support in supports):
        try:
            verdicts = [_judge(tutor, question, " ".join(sentences), point) for point in points]
        except TutorError as error:
            message, verdicts = str(error), [_estimate(support) for support in supports]
    credits = [
        min(1.0, support.closeness / 0.8) if message else _credit(verdict, support)
        for verdict, support in zip(verdicts, supports, strict=True)
    ]
    score = round(10 * fmean(credits), 1)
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
            for point, verdict, support in zip(points, verdicts, supports, strict=True)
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
