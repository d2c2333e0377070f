"""Two small text models: which word fits a gap, and whether one text says what another does."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from speech.acoustic import open_session
from speech.audio import Samples
from speech.errors import ModelError
from speech.models import REPAIR

_MOST_TOKENS = 256


class _Roberta:
    def __init__(self, folder: Path, threads: int) -> None:
        try:
            self._session = open_session(folder / "model.onnx", threads)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        except Exception as error:  # neither library's errors share a narrower base
            raise ModelError(f"The text model in {folder} is damaged. {REPAIR}") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._tokenizer.encode_special_tokens = True  # a learner's "<mask>" stays text

    def _run(self, rows: Sequence[Sequence[int]], places: Sequence[int]) -> Samples:
        feed = {"ids": rows, "positions": range(len(rows[0])), "asked": list(enumerate(places))}
        arrays = {name: np.array(value, np.int64) for name, value in feed.items()}
        chances: Samples = self._session.run(None, arrays)[0]
        return chances


class WordGuesser(_Roberta):
    """Texts are given as pieces, each with the space before it."""

    def _ids(self, piece: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(piece, add_special_tokens=False).ids
        return ids

    def _masked(self, rows: Sequence[tuple[list[int], list[int]]]) -> Samples:
        start, mask, end = (
            self._tokenizer.token_to_id(one) or 0 for one in ("<s>", "<mask>", "</s>")
        )
        return self._run(
            [[start, *before, mask, *after, end] for before, after in rows],
            [1 + len(before) for before, _ in rows],
        )

    def chances(self, before: str, after: str, options: Sequence[str]) -> dict[str, float]:
        """The log-probability in the gap of each option that is one token."""
        [table] = self._masked([(self._ids(before), self._ids(after))])
        return {one: float(table[ids[0]]) for one in options if len(ids := self._ids(one)) == 1}

    def fit(self, before: str, middle: str, after: str) -> float:
        """The middle's pseudo-log-likelihood: each of its tokens guessed from all the others."""
        first, own, last = map(self._ids, (before, middle, after))
        table = self._masked([(first + own[:at], own[at + 1 :] + last) for at in range(len(own))])
        return float(table[range(len(own)), own].sum())


class Entailer(_Roberta):
    def odds(self, text: str, claim: str) -> tuple[float, float]:
        """The chances that the text says the claim, and that it says the opposite."""
        chances = np.exp(self._run([self._tokenizer.encode(text, claim).ids], [0])[0])
        labels = self._config["label2id"]
        return float(chances[labels["entailment"]]), float(chances[labels["contradiction"]])
