"""What was said between the words of the target: a word once more, or one that is not in it."""

from collections.abc import Collection
from itertools import groupby

import numpy as np
from rapidfuzz import fuzz

from scoring.delivery.pace import FILLERS
from scoring.marking.align import Alignment
from scoring.marking.calibration import Judgement
from scoring.marking.features import Reading
from scoring.result import ExtraWord


def repeats_in(reading: Reading) -> dict[int, str]:
    """By gap: the words beside it that were said, or begun, once more there."""
    words, found = [" ".join(way.words) for way in reading.ways], {}
    for gap in range(reading.count + 1):
        stray = " ".join(dict.fromkeys(reading.between(gap).split()))
        beside = [
            " ".join(words[max(0, gap + n) : gap] if n < 0 else words[gap : gap + n])
            for n in (1, -1, 2, -2, 3, -3)
        ]
        likeness = [fuzz.ratio(stray, text) if stray else 0 for text in beside]
        if max(likeness) >= 65 or (len(stray) > 1 and beside[0].startswith(stray)):
            found[gap] = beside[int(np.argmax(likeness))]
    return found


def supported_extras(
    alignment: Alignment, reading: Reading, judgement: Judgement, repeats: Collection[int]
) -> list[ExtraWord]:
    extras = []
    for before, group in groupby(alignment.added, key=lambda extra: extra.before):
        if not {before - 1, before, before + 1}.isdisjoint(repeats):
            continue
        room = len(reading.between(before).replace(" ", ""))
        if room <= 2 and _is_an_added_sound(judgement, before):
            continue
        for extra in group:
            if extra.word not in FILLERS and room >= 0.6 * len(extra.word):
                extras.append(
                    ExtraWord(text="I" if extra.word == "i" else extra.word, before=before)
                )
                room -= round(0.6 * len(extra.word))
    return extras


def _is_an_added_sound(judgement: Judgement, gap: int) -> bool:
    """As the "e" of "e-school" is, and not the word "a"."""
    beside = ((judgement.words.get(gap - 1), -1), (judgement.words.get(gap), 0))
    return any(word and word.added[edge] >= 0.5 for word, edge in beside)
