"""The fitted models that turn a reading's evidence into the marks that experts would give."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.marking.acoustics import Matrix
from scoring.marking.features import DROPPED, Reading
from scoring.marking.trellis import Scores
from scoring.network import Indexes, Rows, Weights, judge_rows, read_frames, sigmoid

_SAME_MODEL = 0.98  # correlation of signatures
_LONE_FEATURES = 11  # those that a word's own row begins with


@dataclass(frozen=True, eq=False)
class WordJudgement:
    score: float  # 0 to 100
    risk: float  # the chance that it was said wrongly
    wrong_stress: float  # a chance too, as are all that follow but the scores
    absent: float
    sound_scores: Scores
    faulty: Scores  # for each sound
    added: Scores  # for each edge of its sounds
    # For each sound and each rival: that it was the rival, if it was one of the two.
    contrasts: Scores
    by_ear: Scores  # the same, from the sound alone


@dataclass(frozen=True)
class Judgement:
    words: dict[int, WordJudgement]  # those that could be checked
    pronunciation: float  # both before any pause is charged
    fluency: float
    impression: float  # from the voice alone, whatever the words were meant to be
    other_voices: float  # the chance that they can be heard in the room


def rows_of(
    sounds: Scores, words: Scores, word_of_sound: Indexes, of_words: Matrix, of_sentence: Matrix
) -> Rows:
    """A reading's own evidence, with how its words and its whole struck the linear models."""
    overall = np.concatenate([of_sentence, of_words.mean(axis=0), words[:, :3].mean(axis=0)])
    return Rows(
        sounds, np.c_[words, of_words], overall[None], word_of_sound, np.zeros(len(words), np.intp)
    )


def lone_inputs(word_features: Scores, sounds: Matrix, word: Matrix) -> Scores:
    """Few, and blind to which word it is: the recordings of lone words hold only ten."""
    return np.concatenate([word_features[:_LONE_FEATURES], word[:2], [sounds[:, 1].max()]])


def contrast_inputs(sound_features: Scores, sounds: Matrix, risks: Matrix) -> Scores:
    """For each sound, a row for each rival. `risks` are the logits of each sound's word."""
    gains = sound_features[:, -DROPPED - 1 :]
    shared = (gains.max(axis=1), sounds[:, 1], risks)
    return np.stack(
        [gains, *(np.broadcast_to(one[:, None], gains.shape) for one in shared)], axis=2
    )


def leads_over(columns: Sequence[int], logits: Matrix) -> Matrix:
    """For each sound: how much likelier each phone is than the one that was meant."""
    leads: Matrix = logits - logits[np.arange(len(logits)), columns, None]
    return leads


class Calibration:
    def __init__(self, arrays: Mapping[str, NDArray[np.floating]]) -> None:
        """Each array is named "network/layer.part"."""
        networks: dict[str, dict[str, Matrix]] = defaultdict(dict)
        for key, array in arrays.items():
            network, _, part = key.partition("/")
            networks[network][part] = array.astype(np.float32)
        self._networks = {name: Weights(parts) for name, parts in networks.items()}
        self._judges = [one for name, one in self._networks.items() if name.startswith("judge")]
        self._signature = networks["whisper"]["signature"]  # of the model that it was fitted on
        self.pause_costs = networks["pauses"]["costs"]

    def fits(self, signature: Matrix) -> bool:
        if signature.shape != self._signature.shape:
            return False
        return bool(np.corrcoef(signature, self._signature)[0, 1] > _SAME_MODEL)

    def frames(self, states: Matrix, encoder: Matrix | None = None) -> Matrix:
        frames: Matrix = read_frames(self._networks["frames"], states, encoder)
        return frames

    def judge(self, reading: Reading, is_lone_word: bool) -> Judgement:
        rows = rows_of(
            reading.sound_features,
            reading.word_features,
            reading.word_of_sound,
            self._networks["words"].straight(reading.word_states),
            impression := self._networks["sentence"].straight(reading.sentence_states),
        )
        outputs = zip(*(judge_rows(one, rows) for one in self._judges), strict=True)
        sounds, words, [sentence] = (np.mean(part, axis=0) for part in outputs)
        pairs = contrast_inputs(reading.sound_features, sounds, words[rows.word_of_sound, 1])
        contrasts = sigmoid(self._networks["contrast"].straight(np.vstack(list(pairs))))
        contrasts = contrasts.reshape(pairs.shape[:2])
        if is_lone_word:
            [words[0, 1]] = self._networks["lone"].straight(
                lone_inputs(rows.words[0], sounds, words[0])
            )
            words[0, 0] = sentence[0] = 1 - 0.7 * sigmoid(words[0, 1])
        judged = {
            word: _word_judgement(
                words[row], sounds[own], contrasts[own], self._by_ear(reading, word)
            )
            for row, word in enumerate(reading.checked)
            for own in [rows.word_of_sound == row]
        }
        [other_voices] = sigmoid(self._networks["room"].straight(reading.room_states))
        total, fluency = (100 * sentence).tolist()
        return Judgement(judged, total, fluency, 100 * float(impression[0]), float(other_voices))

    def _by_ear(self, reading: Reading, word: int) -> Scores:
        """Both recognisers may repair a fluent "I sink", and the judges follow them."""
        chances = np.zeros((len(reading.ways[word].phones), DROPPED + 1))
        if columns := [column for column, _ in reading.phones.placements[word].chain]:
            ear = self._networks["ear"]
            leads = leads_over(columns, ear.straight(reading.bare_sounds(word)))
            chances[:, :DROPPED] = sigmoid(leads - ear.arrays["limits"][columns])
        return chances


def _word_judgement(
    word: Matrix, sounds: Matrix, contrasts: Scores, by_ear: Scores
) -> WordJudgement:
    faulty, before, after = sigmoid(sounds[:, 1:].astype(np.float64)).T
    risk, wrong_stress, absent = sigmoid(word[1:]).tolist()
    scores = 100 * np.clip(sounds[:, 0].astype(np.float64), 0, 1)
    added = np.concatenate([before[:1], after])
    score = 100 * float(np.clip(word[0], 0, 1))
    return WordJudgement(
        score, risk, wrong_stress, absent, scores, faulty, added, contrasts, by_ear
    )
