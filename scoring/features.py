"""The numbers that the fitted models read. Fitting and scoring share this code."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from scoring.acoustics import SILENCE, Matrix, align_letters, align_phones, chain_phones, spell
from scoring.lexicon import PHONES, VOWELS, Lexicon, unstressed
from scoring.text.normalize import Words
from scoring.trellis import Scores

_NUMBER_WORDS = frozenset(
    "zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty "
    "sixty seventy eighty ninety hundred thousand".split()
)
_WEAK_WORDS = frozenset(
    "a an the to of and or for in on at as is are was were be been am has have had do does did it "
    "its he her his him we you your our them that than but can will would from with".split()
)
_IS_VOWEL = np.array([phone in VOWELS for phone in PHONES])
PAUSE_FRAMES = 12  # a quarter of a second


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the models said about one stretch of speech. Matrices have a row for each 20 ms."""

    spoken: Sequence[Words]  # the words of each target piece
    forced: Sequence[Sequence[float]]  # Whisper's log-probability of each piece's tokens
    encoder: Matrix  # Whisper's states
    letters: Matrix  # wav2vec2's log-probabilities
    states: Matrix  # wav2vec2's states
    alphabet: str


def _squash(values: object) -> Scores:
    numbers = np.asarray(values, dtype=np.float64)
    squashed: Scores = np.sign(numbers) * np.log1p(np.abs(numbers))
    return squashed


