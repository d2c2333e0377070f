"""What pauses, repeats and rushing cost. No term can fall as a pause grows or a word is repeated."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np

from scoring.marking.acoustics import Matrix

# Seconds of silence that cost nothing.
_INSIDE_A_PHRASE, _AT_A_COMMA, _AT_A_STOP = 0.1, 0.6, 1.1
_A_SENTENCE = 7  # words; in a longer text one stumble counts for less
_REPEAT_COST = 6.0
_RUSH_FROM, _RUSH_COST = 230, 0.2  # words a minute while speaking; points for each one more
_SOUNDS_A_WORD = 3.4


class Timed(NamedTuple):
    piece: str
    start: float
    end: float
    sounds: int


def overlong_pauses(words: Sequence[Timed]) -> list[float]:
    """After each word but the last: the seconds beyond what its punctuation allows."""

    def allowed(piece: str) -> float:
        ending = piece.rstrip("\"'”’)")[-1:]
        return (
            _AT_A_STOP
            if ending in ".!?…:"
            else _AT_A_COMMA
            if ending in ",;—–"
            else _INSIDE_A_PHRASE
        )

    return [
        max(0.0, following.start - one.end - allowed(one.piece))
        for one, following in pairwise(words)
    ]


def pause_measures(words: Sequence[Timed]) -> list[float]:
    """How long the pauses were in all, the longest one, and how many there were."""
    pauses = overlong_pauses(words) or [0.0]
    share = _A_SENTENCE / max(_A_SENTENCE, len(words))
    return [
        math.log1p(sum(pauses) * share),
        math.log1p(max(pauses)) * math.sqrt(share),
        fmean(min(1.0, pause / 0.3) for pause in pauses),
    ]


def speaking_rate(words: Sequence[Timed]) -> float:
    """Words of usual length a minute, with the pauses left out."""
    length = (len(words) + sum(one.sounds or _SOUNDS_A_WORD for one in words) / _SOUNDS_A_WORD) / 2
    return 60 * length / max(0.1, sum(one.end - one.start for one in words))


def rush_cost(words: Sequence[Timed]) -> float:
    return _RUSH_COST * max(0.0, speaking_rate(words) - _RUSH_FROM) if len(words) > 3 else 0.0


def charges(words: Sequence[Timed], repeats: int, pause_costs: Matrix) -> tuple[float, float]:
    """The points taken from pronunciation, and from fluency."""
    from_total, from_fluency = (100 * np.array(pause_measures(words)) @ pause_costs).tolist()
    repeating = _REPEAT_COST * repeats * _A_SENTENCE / max(_A_SENTENCE, len(words))
    return from_total, from_fluency + repeating + rush_cost(words)
