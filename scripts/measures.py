"""Figures and tables that the fitting, evaluation and benchmark scripts share."""

import json
import random
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

Row = dict[str, Any]
Figures = dict[str, float]
T = TypeVar("T")

SAMPLES = Path(__file__).parent / "samples"  # model-written and model-labelled
MISPRONOUNCED = 6  # an expert mark of this or less, out of 10
PERFECT = 10


def read_rows(path: Path) -> list[Row]:
    """A manifest's rows with absolute audio paths."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line]
    for row in rows:
        if "audio" in row:
            row["audio"] = str(path.parent / row["audio"])
    return rows


def shuffled(items: list[T]) -> list[T]:
    """The same order on every run, so that the first few are a seeded sample."""
    return random.Random(0).sample(items, len(items))


def correlation(one: ArrayLike, other: ArrayLike) -> float:
    return float(np.corrcoef(np.asarray(one, float), np.asarray(other, float))[0, 1])


def flag_figures(flagged: ArrayLike, marks: ArrayLike) -> dict[str, float]:
    flags, experts = np.asarray(flagged, bool), np.asarray(marks, float)
    return {
        "Flags that are right": float((experts[flags] <= MISPRONOUNCED).mean()),
        "Mispronounced words flagged": float(flags[experts <= MISPRONOUNCED].mean()),
        "Perfect words flagged": float(flags[experts == PERFECT].mean()),
    }


def print_table(columns: Mapping[str, Mapping[str, float]]) -> None:
    names = dict.fromkeys(name for figures in columns.values() for name in figures)
    print("| Measure | " + " | ".join(columns) + " |\n|---" + "|---" * len(columns) + "|")
    for name in names:
        cells = (
            f"{round(figures[name], 3):g}" if name in figures else ""
            for figures in columns.values()
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def chat_of(interview: Row, is_chat: bool = True) -> str:
    """All that the learner said in its chat, or else in its other parts."""
    turns = (one for one in interview["turns"] if (one["part"] == "chat") == is_chat)
    return " ".join(one["text"] for one in turns if one["who"] == "learner")
