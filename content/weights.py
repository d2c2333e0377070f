"""Fitted weights, as plain arrays."""

from pathlib import Path

import numpy as np

from content import DATA

WEIGHTS, SENSES = DATA / "calibration.npz", DATA / "senses.npz"
TAGGER, DECIDERS = DATA / "tagger.npz", DATA / "deciders.npz"
GRADER, PARTNER, LEVEL = DATA / "grader.npz", DATA / "partner.npz", DATA / "level.npz"


def load_weights(path: Path = WEIGHTS) -> dict[str, np.ndarray]:
    with np.load(path, allow_pickle=False) as saved:
        return dict(saved)
