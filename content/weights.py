"""Fitted weights: the calibration of scripts/fit.py, and the reader of scripts/fit_senses.py."""

from pathlib import Path

import numpy as np

from content import DATA

WEIGHTS, SENSES = DATA / "calibration.npz", DATA / "senses.npz"


def load_weights(path: Path = WEIGHTS) -> dict[str, np.ndarray]:
    with np.load(path, allow_pickle=False) as saved:
        return dict(saved)
