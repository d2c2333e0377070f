"""Fit the tagger: for each token its change, and for the sentence whether it holds an error."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn import functional

from scoring.grammar.tags import KEEP, OTHER, token_spans
from scoring.network import Array
from scripts.fitting.adapters import Roberta, batched
from scripts.fitting.grammar.labels import labels
from scripts.fitting.grammar.pairs import Pair, Spoiler
from speech.models.adapters import places_of

_EPOCHS, _RATE, _RAREST_TAG, _LONGEST = 4, 1.2e-3, 4, 40
_HEADS = ("own", "before")


class _Example(NamedTuple):
    ids: list[int]
    places: list[int]
    tags: tuple[list[str], list[str]]


def _epoch(
    pairs: Sequence[Pair], spoiler: Spoiler, is_last: bool, chance: random.Random
) -> Iterator[tuple[str, str]]:
    for pair in pairs:
        wrong, right = pair.wrong, pair.right
        if pair.source == "native":
            if chance.random() < 0.7:
                yield (
                    right if is_last or chance.random() < 0.6 else spoiler.spoil(right, chance),
                    right,
                )
            continue
        # The corrector reads its own half-mended sentences, too.
        yield wrong if chance.random() < 0.7 else pair.half_mended(chance), right
        if pair.source != "spoken" and chance.random() < 0.5:
            is_spoilt = pair.source == "sound" or chance.random() < (0.2 if is_last else 0.6)
            yield spoiler.spoil(right, chance) if is_spoilt else right, right


def _as_typed(text: str, chance: random.Random) -> str:
    text = text.rstrip(".?!") if chance.random() < 0.1 else text
    return text.lower() if chance.random() < 0.05 else text


def fit_tagger(pairs: Sequence[Pair], source: Path, checkpoint: Path) -> dict[str, np.ndarray]:
    tokenizer, chance = Tokenizer.from_file(str(source / "tokenizer.json")), random.Random(0)
    spoiler = Spoiler([pair for pair in pairs if pair.source != "native"])
    seen = [labels(pair.wrong, pair.right) for pair in pairs]
    names = []
    for at in range(len(_HEADS)):
        counts = Counter(tag for tags in seen for tag in tags[at])
        names.append([*(tag for tag, n in counts.most_common() if n >= _RAREST_TAG), OTHER])
    numbers = [{tag: at for at, tag in enumerate(tags)} for tags in names]

    def example(wrong: str, right: str) -> _Example:
        encoded = tokenizer.encode(text := _as_typed(wrong, chance))
        places = places_of(encoded, [start for start, _ in token_spans(text)])
        return _Example(encoded.ids, places, labels(text, right))

    batches = []
    for left in reversed(range(_EPOCHS)):
        examples = [example(*one) for one in _epoch(pairs, spoiler, not left, chance)]
        short = (one for one in examples if len(one.ids) <= _LONGEST)
        batches += batched(short, lambda one: len(one.ids), chance)

    model = Roberta(source, dict(zip(_HEADS, map(len, names), strict=True)) | {"faulty": 1}, seed=0)
    for head in _HEADS:
        model.parameters[f"{head}.bias"].data[0] = 7  # nearly every token is kept

    def loss_of(batch: list[_Example]) -> Array:
        states = model.states([one.ids for one in batch])
        tokens = torch.cat([row[one.places[1:]] for row, one in zip(states, batch, strict=True)])
        faulty = [[float({*one.tags[0], *one.tags[1]} != {KEEP})] for one in batch]
        loss = functional.binary_cross_entropy_with_logits(
            model.head("faulty", states[:, 0]), torch.tensor(faulty), reduction="sum"
        )
        for at, head in enumerate(_HEADS):
            wanted = [
                numbers[at].get(tag, numbers[at][OTHER]) for one in batch for tag in one.tags[at]
            ]
            loss += functional.cross_entropy(
                model.head(head, tokens), torch.tensor(wanted), reduction="sum"
            )
        return loss / 200

    arrays = model.train(batches, loss_of, _RATE, checkpoint)
    tags = {f"{head}.tags": np.array(one) for head, one in zip(_HEADS, names, strict=True)}
    return {name: array.astype(np.float16) for name, array in arrays.items()} | tags
