"""From verdicts on an answer's key points to its grade out of 10."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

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


class Said(NamedTuple):
    """One sentence of an answer, against one key point."""

    cosine: float
    entails: float
    contradicts: float
    turns_it_round: bool  # one of the two has a "not"
    only_names: bool  # it is a list of terms
    is_for_another: bool  # it is nearer to another of the points


def by_entailment(nearest: Sequence[Said], whole: float, close: float) -> tuple[Verdict, float]:
    """`whole` is the chance that all of the answer entails the point.

    The model finds contradictions between unrelated sentences, so only a near one can deny a point.
    It also misses many paraphrases, so closeness still earns credit where nothing denies it.
    """
    best, statements = nearest[0], [one for one in nearest if not one.only_names]
    near = [one for one in statements if one.cosine > max(0.1, best.cosine - 0.2)]
    entailed = max([one.entails for one in near], default=0)
    if best.turns_it_round:
        is_denied = best.contradicts > 0.8 and best.cosine > (
            0.3 if best.contradicts > 0.9 else 0.45
        )
    else:
        is_sure = best.cosine > (0.6 if whole < 0.5 else 0.8) and not best.is_for_another
        is_denied = best.contradicts > 0.9 and is_sure
    if is_denied and entailed < 0.8:
        return "wrong", 0.0
    if max(entailed, 0 if best.only_names else whole) > 0.5:
        return "covered", 1.0
    doubtful = (
        best.only_names or best.is_for_another or (best.turns_it_round and best.contradicts > 0.6)
    )
    earned = max(_nearness(close) * (0.3 if doubtful else 0.9), 0.6 * (entailed > 0.3))
    return "covered" if earned >= 0.7 else "partly" if earned >= 0.35 else "missed", earned


def open_by_entailment(chance: float) -> tuple[Verdict, float]:
    verdict: Verdict = "covered" if chance > 0.5 else "partly" if chance > 0.3 else "missed"
    return verdict, _OPEN_CREDIT.get(verdict, 0)


def within_reach(tutors: float, checked: float) -> float:
    """A tutor may find more in an answer than the built-in check does, but not all that it lacks."""
    return min(tutors, checked + 0.4)


def out_of_ten(credits: Iterable[float]) -> float:
    return round(10 * fmean(credits), 1)


def in_words(grade: float) -> str:
    return "Strong answer" if grade >= 8 else "A good start" if grade >= 5 else "Not there yet"
