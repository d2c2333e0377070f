"""PyTorch's side of scoring.network's layers. Only the fit needs it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from scoring.network import Array, Indexes, Weights


class Trainable:
    """Makes each layer when it is first run."""

    def __init__(self, seed: int, dropout: float, **samples: NDArray[np.floating]) -> None:
        torch.manual_seed(seed)
        self._dropout = dropout
        self.parameters: dict[str, Any] = {}
        self._scales = {}
        for name, sample in samples.items():
            values = sample.astype(np.float32)
            self._scales[name] = (values.mean(axis=0), values.std(axis=0) + np.float32(0.02))

    def standard(self, name: str, values: NDArray[np.floating]) -> Array:
        centre, spread = map(torch.from_numpy, self._scales[name])
        kept = (torch.rand(len(spread)) > self._dropout / 2) / (1 - self._dropout / 2)
        return torch.from_numpy(values).float().sub(centre).div_(spread).clamp_(-6, 6).mul_(kept)

    def linear(self, name: str, width: int, *inputs: Array) -> Array:
        joined = torch.cat(inputs, dim=1) if len(inputs) > 1 else inputs[0]
        if f"{name}.bias" not in self.parameters:
            weights = torch.randn(joined.shape[1], width) * 0.5 / joined.shape[1] ** 0.5
            self.parameters[f"{name}.weights"] = weights.requires_grad_()
            self.parameters[f"{name}.bias"] = torch.zeros(width, requires_grad=True)
        return torch.addmm(
            self.parameters[f"{name}.bias"], joined, self.parameters[f"{name}.weights"]
        )

    def hidden(self, name: str, width: int, *inputs: Array) -> Array:
        return torch.dropout(self.linear(name, width, *inputs).relu(), self._dropout, True)

    def pooled(self, values: Array, groups: Indexes) -> tuple[Array, Array]:
        lengths = torch.from_numpy(np.bincount(groups))
        mean, most = (torch.segment_reduce(values, how, lengths=lengths) for how in ("mean", "max"))
        return mean, most

    def train(
        self,
        loss_of: Callable[[Indexes], Array],
        examples: int,
        batch: int,
        epochs: int,
        rate: float,
        decay: float,
    ) -> Weights:
        chance = np.random.default_rng(torch.initial_seed())
        loss_of(np.arange(batch))
        optimiser = torch.optim.AdamW(
            self.parameters.values(), rate, weight_decay=decay, fused=True
        )
        batches = [
            rows
            for _ in range(epochs)
            for rows in np.array_split(chance.permutation(examples), examples // batch)
        ]
        for step, rows in enumerate(batches, 1):
            share = step / len(batches)
            optimiser.param_groups[0]["lr"] = rate * min(10 * share, 1.02 - share)
            optimiser.zero_grad()
            loss_of(rows).backward()
            optimiser.step()
        arrays = {name: one.detach().numpy() for name, one in self.parameters.items()}
        for name, (centre, spread) in self._scales.items():
            arrays |= {f"{name}.centre": centre, f"{name}.spread": spread}
        return Weights(arrays)


def masked_loss(
    kind: str, outputs: Array, targets: NDArray[np.floating], weights: ArrayLike = 1.0
) -> Array:
    """The mean over the targets that are not NaN, by "squares" or by "logits"."""
    known = np.isfinite(targets)
    wanted, weight = (
        torch.tensor(one, dtype=torch.float32) for one in (np.nan_to_num(targets), known * weights)
    )
    if kind == "squares":
        losses = (outputs - wanted) ** 2
    else:
        losses = torch.nn.functional.binary_cross_entropy_with_logits(
            outputs, wanted, reduction="none"
        )
    return (losses * weight).sum() / max(1, known.sum())
