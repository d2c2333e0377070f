"""Share a target out among the stretches of speech that it was read in, and join their marks."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean

from rapidfuzz.distance import Indel, Levenshtein

from scoring.delivery.fluency import Timed, charges
from scoring.marking.acoustics import Matrix
from scoring.marking.marks import Marked
from scoring.marking.score import total_with_errors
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
    pieces: Sequence[str],
    marks: list[WordMark | None],
    added: list[ExtraWord],
    repeated: list[str],
    results: Sequence[Marked],
    pause_costs: Matrix,
) -> CalibratedEvidence:
    said = timed_words(pieces, marks)
    weights = [len(result.marks) for result in results]
    from_total, from_fluency = charges(said, len(repeated), pause_costs)
    fluency = fmean([one.fluency for one in results], weights) - from_fluency
    pronunciation = fmean([one.pronunciation for one in results], weights) - from_total
    seconds = said[-1].end - said[0].start if said else math.inf
    return CalibratedEvidence(
        marks=marks,
        added=added,
        repeated=repeated,
        other_text=all(one.other_text for one in results),
        other_voices=fmean([one.other_voices for one in results], weights) >= 0.5,
        pronunciation=round(headline(pronunciation, fluency, [one for one in marks if one]), 1),
        fluency=round(min(100, max(0, fluency)), 1),
        words_per_minute=round(60 * len(said) / max(seconds, 0.1)),
    )


def timed_words(pieces: Sequence[str], marks: Sequence[WordMark | None]) -> list[Timed]:
    """The words that were said. Punctuation that stands alone allows a comma's pause."""
    said: list[Timed] = []
    for piece, mark in zip(pieces, marks, strict=True):
        if mark and mark.start is not None and mark.end and not mark.is_unread:
            said.append(Timed(piece, mark.start, mark.end, len(mark.sounds)))
        elif said and not mark:
            said[-1] = said[-1]._replace(piece=said[-1].piece + ",")
    return said


def headline(pronunciation: float, fluency: float, words: Sequence[WordMark]) -> float:
    """The experts' learners never combined a good accent with a wrong word or a long freeze."""
    wrong = sum(min(1.0, max(0.0, (mark.risk - 0.7) / 0.2)) for mark in words)
    most = min(100 * total_with_errors(wrong, len(words)), fluency + 15)
    return max(0.0, min(pronunciation, most)) * share_of_the_text(words)


def share_of_the_text(words: Sequence[WordMark]) -> float:
    """The fit saw no reading that stopped half-way or was of another text, so this charges them."""
    unread = max(0, sum(mark.is_unread for mark in words) - 1) / len(words)
    return math.sqrt(1 - unread)
