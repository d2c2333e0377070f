"""Scoring speed beside --classic, and how time and memory grow with a passage."""

import cProfile
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from coach.app import App
from coach.audio.hearing import encode_stretch
from coach.audio.listener import Listener
from coach.core.settings import Settings
from coach.core.steps import End, Repeat, Respond
from scripts.benchmarks import in_a_fresh_process, peak_memory, seconds
from scripts.measures import Figures, read_rows, shuffled
from speech.acoustic import AcousticModel
from speech.audio import Audio
from speech.decode import decode_file
from speech.recognizer import Recognizer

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


def stages(coach: App, data: Path) -> Figures:
    """Shares of a scoring, on one thread. The floor is the model passes that every take needs."""
    listener = Listener(coach.settings.whisper, coach.settings.acoustic, threads=1, lanes=2)
    rows = shuffled(read_rows(data / "learners/dev.jsonl"))[:_SENTENCES]
    clips = [decode_file(Path(row["audio"])) for row in rows]
    listener.warm()
    with cProfile.Profile() as profile:
        for row, audio in zip(rows, clips, strict=True):
            listener.score(audio, row["text"])
    spent = {entry.code: entry.totaltime for entry in profile.getstats()}
    parts: dict[str, Any] = {
        "wav2vec2": AcousticModel.frames,
        "Whisper's encoder": encode_stretch,
        "Forcing the target": Recognizer.force,
        "Free decoding": Recognizer.hear,
    }
    whole = spent[Listener.score.__code__]
    shares = {name: spent.get(part.__code__, 0) / whole for name, part in parts.items()}
    floor = sum(shares.values()) - shares["Free decoding"]
    return shares | {"The rest": 1 - sum(shares.values()), "The floor": floor}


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
        figures[f"Peak memory by then (GB), {minutes} min"] = peak_memory()
    return figures


def passages(coach: App, data: Path) -> Figures:
    return in_a_fresh_process(_passages, coach.settings, data)


def _lesson(settings: Settings, data: Path) -> Figures:
    coach = App(**dict(settings))
    session = coach.engine.open(coach.engine.request({"mode": "lesson"}))
    while not isinstance(step := session.step(), End):
        if isinstance(step, Repeat):
            session.read_aloud(step.key, coach.narrator.line(step.text).resampled())
        elif isinstance(step, Respond):
            session.settled(
                session.answer(step.key, f"Yesterday my {step.key} is a piece of cake.")
            )
        else:
            session.act(step.key, "seen")
    return {"Peak memory in a whole lesson (GB)": peak_memory()}


def lesson(coach: App, data: Path) -> Figures:
    return in_a_fresh_process(_lesson, coach.settings, data)
