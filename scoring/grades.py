"""From verdicts on an answer's key points to its grade out of 10."""

from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Literal

Verdict = Literal["covered", "partly", "missed", "wrong"]

# Cosines of the built-in embeddings.
UNRELATED, PARAPHRASE = 0.2, 0.7
# The verdict sets a point's band of credit, and closeness in meaning its place in the band.
_BANDS: dict[Verdict, tuple[float, float]] = {
    "covered": (0.65, 1.0),
    "partly": (0.3, 0.75),
    "missed": (0.0, 0.35),
    "wrong": (0.0, 0.1),
}
# Closeness says nothing of a point such as "Gives an example", so there the verdict alone counts.
_OPEN_CREDIT: dict[Verdict, float] = {"covered": 1.0, "partly": 0.5}


def closeness(to_answer: float, to_question: float, wanted: set[str], own: set[str]) -> float:
    """0 to 1, from a point's cosines, and the words that it and the answer add to the question."""
    # Saying the question back is near to every key point, and covers none of them.
    floor = max(UNRELATED, 0.5 * to_question)
    near = min(1.0, max(0.0, (to_answer - floor) / (PARAPHRASE - UNRELATED)))
    if not wanted:
        return near
    return 0.7 * near + 0.3 * min(1.0, 1.5 * len(wanted & own) / len(wanted)) if own else 0.0


def _nearness(close: float) -> float:
    return min(1.0, close / 0.8)


def credit(odds: Mapping[Verdict, float], close: float) -> float:
    """A verdict that the tutor only leans to earns a part of its rivals' credit."""
    bands = ((share, *_BANDS[verdict]) for verdict, share in odds.items())
    return sum(share * (low + (high - low) * _nearness(close)) for share, low, high in bands)


def open_credit(odds: Mapping[Verdict, float]) -> float:
    return sum(share * _OPEN_CREDIT.get(verdict, 0) for verdict, share in odds.items())


def estimate(close: float) -> tuple[Verdict, float]:
    """A verdict and its credit from closeness alone."""
    return "covered" if close >= 0.65 else "partly" if close >= 0.35 else "missed", _nearness(close)


def out_of_ten(credits: Iterable[float]) -> float:
    return round(10 * fmean(credits), 1)


def in_words(grade: float) -> str:
    return "Strong answer" if grade >= 8 else "A good start" if grade >= 5 else "Not there yet"
