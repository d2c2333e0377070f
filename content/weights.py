"""The fitted calibration, as written by scripts/fit.py."""

import numpy as np

from content import DATA

WEIGHTS = DATA / "calibration.npz"


def load_weights() -> dict[str, np.ndarray]:
    with np.load(WEIGHTS, allow_pickle=False) as saved:
        return dict(saved)
