"""The fitted models that turn a reading's evidence into the marks that experts would give."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from scoring.acoustics import Matrix
from scoring.features import Reading
from scoring.network import Network, log_softmax, sigmoid
from scoring.trellis import Scores

_SAME_MODEL = 0.98  # correlation of signatures


@dataclass(frozen=True)
class Judgement:
    scores: list[float]  # 0 to 100, a word
    risks: list[float]  # the chance that the word was said wrongly
    pronunciation: float
    fluency: float


def word_inputs(features: Scores, word_impressions: Matrix, impression: Matrix) -> Scores:
    """A word's own evidence, then how its sound and its sentence's struck the linear models."""
    shared = np.concatenate([impression, word_impressions.mean(axis=0)])
    return np.hstack([features, word_impressions, np.tile(shared, (len(features), 1))])


def sentence_inputs(features: Scores, pace: Scores, impression: Matrix, scores: Matrix) -> Scores:
    worst = [scores.mean(), np.percentile(scores, 15)]
    return np.concatenate([impression, pace, worst, features[:, :3].mean(axis=0)])


@dataclass(frozen=True, eq=False)
class Calibration:
    signature: Matrix  # of the Whisper model that the rest was fitted on
    phones: Network
    word_impression: Network
    sentence_impression: Network
    word_score: Network
    word_risk: Network
    sentence: Network

    def fits(self, signature: Matrix) -> bool:
        if signature.shape != self.signature.shape:
            return False
        return bool(np.corrcoef(signature, self.signature)[0, 1] > _SAME_MODEL)

    def phone_frames(self, states: Matrix) -> Matrix:
        return log_softmax(self.phones(states))

    def judge(self, reading: Reading) -> Judgement:
        impression = self.sentence_impression(reading.sentence_states)
        features = reading.word_features
        inputs = word_inputs(features, self.word_impression(reading.word_states), impression)
        scores = np.clip(self.word_score(inputs)[:, 0], 0, 10)
        overall = self.sentence(
            sentence_inputs(features, reading.pace_features, impression, scores)
        )
        pronunciation, fluency = (10 * np.clip(overall, 0, 10)).tolist()
        risks = sigmoid(self.word_risk(inputs)[:, 0])
        return Judgement((10 * scores).tolist(), risks.tolist(), pronunciation, fluency)

    def to_arrays(self) -> dict[str, NDArray[np.floating]]:
        arrays: dict[str, NDArray[np.floating]] = {"signature": self.signature}
        for field in fields(self)[1:]:
            arrays |= getattr(self, field.name).to_arrays(field.name)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[np.floating]]) -> "Calibration":
        networks = (Network.from_arrays(arrays, field.name) for field in fields(cls)[1:])
        return cls(arrays["signature"].astype(np.float32), *networks)
