"""Run the models over each training clip once, and keep what they said on disk."""

import json
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from rich.progress import track

from coach.audio.hearing import encode_stretch, speech_in
from scripts.fitting.rooms import in_a_room
from scripts.measures import Row
from speech.acoustic import AcousticModel
from speech.audio import Audio
from speech.decode import decode_file
from speech.models.shelf import Model
from speech.recognizer import Recognizer


@cache
def models(shelf: Path) -> tuple[Recognizer, AcousticModel]:
    return (
        Recognizer(Model("whisper", "small", shelf).require(), threads=1),
        AcousticModel(Model("acoustic", "facebook/wav2vec2-base-960h", shelf).require(), threads=1),
    )


def store(shelf: Path, audio: Audio, row: Row, path: Path) -> None:
    """Clips that are not one stretch of speech are stored without evidence, and never used."""
    recognizer, acoustic = models(shelf)
    parts = speech_in(in_a_room(audio, row["room"]) if "room" in row else audio)
    arrays: Row = {}
    if len(parts) == 1:
        frames, encoded = (
            acoustic.frames(parts[0].audio),
            encode_stretch(recognizer, parts[0].audio),
        )
        texts = [row["text"], *([row["rival"]] if "rival" in row else [])]
        row = {**row, "forced": [recognizer.force(encoded, text.split()) for text in texts]}
        arrays = {
            "letters": frames.letters,
            "states": frames.states.astype(np.float16),
            "encoder": encoded.states.astype(np.float16),
        }
    np.savez(path.with_suffix(".partial.npz"), row=json.dumps(row), **arrays)
    path.with_suffix(".partial.npz").replace(path)


def store_recording(shelf: Path, row: Row, path: Path) -> None:
    store(shelf, decode_file(Path(row["audio"])), row, path)


def _holds(path: Path, row: Row) -> bool:
    if not path.exists():
        return False
    with np.load(path) as saved:
        stored = json.loads(str(saved["row"]))
    return all(stored.get(key) == value for key, value in row.items() if key != "audio")


def fill(
    folder: Path, shelf: Path, rows: Iterable[Row], make: Callable[[Path, Row, Path], None]
) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = {folder / f"{index:05}.npz": row for index, row in enumerate(rows)}
    with ProcessPoolExecutor(2) as pool:
        jobs = [
            pool.submit(make, shelf, row, at) for at, row in paths.items() if not _holds(at, row)
        ]
        for job in track(jobs, folder.name):
            job.result()
    return list(paths)
