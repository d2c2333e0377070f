"""Fit the models above the frame reader. Each is stacked on out-of-fold outputs of those before it."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import torch
from sklearn.linear_model import Ridge

from scoring.marking.acoustics import Matrix
from scoring.marking.calibration import rows_of
from scoring.network import Array, Indexes, Rows, Weights, judge_rows
from scripts.fitting.clips import FOLDS
from scripts.fitting.examples import Example, Source
from scripts.fitting.straight import straight
from scripts.fitting.training import Trainable, masked_loss

# For each source: the weight of a right word's verdicts, of a wrong one's, and of all its marks.
# Chosen by cross-validation. Natives are few, a changed text makes errors far too common, and the
# marks of made-up errors are only our guess.
_WEIGHTS: dict[Source, tuple[float, float, float]] = {
    "learner": (1, 1, 1),
    "native": (6, 6, 1),
    "fluent": (1, 1, 0),
    "synthetic": (1, 2.5, 0.2),
    "rival": (0.2, 0.15, 0.03),
    "lone": (0.2, 0.2, 0.05),
}
_LEAST_PAUSE_COSTS = np.array([[0.01, 0.03], [0.03, 0.05], [0.0, 0.03]], np.float32)
_RISK_SHIFT = 0.9  # moves the normal limit to where flags' precision and recall are about equal
_EPOCHS, _MEMBERS = 14, 3

Outputs = tuple[Matrix, Matrix, Matrix]


def _impressions(examples: Sequence[Example]) -> tuple[Weights, Weights]:
    """Linear models of how the hidden states of a word, and of a sentence, struck the experts."""
    marked = [one for one in examples if one.source in ("learner", "native")]
    words = (
        np.vstack([one.word_states for one in marked]),
        np.vstack([one.words[:, :2] for one in marked]),
    )
    sentences = (
        np.array([one.sentence_states for one in marked]),
        np.array([one.sentence for one in marked]),
    )
    return (
        straight(Ridge(1.5e4), words[0], words[1].astype(np.float32)),
        straight(Ridge(5e3), sentences[0], sentences[1].astype(np.float32)),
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
        of_marks = by_source[inputs.sentence_of_word, 2]
        pauses = torch.tensor([one.pauses for one in batch], dtype=torch.float32)
        charged = sentences + 0.75 - pauses @ costs.clamp(torch.from_numpy(_LEAST_PAUSE_COSTS))
        return (
            15
            * masked_loss(
                "squares", sounds[:, 0] + 0.9, of_sounds[:, 0], of_marks[inputs.word_of_sound]
            )
            + 4
            * masked_loss(
                "logits", sounds[:, 1:] - 3, of_sounds[:, 1:], weights[inputs.word_of_sound, None]
            )
            + 5 * masked_loss("squares", words[:, 0] + 0.9, of_words[:, 0], of_marks)
            + 2 * masked_loss("logits", words[:, 1:] - 3, of_words[:, 1:], weights[:, None])
            + 20 * masked_loss("squares", charged, of_sentences, by_source[:, 2:])
        )

    arrays = dict(layers.train(loss_of, len(rows), 24, _EPOCHS, rate=3e-3, decay=0.1).arrays)
    arrays["sound.bias"] += [0.9, -3, -3, -3]
    arrays["word.bias"] += [0.9, -3 + _RISK_SHIFT, -3, -3]
    arrays["sentence.bias"] += 0.75
    arrays["pause_costs"] = np.maximum(arrays["pause_costs"], _LEAST_PAUSE_COSTS)
    return Weights(arrays)


def fit_judges(
    examples: Sequence[Example], rows: Sequence[Rows], without: int | None, members: int = _MEMBERS
) -> list[Weights]:
    used = [at for at, one in enumerate(examples) if one.fold != without]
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
