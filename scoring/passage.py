"""Share a target out among the stretches of speech that it was read in, and join their marks."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean

from rapidfuzz.distance import Indel, Levenshtein

from scoring.marks import Marked
from scoring.result import CalibratedEvidence, ExtraWord, WordMark
from scoring.text.normalize import as_written


def _letters(piece: str) -> str:
    return "".join(as_written(piece))


def share_out(pieces: Sequence[str], transcripts: Sequence[str]) -> list[range]:
    """For each transcript, the target pieces that were read in it. Every piece is in one range."""
    written = [_letters(piece) + " " for piece in pieces]
    heard = ["".join(_letters(word) + " " for word in text.split()) for text in transcripts]
    target, said = "".join(written), "".join(heard)
    # Letters, not words: a misheard word still mostly matches, and so holds its place.
    metric = Levenshtein if len(said) > len(target) * 0.8 else Indel
    blocks = [block for block in metric.opcodes(said, target) if block.src_end > block.src_start]
    middles = [
        end - len(word) / 2
        for word, end in zip(written, accumulate(map(len, written)), strict=True)
    ]
    cuts = [0]
    for edge in accumulate(map(len, heard[:-1])):
        block = next((block for block in blocks if block.src_end >= edge), None)
        place = min(block.dest_end, block.dest_start + edge - block.src_start) if block else 0
        cuts.append(max(cuts[-1], bisect_left(middles, place)))
    return [range(start, end) for start, end in zip(cuts, [*cuts[1:], len(pieces)], strict=True)]


def combine(
    marks: list[WordMark | None], added: list[ExtraWord], results: list[Marked]
) -> CalibratedEvidence:
    words = [mark for mark in marks if mark]
    said = [
        (mark.start, mark.end)
        for mark in words
        if mark.start is not None and mark.end and not mark.absent
    ]
    weights = [len(result.marks) for result in results]
    seconds = said[-1][1] - said[0][0] if said else math.inf
    pronunciation = fmean([one.pronunciation for one in results], weights)
    return CalibratedEvidence(
        marks=marks,
        added=added,
        pronunciation=round(pronunciation * share_of_the_text(words), 1),
        fluency=round(fmean([one.fluency for one in results], weights), 1),
        words_per_minute=round(60 * len(said) / max(seconds, 0.1)),
    )


def share_of_the_text(words: Sequence[WordMark]) -> float:
    """The fit saw no reading that stopped half-way or was of another text, so this charges them."""
    unread = max(0, sum(mark.absent and mark.risk >= 0.95 for mark in words) - 1) / len(words)
    right = sum(mark.risk < 0.8 for mark in words) / len(words) if len(words) > 2 else 1
    return math.sqrt(1 - unread) * min(1, max(0.3, right / 0.3))
