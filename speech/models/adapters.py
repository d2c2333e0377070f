"""Where the text models take adapters, and which of their tokens stand for a text's own parts."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

SPAN = 128  # up to here a distance has an embedding of its own in DeBERTa
_LONGEST_PIECE = 200  # tokens


def _adapted(layers: range, query: str, value: str) -> tuple[str, ...]:
    parts = (query, value, "attention.output.dense", "intermediate.dense", "output.dense")
    return tuple(f"encoder.layer.{layer}.{part}" for layer in layers for part in parts)


IN_ROBERTA = _adapted(range(4, 12), "attention.self.query", "attention.self.value")
IN_DEBERTA = _adapted(range(6), "attention.self.query_proj", "attention.self.value_proj")


def places_of(encoded: Encoding, starts: Sequence[int]) -> list[int]:
    """The start of the text, the token that holds each of these characters, and the end."""
    end = len(encoded.ids) - 1
    return [0, *(encoded.char_to_token(start) or end for start in starts), end]


class Layout(NamedTuple):
    ids: list[int]
    shares: NDArray[np.float32]  # a row for each piece, which takes the mean of its tokens


def laid_out(tokenizer: Tokenizer, text: Sequence[str], claims: Sequence[str]) -> Layout:
    """As DeBERTa met a text and a claim when it learned entailment, but each side in pieces."""
    start, end = ([tokenizer.token_to_id(one) or 0] for one in ("[CLS]", "[SEP]"))
    first, second = (
        [tokenizer.encode(one, add_special_tokens=False).ids[:_LONGEST_PIECE] for one in side]
        for side in (text, claims)
    )
    runs = [start, *first, end, *second, end]
    spans = list(pairwise(accumulate(map(len, runs), initial=0)))
    shares = np.zeros((len(runs), spans[-1][1]), np.float32)
    for row, (begin, stop) in zip(shares, spans, strict=True):
        row[begin:stop] = 1 / max(1, stop - begin)
    return Layout(
        [one for run in runs for one in run], np.delete(shares, [0, len(first) + 1, -1], 0)
    )


def distances(tokens: int) -> NDArray[np.int64]:
    """For each two tokens, the row of their distance. Far ones share the last."""
    places = np.arange(tokens, dtype=np.int64)
    rows: NDArray[np.int64] = SPAN + np.clip(places[:, None] - places, 1 - SPAN, SPAN - 1)
    return rows
