"""A scikit-learn linear model, as plain arrays."""

from typing import Any

import numpy as np

from scoring.network import Array, Weights


def straight(model: Any, inputs: Array, targets: Array, **options: Any) -> Weights:
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
    model.fit(np.clip((inputs - centre) / spread, -6, 6), targets, **options)
    arrays = {
        "in.centre": centre,
        "in.spread": spread,
        "out.weights": model.coef_.T,
        "out.bias": model.intercept_,
    }
    return Weights({name: array.astype(np.float32) for name, array in arrays.items()})
