"""Teach a text model a job through small adapters beside its frozen weights.

Whatever is fitted this way is a few MB of plain arrays, which `speech.models.language` runs.
"""

import json
import random
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np
import torch
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from torch.nn import functional

from scoring.network import Array
from speech.models.adapters import IN_DEBERTA, IN_ROBERTA, SPAN, Layout, distances
from speech.models.pins import revision_of

T = TypeVar("T")

_RANK, _CHECKPOINT_STEPS = 16, 200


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


def published(name: str) -> Path:
    files = ["config.json", "tokenizer.json", "model.safetensors"]
    return Path(snapshot_download(name, revision=revision_of(name), allow_patterns=files))


class Adapted(ABC):
    adapted: ClassVar[tuple[str, ...]]

    def __init__(self, source: Path, heads: dict[str, int], seed: int) -> None:
        """`source` holds the model as published. Each head is a linear layer on the last states."""
        torch.manual_seed(seed)
        self._config = json.loads((source / "config.json").read_text(encoding="utf-8"))
        self.weights = {
            name.removeprefix("roberta.").removeprefix("deberta."): torch.from_numpy(array)
            for name, array in load_file(source / "model.safetensors").items()
        }
        self._packs: dict[str, tuple[Any, Any]] = {}
        self.parameters: dict[str, Array] = {}
        for name in self.adapted:
            outputs, inputs = self.weights[f"{name}.weight"].shape
            self.parameters[f"{name}.down"] = torch.randn(inputs, _RANK) / inputs**0.5
            self.parameters[f"{name}.up"] = torch.zeros(_RANK, outputs)
        for name, width in heads.items():
            self.parameters[f"{name}.weights"] = torch.zeros(self._config["hidden_size"], width)
            self.parameters[f"{name}.bias"] = torch.zeros(width)
        for parameter in self.parameters.values():
            parameter.requires_grad_()

    def _linear(self, values: Array, name: str) -> Array:
        if name not in self._packs:
            weight = self.weights[f"{name}.weight"]
            self._packs[name] = _packed(weight), _packed(weight.T)
        result = _Frozen.apply(values, *self._packs[name]) + self.weights[f"{name}.bias"]
        if name not in self.adapted:
            return result
        return result.addmm(values @ self.parameters[f"{name}.down"], self.parameters[f"{name}.up"])

    def _norm(self, values: Array, name: str) -> Array:
        scale, shift = (self.weights[f"{name}.LayerNorm.{one}"] for one in ("weight", "bias"))
        return functional.layer_norm(values, scale.shape, scale, shift)

    @abstractmethod
    def _embedded(self, ids: Array) -> Array: ...

    @abstractmethod
    def _attended(self, name: str, by_head: Callable[[str], Array]) -> Array: ...

    def states(self, ids: Sequence[Sequence[int]]) -> Array:
        """Of texts that have the same number of tokens."""
        rows, length = len(ids), len(ids[0])
        states = self._norm(self._embedded(torch.tensor(ids)), "embeddings").flatten(0, 1)

        def by_head(part: str) -> Array:
            heads = self._config["num_attention_heads"]
            return self._linear(states, part).view(rows, length, heads, -1).transpose(1, 2)

        for index in range(self._config["num_hidden_layers"]):
            name = f"encoder.layer.{index}"
            attended = self._attended(f"{name}.attention.self", by_head).transpose(1, 2)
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


class Roberta(Adapted):
    adapted = IN_ROBERTA

    def _embedded(self, ids: Array) -> Array:
        words, places, kinds = (
            self.weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        return words[ids] + places[2 : 2 + ids.shape[1]] + kinds[0]

    def _attended(self, name: str, by_head: Callable[[str], Array]) -> Array:
        parts = (by_head(f"{name}.{one}") for one in ("query", "key", "value"))
        return functional.scaled_dot_product_attention(*parts)


class Deberta(Adapted):
    adapted = IN_DEBERTA

    def _embedded(self, ids: Array) -> Array:
        return self.weights["embeddings.word_embeddings.weight"][ids]

    def _exact(self, values: Array, name: str) -> Array:
        return functional.linear(
            values, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        )

    def _of_distances(self, name: str) -> Array:
        if f"{name}.distances" not in self.weights:
            table = self._norm(
                self.weights["encoder.rel_embeddings.weight"][SPAN : 3 * SPAN], "encoder"
            )
            split = self._exact(table, name).view(2 * SPAN, self._config["num_attention_heads"], -1)
            self.weights[f"{name}.distances"] = split.permute(1, 2, 0).contiguous()
        return self.weights[f"{name}.distances"]

    def _attended(self, name: str, by_head: Callable[[str], Array]) -> Array:
        query, key, value = (by_head(f"{name}.{one}_proj") for one in ("query", "key", "value"))
        rows = distances(query.shape[2])
        used = slice(rows.min(), rows.max() + 1)
        picks = torch.from_numpy(rows - used.start).expand(*query.shape[:2], -1, -1)
        ahead = (query @ self._of_distances(f"{name}.key_proj")[..., used]).gather(3, picks)
        back = (key @ self._of_distances(f"{name}.query_proj")[..., used]).gather(3, picks.mT)
        scores = (query @ key.mT + ahead + back.mT) * (3 * query.shape[3]) ** -0.5
        return scores.softmax(-1) @ value

    def read(self, layouts: Sequence[Layout]) -> list[Array]:
        """For each, what `Reader.states` gives."""
        states = self.states([one.ids for one in layouts])
        wholes = functional.gelu(self._exact(states[:, 0], "pooler.dense"))
        return [
            torch.vstack([whole, torch.from_numpy(one.shares) @ tokens])
            for whole, one, tokens in zip(wholes, layouts, states, strict=True)
        ]


def batched(
    items: Iterable[T], length: Callable[[T], int], chance: random.Random, size: int = 260
) -> list[list[T]]:
    """Each batch holds texts of one length, so that nothing is padded, and about `size` tokens."""
    groups = defaultdict(list)
    for item in items:
        groups[length(item)].append(item)
    batches = []
    for tokens, group in groups.items():
        chance.shuffle(group)
        count = -(-len(group) * tokens // size)
        batches += [group[at::count] for at in range(count)]
    return chance.sample(batches, len(batches))
