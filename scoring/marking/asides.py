"""Find the reading in a recording that also holds talk around it, or a false start."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from scoring.marking.acoustics import Spelled
from scoring.phonetics.expected import WEAK_WORDS, Expected
from scoring.text.forms import PRONOUNS
from scoring.text.normalize import Words

_MOST_ERRORS = 0.35  # of the target's letters; a worse match might cut a weak reading's own words
_NEAR = 0.55
_PAUSE_SECONDS = 0.3
_MARGIN_SECONDS = 0.3


class Found(NamedTuple):
    start: float  # seconds
    end: float
    restarted: bool  # what came before it began the same line


def _best_end(target: str, said: str) -> tuple[int, int]:
    """The fewest edits that make the target from a part of `said`, and where that part ends."""
    letters, places = np.array(list(said)), np.arange(len(said) + 1)
    costs = np.zeros(len(said) + 1, int)
    for letter in target:
        stepped = np.r_[costs[0] + 1, np.minimum(costs[1:] + 1, costs[:-1] + (letters != letter))]
        costs = np.minimum.accumulate(stepped - places) + places
    return int(costs.min()), len(said) - int(costs[::-1].argmin())


def find_reading(words: Sequence[Spelled], expected: Sequence[Expected]) -> Found | None:
    """None if the whole recording is to be marked. Of two equally good tries, the last counts."""
    target = "".join(word for one in expected for word in one.ways[0].words)
    said = "".join(word.text for word in words)
    if len(said) < len(target) + 4:
        return None
    errors, end = _best_end(target, said)
    if errors > _MOST_ERRORS * len(target) or not end:
        return None
    window = said[max(0, end - len(target) - errors) : end]
    start = end - _best_end(target[::-1], window[::-1])[1]
    edges = list(accumulate(len(word.text) for word in words))
    first, last = bisect_right(edges, start), bisect_left(edges, end)

    def is_aside(outside: Sequence[Spelled], pause: float, edge: Expected) -> bool:
        letters = sum(len(word.text) for word in outside)
        return letters >= 4 and (pause >= _PAUSE_SECONDS or (len(outside) >= 3 and edge.is_plain))

    before, after = words[:first], words[last + 1 :]
    lead = words[first].start - before[-1].end if before else 0
    tail = after[0].start - words[last].end if after else 0
    cuts_start, cuts_end = is_aside(before, lead, expected[0]), is_aside(after, tail, expected[-1])

    def begins(some: Sequence[Spelled]) -> bool:
        return _best_end(target[:6], "".join(word.text for word in some))[0] <= 1

    # In "please, um, close close the door" the first "close" is near enough to pass for "please".
    cuts_start = cuts_start and (begins(words[first : last + 1]) or not begins(before))
    if not (cuts_start or cuts_end):
        return None
    return Found(
        words[first].start - min(_MARGIN_SECONDS, 0.5 * lead) if cuts_start else 0,
        words[last].end + min(_MARGIN_SECONDS, 0.65 * tail) if cuts_end else math.inf,
        cuts_start and begins(before),
    )


def _nearness(target: Sequence[Words], letters: str) -> float:
    """Against the best part of the target, as a reading may simply have stopped early."""
    ours = "".join(word for words in target for word in words)
    return max(Indel.normalized_similarity(letters, part) for part in (ours, ours[: len(letters)]))


def is_far_from(target: Sequence[Words], spelled: str) -> bool:
    is_long_enough = min(sum(map(len, target)), len(spelled.split())) >= 3
    return is_long_enough and _nearness(target, spelled.replace(" ", "")) < _NEAR


def is_other_text(target: Sequence[Words], heard: Sequence[Words], spelled: str) -> bool:
    """Two recognisers agree on what was said, and it is not the target. A weak reading divides them."""
    wanted, written = ([word for words in side for word in words] for side in (target, heard))
    if min(len(wanted), len(written)) < 3:
        return False
    letters, theirs = spelled.replace(" ", ""), "".join(written)
    shared = len((set(written) & set(wanted)) - WEAK_WORDS - PRONOUNS) / len(set(written))
    near = max(_nearness(target, one) for one in (letters, theirs))
    agreed = Indel.normalized_similarity(letters, theirs)
    return shared <= 0.25 and near < _NEAR and agreed > max(0.7, near + 0.3)
