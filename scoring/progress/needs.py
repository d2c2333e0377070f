"""Which sounds a learner needs most, and whether one has really got better."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scoring.marking.score import WEAK_SOUND
from scoring.phonetics.contrasts import harm_of
from scoring.phonetics.lexicon import VOWELS
from scoring.result import WordResult
from scoring.text.forms import lemmas

PATTERNS = ("endings", "clusters", "stress")
_HALF_LIFE_DAYS = 10
# Of a sound that is said well: the marks err, and its neighbours' faults rub off.
_USUAL_FAILURES = 0.08
_SURE, _SURE_OF_A_CHANGE = 0.05, 0.005
_EXPECTED_BY_LANGUAGE = 1.15


class Tries(NamedTuple):
    times: float
    failures: float

    @property
    def percent_right(self) -> int:
        return round(100 * max(0.0, 1 - self.failures / self.times))


def failed_sounds(word: WordResult) -> list[tuple[str, str | None]]:
    """Each with what was said for it: "" for nothing, and None where that is not known."""
    if word.slip and not word.sounds:  # an attempt that scorer 2 stored
        return [(word.slip.phone, word.slip.said or "")]
    slipped = word.fault.at if word.fault and word.slip else None
    return [
        (
            one.phone,
            (word.slip.said or "") if word.slip and at == slipped else one.said or one.leans_to,
        )
        for at, one in enumerate(word.sounds)
        if one.score < WEAK_SOUND or at == slipped or one.leans_to
    ]


def patterns_in(word: WordResult) -> Iterator[tuple[str, int]]:
    """With 1 if it failed there. A word that went wrong in another way shows nothing of it."""
    return ((name, failed) for name, failed in _patterns(word) if failed or not word.problem)


def _patterns(word: WordResult) -> Iterator[tuple[str, int]]:
    phones, text, fault = [one.phone for one in word.sounds], word.word.lower(), word.fault
    if word.problem == "missing" or not phones:
        return
    kind = fault.kind if fault else None
    is_added_to_it = bool(fault and kind == "added" and fault.at >= len(phones) - 1)
    if text.endswith(("s", "ed")) and len(text) > 3 and len(lemmas(text)) > 1:
        yield "endings", int(kind == "ending" or is_added_to_it)
    joined = {
        at + n
        for at in range(len(phones) - 1)
        if VOWELS.isdisjoint(phones[at : at + 2])
        for n in (0, 1)
    }
    if joined:
        yield "clusters", int(bool(fault and kind in ("added", "dropped") and fault.at in joined))
    if sum(phone in VOWELS for phone in phones) > 1:
        yield "stress", int(kind == "stress")


def tries_in(words: Iterable[WordResult]) -> dict[str, Tries]:
    """For every sound and pattern of a reading."""
    found: dict[str, Tries] = {}
    for word in (one for one in words if one.problem != "missing"):
        counts = [(one.phone, 1, 0) for one in word.sounds]
        counts += [(phone, 0, 1) for phone, _ in failed_sounds(word)]
        for name, count, failed in counts + [
            (name, 1, failed) for name, failed in patterns_in(word)
        ]:
            before = found.get(name, Tries(0, 0))
            found[name] = Tries(before.times + count, before.failures + failed)
    return found


def drilled_tries(word: WordResult, name: str) -> Tries | None:
    """For the one word that a drill asks for. If most of it was not said, nothing in it was right."""
    tries = tries_in([word]).get(name)
    is_another = not tries or 2 * len(failed_sounds(word)) > len(word.sounds)
    return Tries(1, 1) if word.problem and is_another else tries


def faded(days: Iterable[tuple[int, float, float]]) -> Tries:
    """From each day's age, tries and failures: old evidence counts for less."""
    weighted = [(0.5 ** (age / _HALF_LIFE_DAYS), count, failures) for age, count, failures in days]
    return Tries(
        sum(w * count for w, count, _ in weighted), sum(w * failed for w, _, failed in weighted)
    )


def is_a_need(tries: Tries) -> bool:
    """It fails often, and too often for chance. Chernoff's bound takes counts that are not whole."""
    if tries.failures < 2.5 or (rate := min(0.999, tries.failures / tries.times)) < 0.2:
        return False
    surprise = rate * math.log(rate / _USUAL_FAILURES) + (1 - rate) * math.log(
        (1 - rate) / (1 - _USUAL_FAILURES)
    )
    return math.exp(-tries.times * surprise) < _SURE


def is_good(tries: Tries) -> bool:
    return tries.times >= 4 and tries.failures <= 0.05 * tries.times


def need(name: str, tries: Tries, named_slips: float, is_expected: bool) -> float:
    """A failure for which another sound was heard counts twice. The first language only tips a balance."""
    rate = (tries.failures + named_slips) / (tries.times + 4)
    return rate * harm_of(name) * (_EXPECTED_BY_LANGUAGE if is_expected else 1)


def real_change(then: Tries, now: Tries) -> int:
    """1 for better, -1 for worse, and 0 where chance could have made it, by Fisher's exact test."""
    (old, old_failed), (new, new_failed) = (
        (round(one.times), round(min(one))) for one in (then, now)
    )
    failed, everything = old_failed + new_failed, old + new
    chances = [
        math.comb(new, count) * math.comb(old, failed - count) / math.comb(everything, failed)
        for count in range(min(new, failed) + 1)
    ]
    is_better = sum(chances[: new_failed + 1]) < _SURE_OF_A_CHANGE
    return is_better - (sum(chances[new_failed:]) < _SURE_OF_A_CHANGE)
