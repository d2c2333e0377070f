"""Fit the models above the frame reader. Each is stacked on out-of-fold outputs of those before it."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression, Ridge

from scoring.marking.acoustics import Matrix
from scoring.marking.calibration import lone_inputs, rows_of
from scoring.marking.score import RISK_LIMITS
from scoring.network import Array, Indexes, Rows, Weights, judge_rows, sigmoid
from scripts.fitting.clips import FOLDS
from scripts.fitting.examples import Example, Source
from scripts.fitting.training import Trainable, masked_loss
from scripts.measures import Figures, correlation, flag_figures

# For each source: the weight of a right word and its sounds, then of a wrong one's.
_WEIGHTS: dict[Source, tuple[float, float]] = {
    "learner": (1, 1),
    "synthetic": (0.5, 1.5),
    "rival": (0.3, 0.3),
}
_LEAST_PAUSE_COSTS = np.array([[0.01, 0.03], [0.03, 0.05], [0.0, 0.03]], np.float32)
_RISK_SHIFT = 0.9  # moves the normal limit to where flags' precision and recall are about equal
_EPOCHS, _MEMBERS = 12, 3

Outputs = tuple[Matrix, Matrix, Matrix]


def _straight(model: Any, inputs: Array, targets: Array, **options: Any) -> Weights:
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
    model.fit(np.clip((inputs - centre) / spread, -6, 6), targets, **options)
    arrays = {
        "in.centre": centre,
        "in.spread": spread,
        "out.weights": model.coef_.T,
        "out.bias": model.intercept_,
    }
    return Weights({name: array.astype(np.float32) for name, array in arrays.items()})


def _impressions(examples: Sequence[Example]) -> tuple[Weights, Weights]:
    """Linear models of how the hidden states of a word, and of a sentence, struck the experts."""
    marked = [one for one in examples if one.source == "learner"]
    words = (
        np.vstack([one.word_states for one in marked]),
        np.vstack([one.words[:, :2] for one in marked]),
    )
    sentences = (
        np.array([one.sentence_states for one in marked]),
        np.array([one.sentence for one in marked]),
    )
    return (
        _straight(Ridge(1.5e4), words[0], words[1].astype(np.float32)),
        _straight(Ridge(5e3), sentences[0], sentences[1].astype(np.float32)),
    )


def stacked_rows(examples: Sequence[Example]) -> tuple[list[Rows], dict[str, Weights]]:
    by_fold = [_impressions([one for one in examples if one.fold != fold]) for fold in range(FOLDS)]
    rows = [
        rows_of(
            one.sound_features,
            one.word_features,
            one.word_of_sound,
            by_fold[one.fold][0].straight(one.word_states),
            by_fold[one.fold][1].straight(one.sentence_states),
        )
        for one in examples
    ]
    return rows, dict(zip(("words", "sentence"), _impressions(examples), strict=True))


def _joined(many: Sequence[Rows]) -> Rows:
    lengths = [len(one.words) for one in many]
    starts = accumulate(lengths, initial=0)
    return Rows(
        np.vstack([one.sounds for one in many]),
        np.vstack([one.words for one in many]),
        np.vstack([one.sentences for one in many]),
        np.concatenate(
            [one.word_of_sound + start for one, start in zip(many, starts, strict=False)]
        ),
        np.repeat(np.arange(len(many)), lengths),
    )


def fit_judge(examples: Sequence[Example], rows: Sequence[Rows], seed: int) -> Weights:
    everything = _joined(rows)
    layers = Trainable(
        seed, 0.2, sounds=everything.sounds, words=everything.words, sentences=everything.sentences
    )
    layers.parameters["pause_costs"] = costs = torch.full(
        _LEAST_PAUSE_COSTS.shape, 0.03, requires_grad=True
    )

    def loss_of(chosen: Indexes) -> Array:
        batch, inputs = [examples[at] for at in chosen], _joined([rows[at] for at in chosen])
        sounds, words, sentences = judge_rows(layers, inputs)
        of_sounds, of_words, of_sentences = (
            np.vstack([getattr(one, name) for one in batch])
            for name in ("sounds", "words", "sentence")
        )
        by_source = np.array([_WEIGHTS[one.source] for one in batch])
        weights = by_source[inputs.sentence_of_word, (of_words[:, 1] > 0.5).astype(int)]
        pauses = torch.tensor([one.pauses for one in batch], dtype=torch.float32)
        charged = sentences + 0.75 - pauses @ costs.clamp(torch.from_numpy(_LEAST_PAUSE_COSTS))
        return (
            15
            * masked_loss(
                "squares", sounds[:, 0] + 0.9, of_sounds[:, 0], weights[inputs.word_of_sound]
            )
            + 4
            * masked_loss(
                "logits", sounds[:, 1:] - 3, of_sounds[:, 1:], weights[inputs.word_of_sound, None]
            )
            + 5 * masked_loss("squares", words[:, 0] + 0.9, of_words[:, 0], weights)
            + 2 * masked_loss("logits", words[:, 1:] - 3, of_words[:, 1:], weights[:, None])
            + 20 * masked_loss("squares", charged, of_sentences, by_source[:, :1])
        )

    arrays = dict(layers.train(loss_of, len(rows), 24, _EPOCHS, rate=3e-3, decay=0.1).arrays)
    arrays["sound.bias"] += [0.9, -3, -3, -3]
    arrays["word.bias"] += [0.9, -3 + _RISK_SHIFT, -3]
    arrays["sentence.bias"] += 0.75
    arrays["pause_costs"] = np.maximum(arrays["pause_costs"], _LEAST_PAUSE_COSTS)
    return Weights(arrays)


def fit_judges(
    examples: Sequence[Example], rows: Sequence[Rows], without: int | None, members: int = _MEMBERS
) -> list[Weights]:
    used = [at for at, one in enumerate(examples) if one.source != "lone" and one.fold != without]
    return [
        fit_judge([examples[at] for at in used], [rows[at] for at in used], seed)
        for seed in range(members)
    ]


def out_of_fold(examples: Sequence[Example], rows: Sequence[Rows]) -> list[Outputs]:
    """From one network a fold, with the pauses charged."""
    judges = [fit_judges(examples, rows, fold, members=1)[0] for fold in range(FOLDS)]
    outputs = []
    for one, inputs in zip(examples, rows, strict=True):
        sounds, words, [sentence] = judge_rows(judges[one.fold], inputs)
        outputs.append(
            (sounds, words, sentence - one.pauses @ judges[one.fold].arrays["pause_costs"])
        )
    return outputs


def fit_lone(examples: Sequence[Example], outputs: Sequence[Outputs]) -> tuple[Weights, Figures]:
    lone = [(one, out) for one, out in zip(examples, outputs, strict=True) if one.source == "lone"]
    inputs = np.array([lone_inputs(one.word_features[0], out[0], out[1][0]) for one, out in lone])
    wrong, folds = (
        np.array([one.words[0, 1] == 1 for one, _ in lone]),
        np.array([one.fold for one, _ in lone]),
    )
    limit = RISK_LIMITS["normal"]

    def fit(chosen: Array) -> Weights:
        arrays = dict(
            _straight(
                LogisticRegression(C=0.1, class_weight="balanced"), inputs[chosen], wrong[chosen]
            ).arrays
        )
        # To fail a right word is worse than to pass its rival, and a few clips are not their word.
        arrays["out.bias"] += math.log(limit / (1 - limit)) - 0.3
        return Weights(arrays)

    flagged = np.zeros(len(lone), bool)
    for fold in range(FOLDS):
        flagged[folds == fold] = (
            sigmoid(fit(folds != fold).straight(inputs[folds == fold]))[:, 0] >= limit
        )
    figures = {}
    for name, chosen in (
        ("real", is_real := np.array(["audio" in one.row for one, _ in lone])),
        ("synthesised", ~is_real),
    ):
        figures[f"Lone words passed, {name}"] = float(1 - flagged[chosen & ~wrong].mean())
        figures[f"Their rivals caught, {name}"] = float(flagged[chosen & wrong].mean())
    return fit(folds >= 0), figures


def cross_validated(examples: Sequence[Example], outputs: Sequence[Outputs]) -> Figures:
    def of(source: Source, level: int, name: str) -> tuple[Array, Array]:
        pairs = [
            (out[level], getattr(one, name))
            for one, out in zip(examples, outputs, strict=True)
            if one.source == source
        ]
        return np.vstack([out for out, _ in pairs]), np.vstack([labels for _, labels in pairs])

    sounds, sound_labels = of("learner", 0, "sounds")
    words, word_labels = of("learner", 1, "words")
    sentences, sentence_labels = of("learner", 2, "sentence")
    known = np.isfinite(sound_labels[:, 0])
    young = np.array([one.row["age"] < 16 for one in examples if one.source == "learner"])
    figures = {
        "Sound correlation": correlation(sounds[known, 0].clip(0, 1), sound_labels[known, 0]),
        "Word correlation": correlation(words[:, 0].clip(0, 1), word_labels[:, 0]),
        "Sentence correlation": correlation(sentences[:, 0], sentence_labels[:, 0]),
        "The same for children": correlation(sentences[young, 0], sentence_labels[young, 0]),
        "Fluency correlation": correlation(sentences[:, 1], sentence_labels[:, 1]),
    }
    made, made_labels = of("synthetic", 1, "words")
    for strictness, limit in RISK_LIMITS.items():
        found = flag_figures(sigmoid(words[:, 1]) >= limit, (10 * word_labels[:, 0]).round(1))
        flagged = sigmoid(made[:, 1]) >= limit
        found["Made-up errors caught"] = float(flagged[made_labels[:, 1] == 1].mean())
        found["Right synthesised words flagged"] = float(flagged[made_labels[:, 1] == 0].mean())
        figures |= {f"{name} ({strictness})": value for name, value in found.items()}
    return figures
