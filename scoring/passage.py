"""Share a long target out among the stretches of speech that it was read in."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from rapidfuzz.distance import Indel, Levenshtein

from scoring.normalize import as_written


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
