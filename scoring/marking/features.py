"""The numbers that the fitted models read. Fitting and scoring share this code."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise
from statistics import median

import numpy as np

from scoring.marking.acoustics import (
    FRAME_SECONDS,
    SILENCE,
    Matrix,
    align_letters,
    align_phones,
    phone_chain,
    spell,
)
from scoring.marking.trellis import Scores, Trellis
from scoring.network import GOODNESS, STRESS, Indexes, log_softmax, sigmoid
from scoring.phonetics.expected import WEAK_WORDS, Expected
from scoring.phonetics.lexicon import PHONES, VOWELS, Lexicon, Phones, unstressed

DROPPED = len(PHONES)  # the last of a sound's rivals: nothing in its place
_IS_VOWEL = np.array([phone in VOWELS for phone in PHONES])
_SOUND_FEATURES = 3 * len(PHONES) + 2 + 30
_FIRST_LAYER = 768  # columns of wav2vec2's states
_ADDED_FRAMES = 3
_PAUSE_FRAMES = 6  # longer than the silence of a "t" or "k"


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the models said about one stretch of speech. Matrices have a row for each 20 ms."""

    expected: Sequence[Expected]  # of each target piece
    forced: Sequence[Sequence[float]]  # Whisper's log-probability of each piece's tokens
    encoder: Matrix  # Whisper's states
    letters: Matrix  # wav2vec2's log-probabilities
    states: Matrix  # wav2vec2's states
    alphabet: str


def phones_of(sound_features: Scores) -> list[str]:
    """Which sound each row is of."""
    first = _SOUND_FEATURES - 3 * len(PHONES) - 2
    return [PHONES[at] for at in sound_features[:, first : first + len(PHONES)].argmax(axis=1)]


def bare_sounds(states: Matrix, edges: Sequence[int]) -> Matrix:
    """Each sound in wav2vec2's earliest layer, which does not yet know what the word should be."""
    return np.array(
        [states[a:b, :_FIRST_LAYER].mean(axis=0, dtype=np.float32) for a, b in pairwise(edges)]
    )


def _squash(values: object) -> Scores:
    numbers = np.asarray(values, dtype=np.float64)
    squashed: Scores = np.sign(numbers) * np.log1p(np.abs(numbers))
    return squashed


def _without_inner_pauses(
    frames: Matrix, letters: Trellis, expected: Sequence[Expected]
) -> Indexes:
    """The frames to keep. "$3M" or "late—we" is one chain of sounds, yet a reader may rest in it."""
    is_silent = frames[:, : SILENCE + 1].argmax(axis=1) == SILENCE
    kept = np.ones(len(frames), bool)
    for one, placed in zip(expected, letters.placements, strict=True):
        if any(len(way.words) > 1 for way in one.ways):
            for silent, run in groupby(range(placed.start, placed.end), is_silent.__getitem__):
                if silent and len(pause := list(run)) >= _PAUSE_FRAMES:
                    kept[pause[1:-1]] = False
    return np.flatnonzero(kept)


