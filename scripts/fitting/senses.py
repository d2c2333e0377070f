"""Fit the reader that tells an idiom's literal use from its figurative one."""

import numpy as np

from coach.core.settings import load_settings
from content.weights import SENSES
from scoring.text.idioms import idiom_spans
from scripts.measures import SAMPLES, read_rows
from speech.models.language import TextEncoder

_PENALTY = 3000


def fit_senses() -> None:
    settings = load_settings()
    guesser = TextEncoder(settings.text_models[0].require(), settings.threads)
    uses = [
        (guesser.meaning(text, idiom_spans(text, row["idiom"])), label)
        for row in read_rows(SAMPLES / "idiom_senses.jsonl")
        for sense, label in (("literal", 1.0), ("figurative", -1.0))
        for text in row[sense]
    ]
    states, labels = map(np.array, zip(*uses, strict=True))
    middle, spread = states.mean(axis=0), states.std(axis=0)
    scaled = (states - middle) / spread
    ridge = scaled.T @ scaled + _PENALTY * np.eye(len(middle))
    weights = np.linalg.solve(ridge, scaled.T @ labels) / spread
    np.savez(SENSES, middle=middle.astype(np.float32), weights=weights.astype(np.float32))
