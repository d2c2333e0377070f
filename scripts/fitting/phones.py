"""Fit the phone model: wav2vec2's hidden states to a phone for each frame.

No clip has phone times, so they start as even shares of each word and are refined by re-aligning.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.neural_network import MLPClassifier

from scoring.acoustics import SILENCE, Matrix, align_letters, align_phones, phone_chain
from scoring.lexicon import VOWELS, Lexicon
from scoring.network import Network, log_softmax
from scripts.fitting.clips import Clip

_UNUSED = -1
_MOST_MARKS = 0.25  # a word that more experts marked would teach an error as the sound itself


def phone_frames(model: Network, clip: Clip) -> Matrix:
    return log_softmax(model(clip.states))


def _even_labels(clip: Clip, alphabet: str, lexicon: Lexicon) -> np.ndarray:
    labels = np.full(len(clip.letters), SILENCE)
    placements = align_letters(clip.letters, alphabet, clip.said, lexicon).placements
    for words, marks, placed in zip(clip.said, clip.marks, placements, strict=True):
        phones = [phone for word in words for phone in lexicon.pronunciations(word)[0]]
        chain = phone_chain(tuple(p for p in phones for _ in range(3 if p in VOWELS else 2)))
        start, end = max(0, placed.start - 1), min(len(labels), placed.end + 2)
        shares = np.arange(end - start) * len(chain) // max(1, end - start)
        labels[start:end] = np.array(chain)[shares, 0] if marks <= _MOST_MARKS else _UNUSED
    return labels


def _aligned_labels(clip: Clip, model: Network, lexicon: Lexicon) -> np.ndarray:
    frames = phone_frames(model, clip)
    labels = np.where(frames.argmax(axis=1) == SILENCE, SILENCE, _UNUSED)
    placements = align_phones(frames, clip.said, lexicon).placements
    for marks, placed in zip(clip.marks, placements, strict=True):
        for (column, _), start, end in zip(placed.chain, placed.edges, placed.edges[1:]):  # noqa: B905
            labels[start:end] = column if marks <= _MOST_MARKS else _UNUSED
    return labels


def fit_phone_model(clips: Sequence[Clip], labels: Sequence[np.ndarray], epochs: int) -> Network:
    chance = np.random.default_rng(0)
    sample = np.concatenate([clip.states[::10] for clip in clips]).astype(np.float32)
    centre, spread = sample.mean(axis=0), sample.std(axis=0) + np.float32(1e-3)
    used = [
        (marks >= 0) & ((marks != SILENCE) | (chance.random(len(marks)) < 0.4)) for marks in labels
    ]
    states = np.concatenate([clip.states[rows] for clip, rows in zip(clips, used, strict=True)])
    phones = np.concatenate([marks[rows] for marks, rows in zip(labels, used, strict=True)])
    model = MLPClassifier((128,), alpha=0.3, batch_size=512, shuffle=False, random_state=0)
    model.learning_rate_init = 5e-4
    # The mean of the last epoch's weights is steadier than the weights at its end.
    snapshots: list[list[np.ndarray]] = []
    for _ in range(epochs):
        snapshots = []
        for rows in np.array_split(chance.permutation(len(phones)), max(1, len(phones) // 10240)):
            inputs = np.clip((states[rows].astype(np.float32) - centre) / spread, -6, 6)
            model.partial_fit(inputs, phones[rows], classes=np.arange(SILENCE + 1))
            snapshots.append([array.copy() for array in (*model.coefs_, *model.intercepts_)])
    first, second, first_bias, second_bias = (
        np.mean(arrays, axis=0) for arrays in zip(*snapshots[len(snapshots) // 3 :], strict=True)
    )
    # Equal priors, or each re-alignment would hand the rarer sounds' frames to their neighbours.
    counts = np.bincount(phones, minlength=SILENCE + 1) + 200
    counts[SILENCE] = counts.mean()
    second_bias = second_bias - np.log(counts / counts.mean()).astype(np.float32)
    return Network(centre, spread, ((first, first_bias), (second, second_bias)))


def label_frames(clips: Sequence[Clip], alphabet: str, lexicon: Lexicon) -> list[np.ndarray]:
    sample = clips[::3]
    model = fit_phone_model(sample, [_even_labels(clip, alphabet, lexicon) for clip in sample], 2)
    sample = clips[1::3]
    model = fit_phone_model(sample, [_aligned_labels(clip, model, lexicon) for clip in sample], 2)
    return [_aligned_labels(clip, model, lexicon) for clip in clips]
