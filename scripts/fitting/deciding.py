"""What the jobs of the reader share: the small decider after it, and its thresholds."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression

from scoring.network import Array

Arrays = dict[str, Array]
STEPS = np.arange(0.05, 0.99, 0.01)


def is_kept_back(key: str) -> bool:
    """From the reader, for the decider and the thresholds."""
    return zlib.crc32(key.encode()) % 100 < 14


def fit_decider(witnesses: Sequence[Sequence[float]], answers: Sequence[int]) -> Arrays:
    values = np.array(witnesses, np.float32)
    centre, spread = values.mean(axis=0), values.std(axis=0) + 0.05
    model = LogisticRegression(max_iter=1000).fit((values - centre) / spread, answers)
    missing = len(model.classes_) - len(model.intercept_)  # of two answers, the first has no column
    return {
        "decider.centre": centre,
        "decider.spread": spread,
        "decider.weights": np.pad(model.coef_.T, ((0, 0), (missing, 0))),
        "decider.bias": np.pad(model.intercept_, (missing, 0)),
    }


def lowest_keeping(precision: float, chances: ArrayLike, are_right: ArrayLike) -> float:
    """The lowest threshold above which that share is right."""
    values, right = np.asarray(chances), np.asarray(are_right)
    kept = (n for n in STEPS if (values < n).all() or right[values >= n].mean() >= precision)
    return float(next(kept, STEPS[-1]))


def as_shipped(arrays: Arrays) -> Arrays:
    return {
        name: np.array(one, np.float16 if np.size(one) > 1000 else np.float32)
        for name, one in arrays.items()
    }
