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


def by_entailment(
    nearest: Sequence[Said], whole: float, close: float, is_only_point: bool
) -> tuple[Verdict, float]:
    """`whole` is the chance that all of the answer entails the point.

    The model finds contradictions between unrelated sentences, so only a near one can deny a point.
    It also misses some paraphrases, so closeness still earns credit where nothing denies it.
    An only point is a whole answer, so there it counts for more how much of it was said.
    """
    best, statements = nearest[0], [one for one in nearest if not one.only_names]
    near = [one for one in statements if one.cosine > max(0.1, best.cosine - 0.3)]
    # A sentence on another point often passes for this one too, unless the rest bears it out.
    is_borne_out = whole > 0.2 and close >= 0.1
    entailed = max(
        [one.entails for one in near if not one.is_for_another or is_borne_out], default=0
    )
    if best.turns_it_round:
        is_denied = best.contradicts > 0.8 and best.cosine > 0.3
    else:
        # With no "not", an answer is turned round in nearly the point's own words.
        is_alike = best.cosine > (0.72 if is_only_point else 0.6)
        is_denied = best.contradicts > 0.9 and is_alike and not best.is_for_another
    if is_denied and max([one.entails for one in near], default=0) < 0.8:
        return "wrong", 0.4 * _nearness(close) * (is_only_point and not best.turns_it_round)
    chance = max(entailed, 0 if best.is_for_another and close < 0.1 else whole)
    if chance > 0.5:
        least = 0.45 if is_only_point else 0.95
        return "covered", least + (1 - least) * _nearness(close)
    is_opposed = best.contradicts > (0.6 if best.turns_it_round else 0.9)
    if best.only_names or (not is_only_point and (best.is_for_another or is_opposed)):
        trust = 0.3
    else:
        trust = 1 if chance > 0.02 else 0.85 if is_only_point else 0.55
    earned = max(_nearness(close) * trust, 0.6 * (chance > 0.3))
    return "covered" if earned > 0.7 else "partly" if earned >= 0.35 else "missed", earned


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
