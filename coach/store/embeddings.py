"""Embeddings of bank questions, kept so that choosing the next one is instant."""

from collections.abc import Mapping, Sequence

import numpy as np

from coach.store.connection import Connection
from speech.audio import Samples


def find(db: Connection, model: str, texts: Sequence[str]) -> dict[str, Samples]:
    query = "SELECT vector FROM embeddings WHERE model = ? AND text = ?"
    rows = {text: db.execute(query, (model, text)).fetchone() for text in texts}
    return {text: np.frombuffer(row["vector"], "<f4") for text, row in rows.items() if row}


def keep(db: Connection, model: str, vectors: Mapping[str, Samples]) -> None:
    db.executemany(
        "INSERT OR REPLACE INTO embeddings VALUES (?, ?, ?)",
        [(model, text, vector.astype("<f4").tobytes()) for text, vector in vectors.items()],
    )


def clear(db: Connection) -> None:
    """They hold the questions of everyone's own lists, and are made again when needed."""
    db.execute("DELETE FROM embeddings")
