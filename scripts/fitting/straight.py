"""A scikit-learn linear model, as plain arrays."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from scoring.network import Array, Weights
from scripts.fitting.clips import FOLDS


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


def classifier(
    inputs: Array, truth: Array, folds: Array, looseness: float
) -> tuple[Weights, Array]:
    """For equal chances beforehand; with each row's logits from a fit that never heard its speaker."""

    def fit(chosen: Array) -> Weights:
        model = LogisticRegression(C=looseness, class_weight="balanced", max_iter=500)
        return straight(model, inputs[chosen], truth[chosen])

    whole = fit(folds >= 0)
    logits = np.zeros((len(truth), len(whole.arrays["out.bias"])))
    for fold in range(FOLDS):
        logits[folds == fold] = fit(folds != fold).straight(inputs[folds == fold])
    return whole, logits
