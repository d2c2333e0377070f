"""How far a reader has come in a text, from the phones that were heard so far."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Literal

import numpy as np
from rapidfuzz.distance import Levenshtein

from scoring.marking.acoustics import Matrix, align_phones
from scoring.marking.trellis import Trellis
from scoring.phonetics.lexicon import VOWELS, Lexicon, Phones
from scoring.phonetics.syllables import syllables
from scoring.text.normalize import as_written

Ways = Sequence[Sequence[Phones]]  # of each word
Standing = Literal["over", "finished", "doubtful", "unfinished"]

# The lead of the whole text over its best beginning. Chosen on the learners of the fit.
_FINISHED, _UNFINISHED = 6.0, 3.0
_AFTER_THE_END = 5  # frames
_ALIKE = {
    phone: group[0]
    for group in map(
        str.split, ("P B", "T D", "K G", "F V W", "S Z TH DH SH ZH CH JH", "L R", "M N NG")
    )
    for phone in group
}


def words_read(chances: Matrix, words: Ways) -> tuple[int, list[int]]:
    """How many, and the frame at which each word ends."""
    trellis = align_phones(chances, words)
    count = int(np.argmax(trellis.prefix_fits()))
    return count, [
        one.end for one in align_phones(chances, words[:count]).placements
    ] if count else []


def lead_of_the_whole(trellis: Trellis, chances: Matrix, words: Ways) -> float:
    *before, whole = trellis.prefix_fits()
    parts = syllables(words[-1][0]) if words[-1][0] else []
    if len(parts) > 1:  # a learner may stop inside a long last word
        before += align_phones(
            chances, [*words[:-1], *([part] for part in parts[:-1])]
        ).prefix_fits()
    return whole - max(before)


def standing(chances: Matrix, words: Ways, frames: int) -> Standing:
    """It is "over" if the last sound was heard, and ended well before these `frames` did."""
    trellis = align_phones(chances, words)
    if (lead := lead_of_the_whole(trellis, chances, words)) <= _FINISHED:
        return "unfinished" if lead < _UNFINISHED else "doubtful"
    last = trellis.placements[-1]
    was_heard = bool(last.chain) and trellis.gain(len(words) - 1, last.chain[:-1]) < 0
    return "over" if was_heard and last.end + _AFTER_THE_END <= frames else "finished"


def _roughly(pieces: Sequence[str], lexicon: Lexicon) -> list[str]:
    """Its sounds, with those that learners and recognisers mix up made one."""
    words = (word for piece in pieces for word in as_written(piece))
    phones = (phone for word in words for phone in lexicon.pronunciations(word)[0])
    return ["A" if phone in VOWELS else _ALIKE.get(phone, phone) for phone in phones]


def _sound_alike(one: Sequence[str], other: Sequence[str], lexicon: Lexicon) -> bool:
    first, second = _roughly(one, lexicon), _roughly(other, lexicon)
    return Levenshtein.distance(first, second) <= max(len(first), len(second)) / 4


def as_scripted(
    heard: Sequence[str], script: Sequence[str], lexicon: Lexicon
) -> tuple[list[str], set[int]]:
    """What was meant, and which of those pieces are the script's. A speaker's own words stay."""
    ours, theirs = (list(map(as_written, side)) for side in (heard, script))
    *runs, _ = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    if (
        not runs
        or 2 * sum(run.size for run in runs) < len(heard)
        or max(run.size for run in runs) < 2
    ):
        return list(heard), set()
    pieces: list[str] = []
    scripted: set[int] = set()

    def add(said: Sequence[str], written: Sequence[str]) -> None:
        if said == written or (
            said and written and len(said) <= 3 and _sound_alike(said, written, lexicon)
        ):
            scripted.update(range(len(pieces), len(pieces) + len(written)))
            said = written
        pieces.extend(said)

    at, place = 0, max(0, runs[0].b - runs[0].a)
    for run in runs:
        add(heard[at : run.a], script[place : run.b])
        add(same := script[run.b : run.b + run.size], same)
        at, place = run.a + run.size, run.b + run.size
    add(heard[at:], script[place : place + len(heard) - at])
    return pieces, scripted
