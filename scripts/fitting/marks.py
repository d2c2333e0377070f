"""Fit content/data/calibration.npz.

It learns from learners/train.jsonl, words/lone.jsonl, voices/ and its own synthesised speech. The measured
sentences are read only to keep them out.
"""

from collections.abc import Callable
from functools import cache as once
from pathlib import Path
from typing import Any

import numpy as np

from coach.core.dictionary import lexicon
from coach.core.settings import load_settings
from content.weights import WEIGHTS
from scoring.network import Weights
from scripts.fitting import cache, clips, frames, judges
from scripts.fitting.decisions import fit_contrast, fit_lone, fit_room
from scripts.fitting.ear import fit_ear
from scripts.fitting.examples import Example, examples_of
from scripts.fitting.figures import cross_validated
from scripts.fitting.gather import gather
from scripts.measures import print_table

_EPOCHS = 4


def _kept(path: Path, fit: Callable[[], Weights]) -> Weights:
    """So that a run that was stopped goes on."""
    if not path.exists():
        save({path.stem: fit()}, path)
    with np.load(path) as saved:
        return Weights({key.partition("/")[2]: saved[key].astype(np.float32) for key in saved})


def read_out_of_fold(
    every: list[clips.Clip], alphabet: str, work: Path
) -> tuple[Weights, list[Example]]:
    """The frame reader, and each clip's examples from a reader that never heard its speaker."""
    sentences = [clip for clip in every if not clip.is_lone_word]
    labels = once(lambda: frames.label_frames(sentences, alphabet, lexicon()))

    def reader_without(fold: int | None) -> Weights:
        used = [at for at, clip in enumerate(sentences) if clip.fold != fold]
        return _kept(
            work / f"frames-without-{fold}.npz",
            lambda: frames.fit_reader(
                [sentences[at] for at in used], [labels()[at] for at in used], _EPOCHS
            ),
        )

    readers = [reader_without(fold) for fold in range(clips.FOLDS)]
    examples = [
        one for clip in every for one in examples_of(clip, readers[clip.fold], alphabet, lexicon())
    ]
    return reader_without(None), examples


def fit_the_rest(examples: list[Example]) -> dict[str, Weights]:
    rows, networks = judges.stacked_rows(examples)
    outputs = judges.out_of_fold(examples, rows)
    figures = cross_validated(examples, outputs)
    for name, fit in (("lone", fit_lone), ("contrast", fit_contrast), ("room", fit_room)):
        networks[name], found = fit(examples, outputs)
        figures |= found
    print_table({"Cross-validated by speaker": figures})
    members = judges.fit_judges(examples, rows, without=None)
    networks["pauses"] = Weights(
        {"costs": np.mean([one.arrays["pause_costs"] for one in members], axis=0)}
    )
    return networks | {f"judge{number}": one for number, one in enumerate(members)}


def save(networks: dict[str, Weights], out: Path) -> None:
    arrays: dict[str, Any] = {
        f"{name}/{part}": array.astype(
            np.float16 if array.size > 4096 and name.startswith("frames") else np.float32
        )
        for name, network in networks.items()
        for part, array in network.arrays.items()
    }
    np.savez_compressed(out, **arrays)


def fit_marks(data: Path, work: Path, out: Path = WEIGHTS) -> None:
    shelf = load_settings().models
    every = clips.load(gather(data, work, shelf, lexicon()), lexicon())
    recognizer, acoustic = cache.models(shelf)
    reader, examples = read_out_of_fold(every, acoustic.alphabet, work)
    whisper = Weights({"signature": recognizer.signature()})
    ear = fit_ear(every, reader)
    save({"whisper": whisper, "frames": reader, "ear": ear, **fit_the_rest(examples)}, out)
