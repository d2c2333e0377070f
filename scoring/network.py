"""A small dense network held as plain arrays. Every fitted model here is one."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.acoustics import Matrix


@dataclass(frozen=True, eq=False)
class Network:
    """Standardised inputs, then layers with ReLU between them. The output is not squashed."""

    centre: Matrix
    spread: Matrix
    layers: tuple[tuple[Matrix, Matrix], ...]  # weights, bias

    def __call__(self, inputs: NDArray[np.floating]) -> Matrix:
        # Clipping keeps audio unlike any in the fit from being extrapolated to absurd marks.
        values = np.clip((inputs.astype(np.float32) - self.centre) / self.spread, -6, 6)
        for index, (weights, bias) in enumerate(self.layers):
            values = (np.maximum(values, 0) if index else values) @ weights + bias
        return values

    def to_arrays(self, name: str) -> dict[str, NDArray[np.floating]]:
        arrays: dict[str, NDArray[np.floating]] = {
            f"{name}.centre": self.centre,
            f"{name}.spread": self.spread,
        }
        for index, (weights, bias) in enumerate(self.layers):
            arrays[f"{name}.weights{index}"] = weights.astype(np.float16)
            arrays[f"{name}.bias{index}"] = bias
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[np.floating]], name: str) -> "Network":
        def array(part: str) -> Matrix:
            return arrays[f"{name}.{part}"].astype(np.float32)

        depth = sum(key.startswith(f"{name}.weights") for key in arrays)
        layers = tuple((array(f"weights{index}"), array(f"bias{index}")) for index in range(depth))
        return cls(array("centre"), array("spread"), layers)


def log_softmax(values: Matrix) -> Matrix:
    shifted = values - values.max(axis=1, keepdims=True)
    result: Matrix = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return result


def sigmoid(values: Matrix) -> Matrix:
    result: Matrix = 1 / (1 + np.exp(-np.clip(values, -30, 30)))
    return result
