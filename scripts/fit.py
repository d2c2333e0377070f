"""Refit content/data/calibration.npz: python -m scripts.fit DATA_FOLDER WORK_FOLDER

It reads learners/train.jsonl. slips.jsonl is read only to keep its sentences out of the fit.
"""

from pathlib import Path
from typing import Any

import numpy as np
import typer

from coach.core.dictionary import lexicon
from coach.core.settings import load_settings
from content.weights import WEIGHTS
from scoring.calibration import Calibration
from scoring.features import Evidence, Reading
from scripts.fitting import cache, clips, heads, phones, synthetic
from scripts.measures import print_table, read_rows
from speech.download import install
from speech.models import Model

_EPOCHS = 3


def gather(data: Path, work: Path, shelf: Path) -> list[clips.Clip]:
    for voice in synthetic.VOICES:
        install(Model("voice", voice, shelf), lambda *_: None)
    learners = read_rows(data / "learners" / "train.jsonl")
    held_out = [row["text"] for row in read_rows(data / "slips.jsonl")]
    planned = synthetic.plan(shelf, [row["text"] for row in learners], held_out)
    paths = cache.fill(work / "learners", shelf, learners, cache.store_learner)
    return clips.load(
        paths + cache.fill(work / "synthetic", shelf, planned, synthetic.store_synthetic)
    )


def main(data: Path, work: Path, out: Path = WEIGHTS) -> None:
    shelf = load_settings().models
    training = gather(data, work, shelf)
    recognizer, acoustic = cache.models(shelf)
    labels = phones.label_frames(training, acoustic.alphabet, lexicon())
    examples = []
    for fold in range(clips.FOLDS):
        others = [at for at, clip in enumerate(training) if clip.fold != fold]
        model = phones.fit_phone_model(
            [training[at] for at in others], [labels[at] for at in others], _EPOCHS
        )
        for clip in (clip for clip in training if clip.fold == fold):
            evidence = Evidence(
                clip.target,
                clip.row["forced"],
                clip.encoder,
                clip.letters,
                clip.states,
                acoustic.alphabet,
            )
            examples.append(
                heads.Example.of(
                    clip, Reading(evidence, phones.phone_frames(model, clip), lexicon())
                )
            )
    fitted, figures = heads.fit_heads(examples)
    print_table({"Cross-validated by speaker": figures})
    calibration = Calibration(
        recognizer.signature(), phones.fit_phone_model(training, labels, _EPOCHS), **fitted
    )
    arrays: dict[str, Any] = calibration.to_arrays()
    np.savez_compressed(out, **arrays)


if __name__ == "__main__":
    typer.run(main)
