"""The reader with one job's fitted weights: its adapters, its heads and the decider after them."""

from collections.abc import Mapping, Sequence

import numpy as np

from scoring.network import Array, Weights, log_softmax, sigmoid
from speech.models.language import Reader


class Fitted:
    def __init__(self, reader: Reader, arrays: Mapping[str, Array]) -> None:
        self._reader = reader
        self._weights = Weights({name: one.astype(np.float32) for name, one in arrays.items()})

    def states(self, text: Sequence[str], claims: Sequence[str]) -> Array:
        return self._reader.states(self._weights.arrays, text, claims)

    def logits(self, head: str, states: Array) -> Array:
        return self._weights.linear(head, 0, states)

    def chances(self, head: str, states: Array) -> Array:
        """Of each of the head's columns on its own."""
        return sigmoid(self.logits(head, states))

    def decide(self, witnesses: Sequence[Sequence[float]]) -> Array:
        """For each row, the chances of the decider's answers, which add up to 1."""
        scaled = self._weights.standard("decider", np.array(witnesses))
        return np.exp(log_softmax(self.logits("decider", scaled)))

    def least(self, name: str) -> float:
        """A threshold that the fit chose."""
        return float(self._weights.arrays[f"least.{name}"])
