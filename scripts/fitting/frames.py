"""Fit the frame reader: both models' hidden states to a phone, its stress and its goodness.

No clip has phone times, so they start as even shares of each word and are refined by re-aligning.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from scoring.marking.acoustics import SILENCE, align_letters, align_phones, phone_chain
from scoring.marking.trellis import Scores
from scoring.network import GOODNESS, STRESS, Array, Indexes, Weights, log_softmax, read_frames
from scoring.phonetics.lexicon import VOWELS, Lexicon
from scoring.phonetics.syllables import syllables
from scripts.expert_marks import labels_of_a_change, sound_labels
from scripts.fitting.clips import Clip
from scripts.fitting.training import Trainable, masked_loss

_UNUSED = -100  # the loss passes over this label
_MOST_MARKS = 0.3  # a sound that more experts marked would teach an error as the sound itself


class Labels(NamedTuple):
    """For each frame."""

    phones: Indexes
    stress: Scores  # NaN where it is unknown, as for `marks`
    targets: Indexes  # the phone that was meant
    marks: Scores


def _blank(clip: Clip) -> Labels:
    length = len(clip.states)
    return Labels(
        np.full(length, _UNUSED),
        np.full(length, np.nan),
        np.zeros(length, int),
        np.full(length, np.nan),
    )


def _even_labels(clip: Clip, alphabet: str, lexicon: Lexicon) -> Labels:
    labels = _blank(clip)
    labels.phones[:] = SILENCE
    placements = align_letters(clip.letters, alphabet, clip.expected, lexicon).placements
    for one, placed in zip(clip.expected, placements, strict=True):
        chain = phone_chain(
            tuple(p for p in one.ways[0].phones for _ in range(3 if p[:2] in VOWELS else 2))
        )
        start, end = max(0, placed.start - 1), min(len(clip.states), placed.end + 2)
        labels.phones[start:end] = np.array(chain)[
            np.arange(end - start) * len(chain) // max(1, end - start), 0
        ]
    return labels


def _aligned_labels(clip: Clip, reader: Weights) -> Labels:
    chances = log_softmax(read_frames(reader, clip.states, clip.encoder)[:, : SILENCE + 1])
    said = {at: [way.phones for way in one.ways] for at, one in enumerate(clip.expected)}
    said = {
        at: [clip.changes[at]] if at in clip.changes else ways
        for at, ways in said.items()
        if clip.changes.get(at) != ()
    }
    labels = _blank(clip)
    labels.phones[chances.argmax(axis=1) == SILENCE] = SILENCE
    placements = align_phones(chances, list(said.values())).placements
    if clip.has_other_voices:  # which the reader learns to pass over
        labels.phones[: max(0, placements[0].start - 2)] = SILENCE
        labels.phones[placements[-1].end + 2 :] = SILENCE
    for (at, ways), placed in zip(said.items(), placements, strict=True):
        if not (phones := next((way for way in ways if phone_chain(way) == placed.chain), ())):
            continue
        word = clip.row["words"][at] if clip.is_learner else None
        marks, faulty, _ = (
            sound_labels(word["phones"], phones) if word else labels_of_a_change(phones, phones)
        )
        has_stress = len(syllables(phones)) > 1 and (not word or word["stress"] == 10)
        for place, (phone, (column, _)) in enumerate(zip(phones, placed.chain, strict=True)):
            frames = slice(*placed.edges[place : place + 2])
            labels.phones[frames] = column if faulty[place] <= _MOST_MARKS else _UNUSED
            labels.targets[frames], labels.marks[frames] = column, marks[place]
            if has_stress and phone[-1] in "012":
                labels.stress[frames] = phone[-1] == "1"
    return labels


def fit_reader(clips: Sequence[Clip], labels: Sequence[Labels], epochs: int) -> Weights:
    samples = {
        name: np.concatenate([getattr(clip, name)[::20] for clip in clips])
        for name in ("states", "encoder")
    }
    layers, chance = Trainable(0, 0.2, **samples), np.random.default_rng(0)
    # Equal priors, or each re-alignment would hand the rarer sounds' frames to their neighbours.
    counts = (
        np.bincount(
            np.concatenate([one.phones[one.phones >= 0] for one in labels]), minlength=SILENCE + 1
        )
        + 200
    )
    counts[SILENCE] = counts.mean()
    priors = torch.tensor(np.log(counts / counts.mean()), dtype=torch.float32)
    is_first = True

    def loss_of(rows: Indexes) -> Array:
        nonlocal is_first
        states, encoder = (
            np.concatenate([getattr(clips[at], name) for at in rows]) for name in samples
        )
        read = read_frames(layers, states, encoder if is_first or chance.random() < 0.7 else None)
        is_first = False
        phones, stress, targets, marks = map(
            np.concatenate, zip(*(labels[at] for at in rows), strict=True)
        )
        named = torch.nn.functional.cross_entropy(
            read[:, : SILENCE + 1] + priors, torch.from_numpy(phones), label_smoothing=0.02
        )
        goodness = read[:, GOODNESS][np.arange(len(targets)), targets]
        return (
            named
            + 0.3 * masked_loss("logits", read[:, STRESS], stress)
            + 2 * masked_loss("logits", goodness, marks)
        )

    return layers.train(loss_of, len(clips), 6, epochs, rate=1.5e-3, decay=0.3)


def label_frames(clips: Sequence[Clip], alphabet: str, lexicon: Lexicon) -> list[Labels]:
    sample = [
        clip
        for clip in clips
        if not (clip.changes or "room" in clip.row)
        and clip.row.get("total", 10) > 7
        and all(one.ways[0].phones for one in clip.expected)
    ][::2]
    reader = fit_reader(sample, [_even_labels(clip, alphabet, lexicon) for clip in sample], 2)
    sample = list(clips[1::3])
    reader = fit_reader(sample, [_aligned_labels(clip, reader) for clip in sample], 2)
    return [_aligned_labels(clip, reader) for clip in clips]
