"""The experts' marks for each sound, moved onto the pronunciation that Sayso expects."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from scoring.marking.trellis import Scores
from scoring.phonetics.lexicon import Phones, unstressed

# The corpus's own symbols.
_IN_THE_DICTIONARY = {
    "AX": "AH", "AXR": "ER", "EE": "ER", "OO": "AA", "AR": "EH R", "IR": "IH R", "UR": "UH R",
    "TS": "T S", "DZ": "D Z", "TR": "T R", "DR": "D R",
}  # fmt: skip


class SoundLabels(NamedTuple):
    marks: Scores  # the experts' mean, from 0 (wrong) to 1; NaN for a sound that none of them had
    faulty: Scores  # the share of them who marked it
    added: Scores  # for each edge of the sounds: the share who heard another sound there


def _parse(labels: str) -> tuple[list[str], list[float], set[int]]:
    phones: list[str] = []
    marks, added = [], set()
    for token in re.findall(r"\[[^\]]*\]|\S+", labels):
        if token.startswith("["):
            added.add(len(phones))
        else:
            name = token.strip("{}()012")
            sounds = _IN_THE_DICTIONARY.get(name, name).split()
            phones += sounds
            marks += [{"(": 0.0, "{": 0.5}.get(token[0], 1.0)] * len(sounds)
    return phones, marks, added


def sound_labels(experts: Sequence[str], phones: Phones) -> SoundLabels:
    table = np.full((len(experts), len(phones)), np.nan)
    added = np.zeros(len(phones) + 1)
    for row, labels in zip(table, experts, strict=True):
        theirs, marks, extras = _parse(labels)
        for block in Levenshtein.opcodes(theirs, unstressed(phones)):
            if block.tag in ("equal", "replace"):
                row[block.dest_start : block.dest_end] = marks[block.src_start : block.src_end]
        added[
            [len(phones) if edge == len(theirs) else min(edge, len(phones)) for edge in extras]
        ] += 1
    counts = np.isfinite(table).sum(axis=0)
    known = np.where(counts, counts, np.nan)
    return SoundLabels(
        np.nansum(table, axis=0) / known, (table < 1).sum(axis=0) / known, added / len(experts)
    )


def labels_of_a_change(wanted: Phones, said: Phones) -> SoundLabels:
    """The same form, for a made-up error."""
    faulty, added = np.zeros(len(wanted)), np.zeros(len(wanted) + 1)
    for edit in Levenshtein.editops(unstressed(wanted), unstressed(said)):
        (added if edit.tag == "insert" else faulty)[edit.src_pos] = 1
    return SoundLabels(1 - 0.95 * faulty, faulty, added)
