"""wav2vec2: what the audio holds, frame by frame, with no decoder to repair it."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime

from speech.audio import Audio, Samples
from speech.errors import ModelError
from speech.models.shelf import REPAIR, fingerprint

_MIN_SAMPLES = 1600


@dataclass(frozen=True, eq=False)
class Frames:
    """One row for each 20 ms."""

    letters: Samples  # CTC log-probabilities
    states: Samples  # some hidden layers, side by side; half precision, as a passage has many


def open_session(model: Path | bytes, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # The arena never gives memory back, and idle threads that spin starve Whisper.
    options.enable_cpu_mem_arena = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class AcousticModel:
    def __init__(self, folder: Path, threads: int) -> None:
        try:
            self._session = open_session(folder / "model.onnx", threads)
            vocabulary = json.loads((folder / "vocab.json").read_text(encoding="utf-8"))
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise ModelError(f"The sound model in {folder} is damaged. {REPAIR}") from error
        self.fingerprint = fingerprint(folder / "model.onnx")
        names = {"<pad>": "_", "|": " "}
        # One character a column: "_" is CTC's blank, and "?" stands for tokens never emitted.
        self.alphabet = "".join(
            names.get(token, token.lower() if len(token) == 1 else "?")
            for token in sorted(vocabulary, key=vocabulary.get)
        )

    def frames(self, audio: Audio) -> Frames:
        samples = np.pad(audio.samples, (0, max(0, _MIN_SAMPLES - len(audio.samples))))
        standard = (samples - samples.mean()) / np.sqrt(samples.var() + 1e-7)
        letters, states = self._session.run(None, {"samples": standard[None, None]})
        return Frames(letters[0], states[0].astype(np.float16))
