"""The target laid over the audio twice: as wav2vec2's letters, and as phones."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.marking.trellis import Chain, Trellis
from scoring.phonetics.expected import Expected
from scoring.phonetics.lexicon import PHONES, Lexicon, Phones, unstressed

Matrix = NDArray[np.float32]

FRAME_SECONDS = 0.02
SILENCE = len(PHONES)  # the phone reader's last column
_COLUMNS = {phone: column for column, phone in enumerate(PHONES)}
_ANY_SOUND: Chain = ((SILENCE + 1, 8),)  # stands for a word that the dictionary lacks
_FLOOR = 12.0  # no single frame counts against a word by more than this


def phone_chain(phones: Phones) -> Chain:
    return tuple((_COLUMNS[phone], 2) for phone in unstressed(phones)) or _ANY_SOUND


def letter_chain(text: str, alphabet: str) -> Chain:
    """CTC's path: blanks may come between letters, and must between two of the same."""
    letters = [alphabet.index(letter) for letter in text if letter in alphabet]
    steps = []
    for previous, letter in zip([None, *letters], letters, strict=False):
        steps += [(alphabet.index("_"), int(previous == letter)), (letter, 1)]
    return tuple(steps[1:])


def align_phones(frames: Matrix, words: Sequence[Sequence[Phones]]) -> Trellis:
    chains = [list(dict.fromkeys(map(phone_chain, ways))) for ways in words]
    skip_costs = [4.0 + 4.0 * (len(ways[0]) or 4) for ways in words]
    scores = np.c_[frames, frames[:, :SILENCE].max(axis=1) - 1]
    return Trellis(np.maximum(scores, -_FLOOR), chains, [SILENCE], 3.0, skip_costs)


def align_letters(
    frames: Matrix, alphabet: str, expected: Sequence[Expected], lexicon: Lexicon
) -> Trellis:
    words = []
    for one in expected:
        # wav2vec2 may spell "by" as "buy", and that is no fault of the speaker's.
        alike = lexicon.words_sounding(unstressed(one.ways[0].phones))[:6]
        spellings = dict.fromkeys([*(" ".join(way.words) for way in one.ways), *alike])
        words.append([letter_chain(spelling, alphabet) for spelling in spellings])
        if not one.ways[0].phones:
            words[-1].append(((len(alphabet), 4),))
    rests = [alphabet.index("_"), alphabet.index(" ")]
    skip_costs = [_FLOOR * len(ways[0]) + 1 for ways in words]  # only if there is no room
    scores = np.c_[frames, frames.max(axis=1) - 0.3]
    return Trellis(np.maximum(scores, -_FLOOR), words, rests, 4.0, skip_costs)


class Spelled(NamedTuple):
    text: str
    start: float  # seconds
    end: float


def spelled_words(frames: Matrix, alphabet: str, offset: float = 0) -> list[Spelled]:
    """The words that wav2vec2 heard, unrepaired."""
    best = frames.argmax(axis=1)
    changes = np.flatnonzero(np.diff(best, prepend=-1))
    letters = [
        (alphabet[best[at]], offset + at * FRAME_SECONDS)
        for at in changes
        if alphabet[best[at]] != "_"
    ]
    runs = (
        list(run) for is_space, run in groupby(letters, lambda one: one[0] == " ") if not is_space
    )
    return [
        Spelled("".join(one for one, _ in run), run[0][1], run[-1][1] + FRAME_SECONDS)
        for run in runs
    ]


def spell(frames: Matrix, alphabet: str) -> str:
    return " ".join(word.text for word in spelled_words(frames, alphabet))
