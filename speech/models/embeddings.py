"""Sentence embeddings from a small ONNX model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from speech.acoustic import open_session
from speech.audio import Samples
from speech.errors import ModelError
from speech.models.shelf import REPAIR


class SentenceEncoder:
    def __init__(self, folder: Path, threads: int) -> None:
        try:
            self._session = open_session(folder / "model.onnx", threads)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # neither library's errors share a narrower base
            raise ModelError(f"The meaning model in {folder} is damaged. {REPAIR}") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(256)

    def encode(self, texts: Sequence[str]) -> list[Samples]:
        """One at a time, so that a text's vector never depends on its company."""
        vectors = []
        for text in texts:
            ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
            feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            vectors.append(self._session.run(None, feed)[0][0].mean(axis=0))
        return vectors
