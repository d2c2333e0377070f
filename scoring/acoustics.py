"""The target laid over the audio twice: as wav2vec2's letters, and as phones."""

from collections.abc import Sequence
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from scoring.lexicon import PHONES, Lexicon, Phones
from scoring.text.normalize import Words
from scoring.trellis import Chain, Trellis

Matrix = NDArray[np.float32]

FRAME_SECONDS = 0.02
SILENCE = len(PHONES)  # the phone model's last column
_COLUMNS = {phone: column for column, phone in enumerate(PHONES)}
_MAX_VARIANTS = 6
_FLOOR = 12.0  # no single frame counts against a word by more than this


def phone_chain(phones: Phones) -> Chain:
    return tuple((_COLUMNS[phone], 2) for phone in phones)


def chain_phones(chain: Chain) -> Phones:
    return tuple(PHONES[column] for column, _ in chain)


def letter_chain(text: str, alphabet: str) -> Chain:
    """CTC's path: blanks may come between letters, and must between two of the same."""
    letters = [alphabet.index(letter) for letter in text if letter in alphabet]
    steps = []
    for previous, letter in zip([None, *letters], letters, strict=False):
        steps += [(alphabet.index("_"), int(previous == letter)), (letter, 1)]
    return tuple(steps[1:])


def _variants(words: Words, lexicon: Lexicon) -> list[Phones]:
    ways = product(*(lexicon.pronunciations(word) for word in words))
    return [sum(way, ()) for way in islice(ways, _MAX_VARIANTS)]


def align_phones(frames: Matrix, spoken: Sequence[Words], lexicon: Lexicon) -> Trellis:
    words = [[phone_chain(way) for way in _variants(piece, lexicon)] for piece in spoken]
    skip_costs = [4.0 + 4.0 * len(ways[0]) for ways in words]
    return Trellis(np.maximum(frames, -_FLOOR), words, [SILENCE], 3.0, skip_costs)


def align_letters(
    frames: Matrix, alphabet: str, spoken: Sequence[Words], lexicon: Lexicon
) -> Trellis:
    words = []
    for piece in spoken:
        # wav2vec2 may spell "by" as "buy", and that is no fault of the speaker's.
        alike = lexicon.words_sounding(_variants(piece, lexicon)[0])[:_MAX_VARIANTS]
        spellings = dict.fromkeys([" ".join(piece), *alike])
        words.append([letter_chain(spelling, alphabet) for spelling in spellings])
    rests = [alphabet.index("_"), alphabet.index(" ")]
    skip_costs = [_FLOOR * len(ways[0]) + 1 for ways in words]  # only if there is no room
    return Trellis(np.maximum(frames, -_FLOOR), words, rests, 4.0, skip_costs)


def spell(frames: Matrix, alphabet: str) -> str:
    """The letters that wav2vec2 heard, unrepaired."""
    best = frames.argmax(axis=1)
    changed = best[np.flatnonzero(np.diff(best, prepend=-1))]
    return " ".join("".join(alphabet[column] for column in changed).replace("_", "").split())
