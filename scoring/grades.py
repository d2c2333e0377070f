"""From the chances of each verdict on an answer's key points to its grade out of 10."""

from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Literal

Verdict = Literal["covered", "partly", "missed", "wrong", "unsure"]
Concern = Literal["unsafe", "dishonest", "unkind", "doubtful", "reversed", "empty"]

VERDICTS: tuple[Verdict, ...] = ("covered", "partly", "missed", "wrong")  # that have a chance
HARMS: tuple[Concern, ...] = ("unsafe", "dishonest", "unkind")
_MOST: dict[Concern, float] = dict.fromkeys(HARMS, 3) | {"reversed": 3, "empty": 4, "doubtful": 4}
_UNRELATED, _PARAPHRASE = 0.2, 0.7  # cosines of the built-in embeddings


def _between(value: float, low: float, high: float) -> float:
    return min(1.0, max(0.0, (value - low) / (high - low)))


def credit(odds: Mapping[Verdict, float]) -> float:
    """What the point can be expected to earn. Near certainty earns all of it, or nothing."""
    return _between(odds.get("covered", 0) + odds.get("partly", 0) / 2, 0.05, 0.88)


def verdict(odds: Mapping[Verdict, float], least: float) -> Verdict:
    likeliest = max(odds, key=odds.__getitem__)
    return likeliest if odds[likeliest] >= least else "unsure"


def most_points(content_words: int) -> int:
    """That one sentence can earn. A point takes a word for what is done, and one for to what."""
    return max(1, content_words // 2)


def closeness(to_answer: float, to_question: float, shared: float) -> float:
    """0 to 1, from a point's cosines, and the share of its own words that the answer has."""
    floor = max(_UNRELATED, to_question / 2)
    near = _between(to_answer, floor, floor + _PARAPHRASE - _UNRELATED)
    return _between(0.7 * near + 0.3 * min(1, 1.5 * shared), 0, 0.8)


def estimate(close: float) -> Verdict:
    return "covered" if close >= 0.8 else "partly" if close >= 0.45 else "missed"


def as_a_whole_answer(found: Verdict, earned: float, close: float) -> float:
    """An only point is a whole model answer, so there it also counts how much of it was said."""
    weight = 0.3 if found == "covered" else 0.7
    return weight * close + (1 - weight) * earned


def within_reach(tutors: float, checked: float) -> float:
    """A tutor may find more in an answer than the built-in check does, but not all that it lacks."""
    return min(tutors, checked + 0.4)


def out_of_ten(credits: Iterable[float], concern: Concern | None) -> float:
    return round(min(10 * fmean(credits), _MOST[concern] if concern else 10), 1)


def in_words(grade: float) -> str:
    return "Strong answer" if grade >= 8 else "A good start" if grade >= 5 else "Not there yet"
