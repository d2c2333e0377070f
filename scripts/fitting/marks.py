"""Fit content/data/calibration.npz.

It learns from learners/train.jsonl, words/lone.jsonl and its own synthesised speech. The measured
sentences are read only to keep them out.
"""

from pathlib import Path
from typing import Any

import numpy as np

from coach.core.dictionary import lexicon
from coach.core.settings import load_settings
from content.weights import WEIGHTS
from scoring.network import Weights
from scripts.fitting import cache, clips, frames, judges
from scripts.fitting.examples import Example, examples_of
from scripts.fitting.gather import gather
from scripts.measures import print_table

_EPOCHS = 3


def read_out_of_fold(every: list[clips.Clip], alphabet: str) -> tuple[Weights, list[Example]]:
    """The frame reader, and each clip's examples from a reader that never heard its speaker."""
    sentences = [clip for clip in every if not clip.is_lone_word]
    labels = frames.label_frames(sentences, alphabet, lexicon())
    examples: list[Example] = []
    for fold in range(clips.FOLDS):
        others = [at for at, clip in enumerate(sentences) if clip.fold != fold]
        reader = frames.fit_reader(
            [sentences[at] for at in others], [labels[at] for at in others], _EPOCHS
        )
        for clip in (clip for clip in every if clip.fold == fold):
            examples += examples_of(clip, reader, alphabet, lexicon())
    return frames.fit_reader(sentences, labels, _EPOCHS), examples


def fit_the_rest(examples: list[Example]) -> dict[str, Weights]:
    rows, networks = judges.stacked_rows(examples)
    outputs = judges.out_of_fold(examples, rows)
    networks["lone"], of_lone_words = judges.fit_lone(examples, outputs)
    print_table(
        {"Cross-validated by speaker": judges.cross_validated(examples, outputs) | of_lone_words}
    )
    members = judges.fit_judges(examples, rows, without=None)
    networks["pauses"] = Weights(
        {"costs": np.mean([one.arrays["pause_costs"] for one in members], axis=0)}
    )
    return networks | {f"judge{number}": one for number, one in enumerate(members)}


def save(networks: dict[str, Weights], out: Path) -> None:
    arrays: dict[str, Any] = {
        f"{name}/{part}": array.astype(
            np.float16 if array.size > 4096 and name == "frames" else np.float32
        )
        for name, network in networks.items()
        for part, array in network.arrays.items()
    }
    np.savez_compressed(out, **arrays)


def fit_marks(data: Path, work: Path, out: Path = WEIGHTS) -> None:
    shelf = load_settings().models
    every = clips.load(gather(data, work, shelf, lexicon()), lexicon())
    recognizer, acoustic = cache.models(shelf)
    reader, examples = read_out_of_fold(every, acoustic.alphabet)
    whisper = Weights({"signature": recognizer.signature()})
    save({"whisper": whisper, "frames": reader, **fit_the_rest(examples)}, out)
