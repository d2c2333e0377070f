"""Scoring speed beside --classic, and how time and memory grow with a passage."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

import numpy as np

from coach.app import App
from coach.core.settings import Settings
from scripts.benchmarks import seconds
from scripts.measures import Figures, read_rows, shuffled
from speech.audio import Audio
from speech.decode import decode_file

_SENTENCES = 20


def sentences(coach: App, data: Path) -> Figures:
    rows = shuffled(read_rows(data / "learners/dev.jsonl"))[: _SENTENCES + 1]
    coach.listener.warm()
    times = [
        [
            seconds(partial(coach.listener.score, audio, row["text"], classic))
            for classic in (False, True)
        ]
        for row, audio in ((row, decode_file(Path(row["audio"]))) for row in rows)
    ]
    default, classic = map(fmean, zip(*times[1:], strict=True))  # the first pair warms up
    return {
        "A sentence (s)": default,
        "A sentence with --classic (s)": classic,
        "Times faster": classic / default,
    }


def _passages(settings: Settings, data: Path) -> Figures:
    coach = App(**dict(settings))
    coach.listener.warm()
    coach.narrator.line("The voice is loaded too, as in a lesson.")
    clips: list[np.ndarray] = []
    texts, figures = [], {}
    rows = iter(read_rows(data / "natives/sentences.jsonl"))
    for minutes in (1, 5):
        while sum(map(len, clips)) < minutes * 60 * 16_000:
            row = next(rows)
            clips.append(decode_file(Path(row["audio"])).samples)
            texts.append(row["text"])
        work = partial(coach.listener.score, Audio(np.concatenate(clips)), " ".join(texts))
        figures[f"A {minutes}-minute passage (s)"] = seconds(work)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
            1 if sys.platform == "darwin" else 1024
        )
        figures[f"Peak memory by then (GB), {minutes} min"] = peak / 1e9
    return figures


def passages(coach: App, data: Path) -> Figures:
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # its peak memory is its own
        return fresh.submit(_passages, coach.settings, data).result()
