"""Teach roberta-base a job through small adapters beside its frozen weights.

Whatever is fitted this way is a few MB of plain arrays, which `TextEncoder.states` runs.
"""

import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from safetensors.numpy import load_file
from torch.nn import functional

from scoring.network import Array
from speech.models.adapters import ADAPTED

T = TypeVar("T")

_RANK, _BATCH_TOKENS, _CHECKPOINT_STEPS = 16, 260, 200


def _packed(weight: Array) -> Any:
    scales, zeros = weight.abs().amax(1).clamp_min(1e-8) / 127, torch.zeros(len(weight)).long()
    quantised = torch.quantize_per_channel(
        weight.contiguous(), scales.double(), zeros, 0, torch.qint8
    )
    return torch.ops.quantized.linear_prepack(quantised, None)


def _product(values: Array, packed: Any) -> Array:
    peak = values.abs().amax(-1, keepdim=True).clamp_min_(1e-20)
    return torch.ops.quantized.linear_dynamic(values / peak, packed, True).mul_(peak)


class _Frozen(torch.autograd.Function):  # type: ignore[misc]
    """In int8 both ways: nearly twice as fast, and the fit meets the rounding that users' runs have."""

    @staticmethod
    def forward(context: Any, values: Array, ahead: Any, back: Any) -> Array:
        context.back = back
        return _product(values, ahead)

    @staticmethod
    def backward(context: Any, gradient: Array) -> tuple[Array, None, None]:
        return _product(gradient, context.back), None, None


class Adapted:
    def __init__(self, source: Path, heads: dict[str, int], seed: int) -> None:
        """`source` holds the model as published. Each head is a linear layer on the last states."""
        torch.manual_seed(seed)
        self._config = json.loads((source / "config.json").read_text(encoding="utf-8"))
        self._weights = {
            name.removeprefix("roberta."): torch.from_numpy(array)
            for name, array in load_file(source / "model.safetensors").items()
        }
        self._packs: dict[str, tuple[Any, Any]] = {}
        self.parameters: dict[str, Array] = {}
        for name in ADAPTED:
            outputs, inputs = self._weights[f"{name}.weight"].shape
            self.parameters[f"{name}.down"] = torch.randn(inputs, _RANK) / inputs**0.5
            self.parameters[f"{name}.up"] = torch.zeros(_RANK, outputs)
        for name, width in heads.items():
            self.parameters[f"{name}.weights"] = torch.zeros(self._config["hidden_size"], width)
            self.parameters[f"{name}.bias"] = torch.zeros(width)
        for parameter in self.parameters.values():
            parameter.requires_grad_()

    def _linear(self, values: Array, name: str) -> Array:
        if name not in self._packs:
            weight = self._weights[f"{name}.weight"]
            self._packs[name] = _packed(weight), _packed(weight.T)
        result = _Frozen.apply(values, *self._packs[name]) + self._weights[f"{name}.bias"]
        if name not in ADAPTED:
            return result
        return result.addmm(values @ self.parameters[f"{name}.down"], self.parameters[f"{name}.up"])

    def _norm(self, values: Array, name: str) -> Array:
        scale, shift = (self._weights[f"{name}.LayerNorm.{one}"] for one in ("weight", "bias"))
        return functional.layer_norm(values, scale.shape, scale, shift)

    def states(self, ids: Sequence[Sequence[int]]) -> Array:
        """Of texts that have the same number of tokens."""
        rows, length = len(ids), len(ids[0])
        words, places, kinds = (
            self._weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        summed = words[torch.tensor(ids)] + places[2 : 2 + length] + kinds[0]
        states = self._norm(summed, "embeddings").flatten(0, 1)
        for index in range(self._config["num_hidden_layers"]):
            name = f"encoder.layer.{index}"
            parts = (
                self._linear(states, f"{name}.attention.self.{one}")
                .view(rows, length, self._config["num_attention_heads"], -1)
                .transpose(1, 2)
                for one in ("query", "key", "value")
            )
            attended = functional.scaled_dot_product_attention(*parts).transpose(1, 2)
            mixed = self._linear(attended.reshape(states.shape), f"{name}.attention.output.dense")
            states = self._norm(states + mixed, f"{name}.attention.output")
            inner = functional.gelu(self._linear(states, f"{name}.intermediate.dense"))
            states = self._norm(
                states + self._linear(inner, f"{name}.output.dense"), f"{name}.output"
            )
        return states.view(rows, length, -1)

    def head(self, name: str, states: Array) -> Array:
        dropped = torch.dropout(states, 0.1, True)
        return dropped @ self.parameters[f"{name}.weights"] + self.parameters[f"{name}.bias"]

    def train(
        self, batches: Sequence[T], loss_of: Callable[[T], Array], rate: float, checkpoint: Path
    ) -> dict[str, np.ndarray]:
        """It goes on from `checkpoint`, if there is one."""
        optimiser = torch.optim.AdamW(self.parameters.values(), rate, weight_decay=0.05, fused=True)
        done, losses = 0, []
        if checkpoint.exists():
            done, saved, moments = torch.load(checkpoint)
            optimiser.load_state_dict(moments)
            for name, parameter in self.parameters.items():
                parameter.data.copy_(saved[name])
        for step, batch in enumerate(batches[done:], done + 1):
            torch.manual_seed(step)
            share = step / len(batches)
            optimiser.param_groups[0]["lr"] = rate * min(30 * share, 1.02 - share)
            optimiser.zero_grad()
            (loss := loss_of(batch)).backward()
            torch.nn.utils.clip_grad_norm_(self.parameters.values(), 1)
            optimiser.step()
            losses.append(loss.item())
            if step % _CHECKPOINT_STEPS == 0 or step == len(batches):
                torch.save((step, self.parameters, optimiser.state_dict()), f"{checkpoint}.new")
                Path(f"{checkpoint}.new").replace(checkpoint)
                print(f"{step} of {len(batches)}: loss {np.mean(losses):.3f}", flush=True)
                losses.clear()
        return {name: one.detach().numpy() for name, one in self.parameters.items()}


def batched(items: Iterable[T], length: Callable[[T], int], chance: random.Random) -> list[list[T]]:
    """Each batch holds texts of one length, so that nothing is padded."""
    groups = defaultdict(list)
    for item in items:
        groups[length(item)].append(item)
    batches = []
    for tokens, group in groups.items():
        chance.shuffle(group)
        count = -(-len(group) * tokens // _BATCH_TOKENS)
        batches += [group[at::count] for at in range(count)]
    return chance.sample(batches, len(batches))
