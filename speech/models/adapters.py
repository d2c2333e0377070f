"""Where roberta-base takes adapters, and which of its tokens stand for a text's own."""

from collections.abc import Sequence

from tokenizers import Encoding

ADAPTED = tuple(
    f"encoder.layer.{layer}.{part}"
    for layer in range(4, 12)
    for part in (
        "attention.self.query",
        "attention.self.value",
        "attention.output.dense",
        "intermediate.dense",
        "output.dense",
    )
)


def places_of(encoded: Encoding, starts: Sequence[int]) -> list[int]:
    """The start of the text, the token that holds each of these characters, and the end."""
    end = len(encoded.ids) - 1
    return [0, *(encoded.char_to_token(start) or end for start in starts), end]