class Reading:
    """Evidence aligned with its target. `frames` are the frame reader's."""

    def __init__(self, evidence: Evidence, frames: Matrix, lexicon: Lexicon) -> None:
        expected = evidence.expected
        self.letters = align_letters(evidence.letters, evidence.alphabet, expected, lexicon)
        self._kept = kept = _without_inner_pauses(frames, self.letters, expected)
        if len(kept) < len(frames):
            frames = frames[kept]
            evidence = replace(
                evidence,
                encoder=evidence.encoder[kept],
                letters=evidence.letters[kept],
                states=evidence.states[kept],
            )
            self.letters = align_letters(evidence.letters, evidence.alphabet, expected, lexicon)
        self.evidence, self._frames = evidence, frames
        self._chances = log_softmax(frames[:, : SILENCE + 1])
        self.phones = align_phones(
            self._chances, [[way.phones for way in one.ways] for one in expected]
        )
        self.count = len(expected)
        self.ways = [
            next((way for way in one.ways if phone_chain(way.phones) == placed.chain), one.ways[0])
            for one, placed in zip(expected, self.phones.placements, strict=True)
        ]
        # A word that the dictionary lacks has its place, and no features.
        self.checked = [word for word, way in enumerate(self.ways) if way.phones]
        self._placed = [word for word in self.checked if self.phones.placements[word].chain]

    @cached_property
    def rival_gains(self) -> dict[int, Scores]:
        """For each phone of each word said: the gain of each other phone, and last, of dropping it."""
        tables = {}
        for word in self._placed:
            gains = np.delete(self.phones.step_gains(word), [SILENCE, SILENCE + 1], axis=1)
            gains[np.arange(len(gains)), self._columns(word)] = -np.inf
            tables[word] = np.maximum(gains, -40)
        return tables

    @cached_property
    def added_gains(self) -> dict[int, Scores]:
        """For each edge of the phones of each word said: the gain of each phone added there."""
        tables = {}
        for word in self._placed:
            gains = self.phones.insertion_gains(word, _ADDED_FRAMES)[:, :SILENCE]
            edges, columns = np.arange(len(gains) - 1), self._columns(word)
            gains[edges, columns] = gains[edges + 1, columns] = -np.inf  # only a longer sound
            tables[word] = np.maximum(gains, -40)
        return tables

    def _columns(self, word: int) -> list[int]:
        return [column for column, _ in self.phones.placements[word].chain]

    def spelled(self, word: int) -> str:
        """wav2vec2's own letters where the word stands."""
        placed = self.phones.placements[word]
        frames = self.evidence.letters[max(0, placed.start - 1) : placed.end]
        return spell(frames, self.evidence.alphabet) if placed.chain else ""

    def between(self, gap: int, words: int = 0) -> str:
        """Its letters between two words, with `words` others between them; gap 0 is before the first."""
        placements, letters = self.letters.placements, self.evidence.letters
        start = placements[gap - 1].end if gap else 0
        end = placements[gap + words].start if gap + words < self.count else len(letters)
        return spell(letters[start:end], self.evidence.alphabet)

    def _is_weak(self, word: int) -> bool:
        return self.ways[word].words[0] in WEAK_WORDS

    def _means(self, word: int, table: Matrix) -> Matrix:
        edges = self.phones.placements[word].edges
        return np.array([table[start:end].mean(axis=0) for start, end in pairwise(edges)])

    def stress_levels(self, word: int) -> dict[int, float]:
        """How stressed each vowel sounded, by its place in the word."""
        levels = self._means(word, self._frames)[:, STRESS]
        return {
            at: float(levels[at])
            for at, phone in enumerate(self.ways[word].phones)
            if phone[:2] in VOWELS
        }

    def _stress_lead(self, word: int) -> float:
        """Of the vowel that should carry the stress, over the strongest other one."""
        phones, levels = self.ways[word].phones, self.stress_levels(word)
        main = [level for at, level in levels.items() if phones[at].endswith("1")]
        others = [level for at, level in levels.items() if not phones[at].endswith("1")]
        return max(main) - max(others) if main and others else 6.0

    @cached_property
    def sound_features(self) -> Scores:
        lengths = [np.diff(self.phones.placements[word].edges) for word in self._placed]
        usual = float(np.median(np.concatenate(lengths))) if lengths else 1.0
        return np.vstack([self._sound_rows(word, usual) for word in self.checked])

    def _sound_rows(self, word: int, usual_length: float) -> Scores:
        phones, placed = self.ways[word].phones, self.phones.placements[word]
        if not placed.chain:
            return np.zeros((len(phones), _SOUND_FEATURES))
        places, columns = np.arange(len(phones)), self._columns(word)
        usual = (one := self.evidence.expected[word]).ways[0].phones
        lengths, fits = np.diff(placed.edges), np.array(self.phones.step_fits(word))
        gains, added = self.rival_gains[word], self.added_gains[word]
        chances, read = self._means(word, np.exp(self._chances)), self._means(word, self._frames)
        goodness = read[:, GOODNESS][places, columns]
        peaks = [
            self._chances[a:b, column].max()
            for column, (a, b) in zip(columns, pairwise(placed.edges), strict=True)
        ]
        vowels, consonants = added[:, _IS_VOWEL].max(axis=1), added[:, ~_IS_VOWEL].max(axis=1)
        letters_sure = self._means(word, np.exp(self.evidence.letters.max(axis=1, keepdims=True)))
        measures = [
            fits,
            4 * fits / lengths,
            peaks,
            lengths,
            gains.max(axis=1),
            4 * gains.max(axis=1) / lengths,
            gains[:, -1],
            gains[:, :-1][:, _IS_VOWEL].max(axis=1),
            gains[:, :-1][:, ~_IS_VOWEL].max(axis=1),
            vowels[:-1],
            vowels[1:],
            consonants[:-1],
            consonants[1:],
            goodness,
            read[:, STRESS] * _IS_VOWEL[columns],
            *self._letter_fits_by_sound(word),
        ]
        plain = [
            np.log(lengths / usual_length),
            chances[places, columns],
            chances.max(axis=1),
            sigmoid(goodness),
            letters_sure[:, 0],
            *([phone.endswith(digit) for phone in phones] for digit in "012"),
            [phone not in unstressed(usual) for phone in unstressed(phones)],
            [
                any(other[at : at + 1] != phones[at : at + 1] for other in one.misreadings)
                for at in places
            ],
            places == 0,
            places == len(phones) - 1,
            np.ones(len(phones)),
        ]
        which = np.eye(len(PHONES))[columns]
        return np.column_stack(
            [_squash(measures).T, *plain, which, chances, _squash(np.maximum(gains, -6))]
        )

    def _letter_fits_by_sound(self, word: int) -> Scores:
        """How well the letters fit where each sound is: in all, and at worst."""
        edges, fits = self.phones.placements[word].edges, self.letters.frame_fits
        spans = [fits[max(0, start - 1) : end + 1] for start, end in pairwise(edges)]
        return np.array([(span.sum(), span.min()) for span in spans]).T

    def misreading(self, word: int) -> tuple[float, Phones]:
        """Of the readings that a heteronym's sentence rules out, the best one's gain and sounds."""
        wrong = self.evidence.expected[word].misreadings
        gains = ((self.phones.gain(word, phone_chain(way)), way) for way in wrong)
        return max(gains, default=(0.0, ()))

    @cached_property
    def word_features(self) -> Scores:
        own = np.array([self._own_features(word) for word in self.checked])
        # The first three columns sum up each kind of evidence; a word is judged in its company.
        core = own[:, :3]
        padded = np.pad(core, ((1, 1), (0, 0)))
        others = (core.sum(axis=0) - core) / max(1, len(own) - 1)
        position = np.arange(len(own))
        return np.column_stack(
            [own, padded[:-2], padded[2:], others, position == 0, position == len(own) - 1]
        )

    def _forced(self, word: int) -> list[float]:
        """Whisper may write "$3M" or "it's" in any way, so there its usual verdict stands in."""

        def is_plain(at: int) -> bool:
            one = self.evidence.expected[at]
            return one.is_plain and self.ways[at].words == one.ways[0].words and at in self.checked

        # After a name that it cannot spell, it is unsure of the next word too.
        follows_a_known_word = not word or word - 1 in self.checked
        if (
            is_plain(word)
            and follows_a_known_word
            and (word + 1 == self.count or "'" not in self.ways[word + 1].words[0][:2])
        ):
            return list(self.evidence.forced[word]) or [0.0]
        return [
            median(
                [sum(self.evidence.forced[at]) for at in range(self.count) if is_plain(at)]
                or [-0.2]
            )
        ]

    def _own_features(self, word: int) -> Scores:
        forced, placed = self._forced(word), self.phones.placements[word]
        letter_fits = self.letters.step_fits(word) or [-24.0]
        lengths = np.diff(placed.edges) if placed.chain else np.ones(1)
        phone_fits = np.array(self.phones.step_fits(word) or [-12.0])
        frame_fits = phone_fits / lengths
        measures = [
            sum(forced),
            sum(letter_fits),
            4 * frame_fits.mean(),
            *(self._rival_features(word, lengths) if placed.chain else [10.0] * 8),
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
            *self._gap_features(word),
            *(max(-60, trellis.gain(word, ())) for trellis in (self.letters, self.phones)),
            max(-40, self.misreading(word)[0]),
        ]
        one = self.evidence.expected[word]
        flags = [
            not placed.chain,
            self._is_weak(word),
            one.is_name,
            bool(one.misreadings),
            self.ways[word] != one.ways[0],
            np.mean(frame_fits < -1.5),
            np.mean(lengths <= 2),
            *self._certainty(word),
        ]
        return np.concatenate([_squash(measures), np.array(flags, dtype=np.float64)])

    def _rival_features(self, word: int, lengths: np.ndarray) -> list[float]:
        gains, columns = self.rival_gains[word], self._columns(word)
        best = gains.max(axis=1)
        return [
            best.max(),
            best.mean(),
            np.maximum(best, 0).sum(),
            4 * (best / lengths).max(),
            gains[:, -1].max(),
            self.added_gains[word].max(),
            self._means(word, self._frames)[:, GOODNESS][np.arange(len(columns)), columns].min(),
            self._stress_lead(word),
        ]

    def _gap_features(self, word: int) -> list[float]:
        """Sound just outside the word. How long a pause lasts is left to scoring.fluency."""
        features = []
        for trellis in (self.letters, self.phones):
            placements = trellis.placements
            start, end = placements[word].start, placements[word].end
            before = placements[word - 1].end if word else 0
            after = len(self._frames) if word + 1 == self.count else placements[word + 1].start
            gaps = ((max(before, start - 6), start), (end, min(after, end + 6)))
            features += [trellis.gap_fit(*gap) for gap in gaps]
        return features

    def _certainty(self, word: int) -> list[float]:
        """How sure each model was of anything at all, over the word."""
        tables = (self._chances, self.evidence.letters)
        return [float(np.exp(table[self._span(word)].max(axis=1)).mean()) for table in tables]

    def _span(self, word: int) -> slice:
        placed = self.phones.placements[word]
        start = min(placed.start, len(self._frames) - 1)
        return slice(start, max(placed.end, start + 1))

    @cached_property
    def word_states(self) -> Matrix:
        """Both models' hidden states, averaged over each word."""
        tables = (self.evidence.encoder, self.evidence.states)
        return np.array(
            [
                np.concatenate([table[span].mean(axis=0, dtype=np.float32) for table in tables])
                for span in map(self._span, self.checked)
            ]
        )

    @property
    def sentence_states(self) -> Matrix:
        """The same over all the words, without the pauses between them."""
        lengths = [span.stop - span.start for span in map(self._span, self.checked)]
        states: Matrix = np.average(self.word_states, axis=0, weights=lengths).astype(np.float32)
        return states

    def bare_sounds(self, word: int) -> Matrix:
        return bare_sounds(self.evidence.states, self.phones.placements[word].edges)

    @property
    def room_states(self) -> Matrix:
        """The earliest of wav2vec2's layers and Whisper's states, over the pauses too."""
        tables = (self.evidence.encoder, self.evidence.states[:, :_FIRST_LAYER])
        return np.concatenate([table.mean(axis=0, dtype=np.float32) for table in tables])

    @property
    def word_of_sound(self) -> Indexes:
        return np.repeat(
            np.arange(len(self.checked)), [len(self.ways[word].phones) for word in self.checked]
        )

    def seconds(self, word: int, offset: float = 0) -> tuple[float, float]:
        span = self._span(word)
        edges = int(self._kept[span.start]), int(self._kept[span.stop - 1]) + 1
        start, end = (round(max(0, offset + at * FRAME_SECONDS), 2) for at in edges)
        return start, end
