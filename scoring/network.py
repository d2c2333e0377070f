"""The fitted networks' shapes, written once: NumPy runs them here, and the fit trains the same code."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from scoring.marking.acoustics import SILENCE, Matrix
from scoring.phonetics.lexicon import PHONES

Array = Any  # NumPy's here, and a tensor in the fit
Indexes = NDArray[np.intp]

# The columns that the frame reader gives after its phones and silence.
STRESS = SILENCE + 1
GOODNESS = slice(STRESS + 1, STRESS + 1 + len(PHONES))
_READER_WIDTH = 224


class Layers(Protocol):
    def standard(self, name: str, values: NDArray[np.floating]) -> Array: ...

    def linear(self, name: str, width: int, *inputs: Array) -> Array: ...

    def hidden(self, name: str, width: int, *inputs: Array) -> Array: ...

    def pooled(self, values: Array, groups: Indexes) -> tuple[Array, Array]:
        """The mean and the maximum of each run of rows. `groups` counts up from 0."""


@dataclass(frozen=True, eq=False)
class Weights:
    """One network's plain arrays."""

    arrays: Mapping[str, Matrix]

    def standard(self, name: str, values: NDArray[np.floating]) -> Array:
        centred = values.astype(np.float32) - self.arrays[f"{name}.centre"]
        # Clipping keeps audio unlike any in the fit from being extrapolated to absurd marks.
        return np.clip(centred / self.arrays[f"{name}.spread"], -6, 6)

    def linear(self, name: str, width: int, *inputs: Array) -> Array:
        return np.hstack(inputs) @ self.arrays[f"{name}.weights"] + self.arrays[f"{name}.bias"]

    def hidden(self, name: str, width: int, *inputs: Array) -> Array:
        return np.maximum(self.linear(name, width, *inputs), 0)

    def pooled(self, values: Array, groups: Indexes) -> tuple[Array, Array]:
        starts = np.flatnonzero(np.diff(groups, prepend=-1))
        means = np.add.reduceat(values, starts) / np.bincount(groups).astype(np.float32)[:, None]
        return means, np.maximum.reduceat(values, starts)

    def straight(self, inputs: NDArray[np.floating]) -> Array:
        """As a model of one linear layer."""
        return self.linear("out", 0, self.standard("in", inputs))


def read_frames(layers: Layers, states: Matrix, encoder: Matrix | None) -> Array:
    """For each 20 ms: its phone, whether it is stressed, and how well it would pass as each phone.

    It can do without Whisper's `encoder`, a little less well, where only word times are wanted.
    """
    heard = layers.standard("states", states)
    first = layers.linear("states", _READER_WIDTH, heard)
    if encoder is not None:
        first = first + layers.linear("encoder", _READER_WIDTH, layers.standard("encoder", encoder))
    first = layers.hidden("mix", _READER_WIDTH, first * (first > 0))
    frames = np.arange(len(states))
    near = (first[np.clip(frames + step, 0, len(frames) - 1)] for step in (-4, -2, 0, 2, 4))
    return layers.linear(
        "out", GOODNESS.stop, first + layers.hidden("context", _READER_WIDTH, *near)
    )


class Rows(NamedTuple):
    """The inputs for some sentences: a row for each sound, word and sentence."""

    sounds: NDArray[np.floating]
    words: NDArray[np.floating]
    sentences: NDArray[np.floating]
    word_of_sound: Indexes
    sentence_of_word: Indexes


def judge_rows(layers: Layers, rows: Rows) -> tuple[Array, Array, Array]:
    """Evidence flows up from the sounds to the sentence, and the speaker's level flows back down.

    A sound gets its mark, then the logits of being faulty, and of an added sound before and after
    it. A word gets its mark, then the logits of being wrong, of a wrong stress, and of not being
    there. A sentence gets its total and fluency before any pause is charged. Marks run from 0 to 1.
    """
    word_of, sentence_of = rows.word_of_sound, rows.sentence_of_word
    places, sentence_of_sound = np.arange(len(word_of)), sentence_of[word_of]
    before = np.maximum(places - 1, np.searchsorted(sentence_of_sound, sentence_of_sound))
    after = np.minimum(
        places + 1, np.searchsorted(sentence_of_sound, sentence_of_sound, "right") - 1
    )
    overall = layers.standard("sentences", rows.sentences)
    words = layers.hidden("words", 48, layers.standard("words", rows.words), overall[sentence_of])
    sounds = layers.hidden("sounds", 64, layers.standard("sounds", rows.sounds), words[word_of])
    sounds = sounds + layers.hidden("neighbours", 64, sounds[before], sounds, sounds[after])
    words = words + layers.hidden("up", 48, words, *layers.pooled(sounds, word_of))
    means = (layers.pooled(words, sentence_of)[0], layers.pooled(sounds, sentence_of_sound)[0])
    whole = layers.hidden("whole", 32, overall, *means)
    words = words + layers.hidden("down", 48, words, whole[sentence_of])
    sounds = sounds + layers.hidden("back", 64, sounds, words[word_of])
    return (
        layers.linear("sound", 4, sounds),
        layers.linear("word", 4, words),
        layers.linear("sentence", 2, whole, overall),
    )


def log_softmax(values: Matrix) -> Matrix:
    shifted = values - values.max(axis=1, keepdims=True)
    result: Matrix = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return result


def sigmoid(values: Array) -> Array:
    return 1 / (1 + np.exp(-np.clip(values, -30, 30)))
