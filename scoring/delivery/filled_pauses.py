"""“Um” and “uh”, found in the sound itself."""

import re
from collections.abc import Sequence

import numpy as np

from scoring.delivery.melody import PITCH_SECONDS
from scoring.marking.acoustics import FRAME_SECONDS, Matrix, Spelled
from scoring.marking.trellis import Placement

_SPELLED_FILLER = re.compile(r"h?[aeu]+[hr]?m*|h?m+|[ao]n|om")  # as wav2vec2 writes them
_SHORTEST = 0.26  # seconds
_STEADY = 1.5  # semitones


def filled_pauses(
    words: Sequence[Spelled], placed: Sequence[Placement], hertz: Matrix
) -> list[float]:
    """When the voice held one steady note that belongs to no word, in seconds.

    `words` are wav2vec2's, and `placed` the transcript's, whose last sounds may be held for long.
    """
    free = np.isfinite(hertz)
    for one in placed:
        first, last = (round(edge * FRAME_SECONDS / PITCH_SECONDS) for edge in (one.start, one.end))
        free[first:last] = False
    for word in words:
        if not _SPELLED_FILLER.fullmatch(word.text):
            # A word's sound begins a little before its first letter, and ends after its last.
            first, last = (
                max(0, round(time / PITCH_SECONDS)) for time in (word.start - 0.08, word.end + 0.16)
            )
            free[first:last] = False
    edges = np.flatnonzero(np.diff(np.r_[False, free, False].astype(int))).reshape(-1, 2)
    return [
        round(float(first) * PITCH_SECONDS, 2)
        for first, last in edges
        if (last - first) * PITCH_SECONDS >= _SHORTEST
        and np.std(12 * np.log2(hertz[first:last])) < _STEADY
    ]
