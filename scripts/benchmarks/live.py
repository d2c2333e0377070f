"""The wait after the last word, with recordings fed in real time."""

import time
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from coach.app import App
from coach.core.settings import Settings
from coach.practice.modes.rehearse import RehearseRequest
from scoring.result import Score
from scripts.benchmarks import feed_in_real_time, in_a_fresh_process, peak_memory, seconds
from scripts.evaluation.live import last_word_end, microphone
from scripts.measures import Figures, read_rows, shuffled
from speech.audio import MODEL_RATE, Audio, Samples
from speech.decode import decode_file

_TAKES = 40


def takes(coach: App, data: Path) -> Figures:
    marking, waits, plain = coach.marking, [], []
    coach.listener.warm()
    for row in shuffled(read_rows(data / "learners/dev.jsonl"))[: _TAKES + 1]:
        audio, began = decode_file(Path(row["audio"])), time.perf_counter()
        whole = marking.score(audio, row["text"], None, with_tutor=False)
        plain.append(1.5 + time.perf_counter() - began)
        began = feed_in_real_time(
            take := marking.reading_take(row["text"], None, 1.5, MODEL_RATE), microphone(audio)
        )
        take.result()
        assert isinstance(whole, Score)
        waits.append(time.perf_counter() - began - last_word_end(whole))
    live, before = median(waits[1:]), median(plain[1:])  # the first warms up
    return {
        "Last word to marks (s)": live,
        "1.5 s plus scoring (s)": before,
        "Share": live / before,
        "The wait's 90th percentile, against its median": float(np.percentile(waits[1:], 90))
        / live,
    }


def _rehearsal(settings: Settings, data: Path) -> Figures:
    coach, clips = App(**dict(settings)), list[Samples]()
    rows = iter(read_rows(data / "learners/dev.jsonl"))
    while sum(map(len, clips)) < 5 * 60 * MODEL_RATE:
        clips.append(decode_file(Path(next(rows)["audio"])).samples)
    audio = Audio(np.concatenate(clips))
    coach.listener.warm()
    coach.narrator.line("The voice is loaded too.")
    session = coach.engine.open(RehearseRequest())
    take = session.take("run", 1.5, MODEL_RATE)
    ended = (
        feed_in_real_time(take, np.array_split(audio.samples, round(10 * audio.seconds)))
        + audio.seconds
    )
    turn = session.keep("run", take)
    assert turn
    session.settled(turn)
    wait, memory = time.perf_counter() - ended, peak_memory()
    afterwards = seconds(partial(coach.marking.score, audio, None, None))
    return {
        "From the end to the report (s)": wait,
        "Scoring the file afterwards (s)": afterwards,
        "Share": wait / afterwards,
        "Peak memory (GB)": memory,
    }


def rehearsal(coach: App, data: Path) -> Figures:
    return in_a_fresh_process(_rehearsal, coach.settings, data)
