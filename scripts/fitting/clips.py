"""The cached training clips, read back, each with its cross-validation fold."""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scoring.acoustics import Matrix
from scoring.text.normalize import Words, as_written
from scripts.fitting.synthetic import VOICES
from scripts.measures import Row

FOLDS = 3


@dataclass(eq=False)
class Clip:
    row: Row
    letters: Matrix
    states: Matrix
    encoder: Matrix

    @property
    def is_synthetic(self) -> bool:
        return "spoken" in self.row

    @property
    def fold(self) -> int:
        """By speaker, so that no figure or stacked input comes from a model that knew the voice."""
        speaker = self.row["speaker"]
        return VOICES.index(speaker) if self.is_synthetic else zlib.crc32(speaker.encode()) % FOLDS

    @property
    def target(self) -> list[Words]:
        return [as_written(piece) for piece in self.row["text"].split()]

    @property
    def said(self) -> list[Words]:
        return [
            as_written(piece)
            for piece in self.row["spoken" if self.is_synthetic else "text"].split()
        ]

    @property
    def marks(self) -> list[float]:
        """For each word said, the share of experts who marked any of its sounds. 0 for a voice."""
        if self.is_synthetic:
            return [0.0] * len(self.said)
        return [
            float(np.mean([any(sign in marks for sign in "{([") for marks in word["phones"]]))
            for word in self.row["words"]
        ]


def load(paths: list[Path]) -> list[Clip]:
    clips = []
    for path in paths:
        with np.load(path) as saved:
            if "letters" in saved:
                row = json.loads(str(saved["row"]))
                clips.append(Clip(row, saved["letters"], saved["states"], saved["encoder"]))
    return [clip for clip in clips if all(clip.target)]
