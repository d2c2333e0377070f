"""How near texts are in meaning, by embeddings."""

from collections.abc import Sequence

import numpy as np

from coach.core.lazy import built_once
from coach.store import embeddings
from coach.store.database import Database
from coach.tutor.client import Tutor
from speech.audio import Samples
from speech.models.embeddings import SentenceEncoder
from speech.models.shelf import Model


class Embeddings:
    def __init__(self, built_in: Model, threads: int, for_choosing: str, tutor: Tutor) -> None:
        self.built_in, self._threads = built_in, threads
        self._for_choosing, self._tutor = for_choosing, tutor

    @built_once
    def _encoder(self) -> SentenceEncoder:
        return SentenceEncoder(self.built_in.require(), self._threads)

    def vectors(self, texts: Sequence[str]) -> Samples:
        """Unit rows from the built-in model, whose scale the grader's thresholds assume."""
        return _unit(self._encoder.encode(texts))

    def nearest(self, database: Database, wanted: str, choices: Sequence[str]) -> int:
        """The choices' vectors are kept in the database. `wanted` is not."""
        model = self._for_choosing
        with database.read() as db:
            known = embeddings.find(db, model, choices)
        new = [text for text in choices if text not in known]
        texts = [*new, wanted]
        *made, query = (
            self.vectors(texts) if model == "built-in" else _unit(self._tutor.embed(model, texts))
        )
        known |= zip(new, made, strict=True)
        if new:
            with database.write() as db:
                embeddings.keep(db, model, {text: known[text] for text in new})
        return int(np.argmax([known[text] @ query for text in choices]))


def _unit(vectors: Sequence[Sequence[float] | Samples]) -> Samples:
    rows = np.array(vectors, dtype=np.float32)
    unit: Samples = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return unit
