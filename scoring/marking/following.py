"""How far a reader has come in a text, from the phones that were heard so far."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from scoring.marking.acoustics import Matrix, align_phones
from scoring.phonetics.lexicon import Phones
from scoring.phonetics.syllables import syllables

Ways = Sequence[Sequence[Phones]]  # of each word
Standing = Literal["finished", "doubtful", "unfinished"]

# The lead of the whole text over its best beginning. Chosen on the learners of the fit.
_FINISHED, _UNFINISHED = 6.0, 3.0


def words_read(chances: Matrix, words: Ways) -> tuple[int, list[int]]:
    """How many, and the frame at which each word ends."""
    trellis = align_phones(chances, words)
    count = int(np.argmax(trellis.prefix_fits()))
    return count, [
        one.end for one in align_phones(chances, words[:count]).placements
    ] if count else []


def lead_of_the_whole(chances: Matrix, words: Ways) -> float:
    *before, whole = align_phones(chances, words).prefix_fits()
    parts = syllables(words[-1][0]) if words[-1][0] else []
    if len(parts) > 1:  # a learner may stop inside a long last word
        before += align_phones(
            chances, [*words[:-1], *([part] for part in parts[:-1])]
        ).prefix_fits()
    return whole - max(before)


def standing(chances: Matrix, words: Ways) -> Standing:
    lead = lead_of_the_whole(chances, words)
    return "finished" if lead > _FINISHED else "unfinished" if lead < _UNFINISHED else "doubtful"