class Reading:
    """Evidence aligned with its target."""

    def __init__(self, evidence: Evidence, phone_frames: Matrix, lexicon: Lexicon) -> None:
        self.evidence, self.lexicon, self._phone_frames = evidence, lexicon, phone_frames
        self.phones = align_phones(phone_frames, evidence.spoken, lexicon)
        self.letters = align_letters(evidence.letters, evidence.alphabet, evidence.spoken, lexicon)
        self.count = len(evidence.spoken)

    @cached_property
    def rival_gains(self) -> list[Scores]:
        """For each word and phone: the gain of each other phone, and last, of dropping it."""
        tables = []
        for word, placed in enumerate(self.phones.placements):
            gains = np.delete(self.phones.step_gains(word), SILENCE, axis=1)
            gains[np.arange(len(gains)), [column for column, _ in placed.chain]] = -np.inf
            tables.append(np.maximum(gains, -40))
        return tables

    def spelled(self, word: int) -> str:
        """wav2vec2's own letters where the word stands."""
        placed = self.phones.placements[word]
        frames = self.evidence.letters[max(0, placed.start - 1) : placed.end]
        return spell(frames, self.evidence.alphabet) if placed.chain else ""

    def stressed(self, word: int) -> list[bool]:
        """For each phone, whether it is a consonant or a vowel that carries stress."""
        phones = chain_phones(self.phones.placements[word].chain)
        words = self.evidence.spoken[word]
        ways = self.lexicon.stressed(words[0]) if len(words) == 1 else []
        way = next((way for way in ways if unstressed(way) == phones), phones)
        weak = words[0] in _WEAK_WORDS
        return [not (phone.endswith("0") or (weak and phone[:2] in VOWELS)) for phone in way]

    @cached_property
    def word_features(self) -> Scores:
        own = np.array([self._own_features(word) for word in range(self.count)])
        # The first three columns sum up each kind of evidence; a word is judged in its company.
        core = own[:, :3]
        padded = np.pad(core, ((1, 1), (0, 0)))
        others = (core.sum(axis=0) - core) / max(1, self.count - 1)
        position = np.arange(self.count)
        return np.column_stack(
            [own, padded[:-2], padded[2:], others, position == 0, position == self.count - 1]
        )

    def _own_features(self, word: int) -> Scores:
        words, forced = self.evidence.spoken[word], list(self.evidence.forced[word]) or [0.0]
        placed = self.phones.placements[word]
        letter_fits = self.letters.step_fits(word) or [-24.0]
        lengths = np.diff(placed.edges) if placed.chain else np.ones(1)
        phone_fits = np.array(self.phones.step_fits(word) or [-12.0])
        frame_fits = phone_fits / lengths
        measures = [
            sum(forced),
            sum(letter_fits),
            4 * frame_fits.mean(),
            min(forced),
            forced[0],
            np.mean(forced),
            30 * sum(forced),
            min(letter_fits),
            4 * np.mean(letter_fits),
            phone_fits.sum(),
            phone_fits.min(),
            4 * frame_fits.min(),
            4 * np.median(frame_fits),
            4 * phone_fits.sum() / lengths.sum(),
            lengths.mean(),
            lengths.max(),
            len(lengths),
            len(forced),
            *self._rival_features(word, lengths),
            *self._gap_features(word),
        ]
        flags = [
            not placed.chain,
            words[0] in _WEAK_WORDS,
            words[0] in _NUMBER_WORDS,
            np.mean(frame_fits < -1.5),
            np.mean(lengths <= 2),
            *self._certainty(word),
        ]
        return np.concatenate([_squash(measures), np.array(flags, dtype=np.float64)])

    def _rival_features(self, word: int, lengths: np.ndarray) -> list[float]:
        gains = self.rival_gains[word]
        if not len(gains):
            return [10.0] * 8
        best, full = gains.max(axis=1), np.array(self.stressed(word))
        vowel = _IS_VOWEL[[column for column, _ in self.phones.placements[word].chain]]
        kinds = (~vowel, vowel & full, ~full)
        return [
            best.max(),
            best.mean(),
            np.maximum(best, 0).sum(),
            4 * (best / lengths).max(),
            gains[:, -1].max(),
            *(best[kind].max(initial=-10) for kind in kinds),
        ]

    def _gap_features(self, word: int) -> list[float]:
        features = []
        for trellis in (self.letters, self.phones):
            placements = trellis.placements
            before = placements[word - 1].end if word else 0
            last = word + 1 == self.count
            after = len(self.evidence.letters) if last else placements[word + 1].start
            gaps = ((before, placements[word].start), (placements[word].end, after))
            features += [trellis.gap_fit(*gap) for gap in gaps]
        return features

    def _certainty(self, word: int) -> list[float]:
        """How sure each model was of anything at all, over the word."""
        start, end = self._span(word)
        tables = (self._phone_frames, self.evidence.letters)
        return [float(np.exp(table[start:end].max(axis=1)).mean()) for table in tables]

    def _span(self, word: int) -> tuple[int, int]:
        placed = self.phones.placements[word]
        start = min(placed.start, len(self.evidence.letters) - 1)
        return start, max(placed.end, start + 1)

    @cached_property
    def word_states(self) -> Matrix:
        """Both models' hidden states, averaged over each word."""
        tables = (self.evidence.encoder, self.evidence.states)
        return np.array(
            [
                np.concatenate(
                    [table[start:end].mean(axis=0, dtype=np.float32) for table in tables]
                )
                for start, end in map(self._span, range(self.count))
            ]
        )

    @cached_property
    def sentence_states(self) -> Matrix:
        """The same from the first word to the last, pauses included."""
        start, end = self._span(0)[0], self._span(self.count - 1)[1]
        tables = (self.evidence.encoder, self.evidence.states)
        return np.concatenate([table[start:end].mean(axis=0, dtype=np.float32) for table in tables])

    @cached_property
    def pace_features(self) -> Scores:
        """Speed, pauses, and sound between the words, such as repeats and fillers."""
        said = [placed for placed in self.phones.placements if placed.chain]
        if not said:
            return np.zeros(10)
        lengths = np.concatenate([np.diff(placed.edges) for placed in said])
        gaps = np.array([0] + [b.start - a.end for a, b in pairwise(said)])
        frames = said[-1].end - said[0].start
        inside = sum(sum(self.phones.step_fits(word)) for word in range(self.count))
        return _squash(
            [
                frames / len(lengths),
                lengths.mean(),
                np.median(lengths),
                lengths.std(),
                gaps.max() / 5,
                gaps.sum() / len(said),
                10 * np.mean(gaps >= PAUSE_FRAMES),
                10 * np.mean(gaps >= 3),
                (inside - self.phones.total) / len(said),
                min(len(said), 12),
            ]
        )
