"""How the judges do on speakers whom they never heard."""

from collections.abc import Sequence

import numpy as np

from scoring.marking.score import RISK_LIMITS
from scoring.network import Array, sigmoid
from scripts.fitting.examples import Example, Source
from scripts.fitting.judges import Outputs
from scripts.measures import Figures, correlation, flag_figures


def cross_validated(examples: Sequence[Example], outputs: Sequence[Outputs]) -> Figures:
    """On clips as they were recorded."""
    plain = [pair for pair in zip(examples, outputs, strict=True) if "room" not in pair[0].row]

    def of(source: Source, level: int, name: str) -> tuple[Array, Array]:
        pairs = [(out[level], getattr(one, name)) for one, out in plain if one.source == source]
        return np.vstack([out for out, _ in pairs]), np.vstack([labels for _, labels in pairs])

    sounds, sound_labels = of("learner", 0, "sounds")
    words, word_labels = of("learner", 1, "words")
    sentences, sentence_labels = of("learner", 2, "sentence")
    known = np.isfinite(sound_labels[:, 0])
    young = np.array([one.row["age"] < 16 for one, _ in plain if one.source == "learner"])
    figures = {
        "Sound correlation": correlation(sounds[known, 0].clip(0, 1), sound_labels[known, 0]),
        "Word correlation": correlation(words[:, 0].clip(0, 1), word_labels[:, 0]),
        "Sentence correlation": correlation(sentences[:, 0], sentence_labels[:, 0]),
        "The same for children": correlation(sentences[young, 0], sentence_labels[young, 0]),
        "Fluency correlation": correlation(sentences[:, 1], sentence_labels[:, 1]),
    }
    limit = RISK_LIMITS["normal"]
    figures |= flag_figures(sigmoid(words[:, 1]) >= limit, (10 * word_labels[:, 0]).round(1))
    shares: list[tuple[str, Source, int]] = [
        ("Natives' words flagged", "native", 0),
        ("Real voices' errors caught, against a changed text", "rival", 1),
        ("Made-up errors caught", "synthetic", 1),
        ("Right synthesised words flagged", "synthetic", 0),
    ]
    for name, source, is_wrong in shares:
        judged, labels = of(source, 1, "words")
        figures[name] = float((sigmoid(judged[:, 1]) >= limit)[labels[:, 1] == is_wrong].mean())
    return figures
