"""Fit the word and sentence models. Each is stacked on out-of-fold outputs of those before it."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPClassifier, MLPRegressor

from scoring.calibration import sentence_inputs, word_inputs
from scoring.features import Reading
from scoring.network import Network, sigmoid
from scoring.score import RISK_LIMITS
from scripts.fitting.clips import FOLDS, Clip
from scripts.measures import MISPRONOUNCED, correlation, flag_figures

Array = np.ndarray
Fit = Callable[[Array, Array, Array], Network]  # inputs, targets, weights

_SLIP_MARK = 3.0  # what the experts give a word that is clearly another one
_SLIP_WEIGHT = 4.0  # a deliberate slip is certain, where an expert's mark is an opinion
_SEEDS = 4


@dataclass(frozen=True, eq=False)
class Example:
    fold: int
    is_learner: bool
    features: Array
    word_states: Array
    sentence_states: Array
    pace: Array
    words: Array  # a row a word: its mark out of 10, and the share of experts who marked a sound
    sentence: Array  # total and fluency, out of 10

    @classmethod
    def of(cls, clip: Clip, reading: Reading) -> "Example":
        if clip.is_synthetic:
            slipped = [at in clip.row["changed"] for at in range(reading.count)]
            words, sentence = (
                [(_SLIP_MARK, 1.0) if slip else (10.0, 0.0) for slip in slipped],
                [0, 0],
            )
        else:
            words = [
                (word["accuracy"], marks)
                for word, marks in zip(clip.row["words"], clip.marks, strict=True)
            ]
            sentence = [clip.row["total"], clip.row["fluency"]]
        evidence = (
            reading.word_features,
            reading.word_states,
            reading.sentence_states,
            reading.pace_features,
        )
        return cls(
            clip.fold, not clip.is_synthetic, *evidence, np.array(words), np.array(sentence, float)
        )


def _standardised(inputs: Array) -> tuple[Array, Array, Array]:
    centre, spread = (
        inputs.mean(axis=0).astype(np.float32),
        (inputs.std(axis=0) + 1e-3).astype(np.float32),
    )
    return centre, spread, np.clip((inputs - centre) / spread, -6, 6).astype(np.float32)


def _ridge(strength: float) -> Fit:
    def fit(inputs: Array, targets: Array, weights: Array) -> Network:
        centre, spread, standard = _standardised(inputs)
        model = Ridge(strength).fit(standard, targets.astype(np.float32))
        return Network(centre, spread, ((model.coef_.T, model.intercept_),))

    return fit


def _ensemble(hidden: int, strength: float, epochs: int, classify: bool = False) -> Fit:
    """Small networks from several seeds, laid side by side as one that gives their mean."""

    def fit(inputs: Array, targets: Array, weights: Array) -> Network:
        centre, spread, standard = _standardised(inputs)
        mean, scale = (0.0, 1.0) if classify else (targets.mean(axis=0), targets.std(axis=0))
        kind = MLPClassifier if classify else MLPRegressor
        options = {
            "hidden_layer_sizes": (hidden,),
            "alpha": strength,
            "max_iter": epochs,
            "batch_size": 128,
        }
        with warnings.catch_warnings(
            action="ignore", category=ConvergenceWarning
        ):  # stopped on purpose
            models = [
                kind(**options, random_state=seed).fit(
                    standard, (targets - mean) / scale, sample_weight=weights
                )
                for seed in range(_SEEDS)
            ]
        first = (
            np.hstack([one.coefs_[0] for one in models]),
            np.concatenate([one.intercepts_[0] for one in models]),
        )
        second = np.vstack([one.coefs_[1] for one in models]) * scale / _SEEDS
        bias = np.mean([one.intercepts_[1] for one in models], axis=0) * scale + mean
        return Network(centre, spread, (first, (second, bias.astype(np.float32))))

    return fit


def _cross_fit(
    fit: Fit, inputs: Array, targets: Array, weights: Array, folds: Array
) -> tuple[Network, Array]:
    """The model from all rows with weight, and each row's output from a model without its fold."""

    def on(rows: Array) -> Network:
        return fit(inputs[rows], targets[rows], weights[rows])

    outputs = np.zeros((len(inputs), targets.shape[1] if targets.ndim > 1 else 1), np.float32)
    for fold in range(FOLDS):
        outputs[folds == fold] = on((folds != fold) & (weights > 0))(inputs[folds == fold])
    return on(weights > 0), outputs


def fit_heads(examples: Sequence[Example]) -> tuple[dict[str, Network], dict[str, float]]:
    """The models, and their cross-validated figures."""
    lengths = [len(one.words) for one in examples]
    folds, learner = (
        np.array([one.fold for one in examples]),
        np.array([one.is_learner for one in examples]),
    )
    word_folds, by_learner = np.repeat(folds, lengths), np.repeat(learner, lengths)
    words, sentences = (
        np.vstack([one.words for one in examples]),
        np.array([one.sentence for one in examples]),
    )
    marks, wrong = words[:, 0], words[:, 0] <= MISPRONOUNCED

    def by_sentence(rows: Array) -> list[Array]:
        return np.split(rows, np.cumsum(lengths)[:-1])

    heads = {}
    states = np.array([one.sentence_states for one in examples])
    heads["sentence_impression"], impressions = _cross_fit(
        _ridge(5e3), states, sentences, learner, folds
    )
    states = np.vstack([one.word_states for one in examples])
    heads["word_impression"], word_impressions = _cross_fit(
        _ridge(1.5e4), states, words, by_learner, word_folds
    )
    parts = zip(examples, by_sentence(word_impressions), impressions, strict=True)
    inputs = np.vstack([word_inputs(one.features, own, whole) for one, own, whole in parts])
    weights = np.where(by_learner, 1.0, 0.5)
    heads["word_score"], scores = _cross_fit(
        _ensemble(32, 1.0, 25), inputs, words, weights, word_folds
    )
    scores = np.clip(scores[:, 0], 0, 10)
    weights = np.where(wrong & ~by_learner, _SLIP_WEIGHT, 1.0)
    heads["word_risk"], logits = _cross_fit(
        _ensemble(32, 0.1, 25, classify=True), inputs, wrong, weights, word_folds
    )
    parts = zip(examples, impressions, by_sentence(scores), strict=True)
    inputs = np.array(
        [sentence_inputs(one.features, one.pace, whole, own) for one, whole, own in parts]
    )
    heads["sentence"], overall = _cross_fit(
        _ensemble(16, 2.0, 120), inputs, sentences, learner * 1.0, folds
    )

    figures = {
        "Sentence correlation": correlation(overall[learner, 0], sentences[learner, 0]),
        "Fluency correlation": correlation(overall[learner, 1], sentences[learner, 1]),
        "Word correlation": correlation(scores[by_learner], marks[by_learner]),
    }
    for strictness, limit in RISK_LIMITS.items():
        flagged = sigmoid(logits[:, 0]) >= limit
        found = flag_figures(flagged[by_learner], marks[by_learner])
        found["Slips caught"] = float(flagged[wrong & ~by_learner].mean())
        found["Right synthesised words flagged"] = float(flagged[~wrong & ~by_learner].mean())
        figures |= {f"{name} ({strictness})": value for name, value in found.items()}
    return heads, figures
