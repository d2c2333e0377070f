"""Two small text models: which word fits a gap, and what a text says."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from speech.acoustic import open_session
from speech.audio import Samples
from speech.errors import ModelError
from speech.models.adapters import distances, laid_out, places_of
from speech.models.shelf import REPAIR


class _TextModel:
    most_tokens = 256

    def __init__(self, folder: Path, threads: int) -> None:
        try:
            self._session = open_session(folder / "model.onnx", threads)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        except Exception as error:  # neither library's errors share a narrower base
            raise ModelError(f"The text model in {folder} is damaged. {REPAIR}") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.most_tokens)
        self._tokenizer.encode_special_tokens = True  # a learner's "<mask>" stays text


class TextEncoder(_TextModel):
    """roberta-base. As it is, it guesses words; with adapters, it does the job that they were fitted to.

    Texts are given as pieces, each with the space before it.
    """

    def __init__(self, folder: Path, threads: int) -> None:
        super().__init__(folder, threads)
        self._no_adapters = {
            one.name: np.zeros([1 if size == "rank" else size for size in one.shape], np.float32)
            for one in self._session.get_inputs()
            if "rank" in one.shape
        }

    def _run(
        self,
        rows: Sequence[Sequence[int]],
        places: Sequence[int],
        adapters: Mapping[str, Samples] | None = None,
    ) -> list[Samples]:
        feed = {
            "ids": np.array(rows, np.int64),
            "positions": np.arange(len(rows[0]), dtype=np.int64),
            "asked": np.array(list(enumerate(places)), np.int64).reshape(-1, 2),
        }
        given = {name: (adapters or self._no_adapters)[name] for name in self._no_adapters}
        return list(self._session.run(None, feed | given))

    def states(self, adapters: Mapping[str, Samples], text: str, starts: Sequence[int]) -> Samples:
        """The last layer's: for the whole text, for the word at each of these characters, and for the end."""
        encoded = self._tokenizer.encode(text)
        [states] = self._run([encoded.ids], [], adapters)[2]
        chosen: Samples = states[places_of(encoded, starts)]
        return chosen

    def meaning(self, text: str, spans: Sequence[tuple[int, int]]) -> Samples:
        """The mean state of the tokens in those spans of characters, and then of all."""
        encoded = self._tokenizer.encode(text)
        [states] = self._run([encoded.ids], [])[1]
        inside = [any(a < end and b > start for start, end in spans) for a, b in encoded.offsets]
        own = states[inside] if any(inside) else states
        return np.concatenate([own.mean(axis=0), states[1:-1].mean(axis=0)])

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
        )[0]

    def chances(self, before: str, after: str, options: Sequence[str]) -> dict[str, float]:
        """The log-probability in the gap of each option that is one token."""
        [table] = self._masked([(self._ids(before), self._ids(after))])
        return {one: float(table[ids[0]]) for one in options if len(ids := self._ids(one)) == 1}

    def fit(self, before: str, middle: str, after: str) -> float:
        """The mean log-probability of the middle's tokens, each guessed from all the others."""
        first, own, last = map(self._ids, (before, middle, after))
        table = self._masked([(first + own[:at], own[at + 1 :] + last) for at in range(len(own))])
        return float(table[range(len(own)), own].mean())


class Reader(_TextModel):
    """nli-deberta-v3-small, which does the job that its adapters were fitted to."""

    def __init__(self, folder: Path, threads: int) -> None:
        super().__init__(folder, threads)
        self._adapted = [one.name for one in self._session.get_inputs() if "rank" in one.shape]

    def states(
        self, adapters: Mapping[str, Samples], text: Sequence[str], claims: Sequence[str]
    ) -> Samples:
        """A row for the whole, and then one for each piece of the text and each claim."""
        ids, shares = laid_out(self._tokenizer, text, claims)
        feed = {
            "ids": np.array([ids], np.int64),
            "distances": np.tile(
                distances(len(ids)), (1, self._config["num_attention_heads"], 1, 1)
            ),
        }
        whole, [tokens] = self._session.run(
            None, feed | {name: adapters[name] for name in self._adapted}
        )
        return np.vstack([whole, shares @ tokens])
