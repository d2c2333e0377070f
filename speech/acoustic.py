"""wav2vec2: what the audio holds, frame by frame, with no decoder to repair it."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.lib.stride_tricks import sliding_window_view

from speech import heap
from speech.audio import Audio, Samples
from speech.errors import ModelError
from speech.models.shelf import REPAIR, fingerprint

_MIN_SAMPLES = 1600
# The first layer has a patch for each 5 samples. A frame takes 79 patches, and the next begins 64 on.
_PATCH_HOP, _FRAME_HOP, _FRAME_PATCHES = 5, 64, 79
_PIECE = 16 * _FRAME_HOP  # small enough to stay in the processor's cache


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
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    heap.trim()
    return session


class AcousticModel:
    def __init__(self, folder: Path, threads: int) -> None:
        try:
            self._session = open_session(folder / "model.onnx", threads)
            self._front = open_session(folder / "front.onnx", threads)
            self._first = np.load(folder / "first.npy")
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

    def _features(self, samples: Samples) -> Samples:
        filters, (gains, shifts) = self._first[:-2], self._first[-2:]
        patches = sliding_window_view(samples, len(filters))[::_PATCH_HOP]
        patches = patches - patches.mean(axis=0)
        # Each filter's variance over the clip follows from the patches', without running it.
        variances = (patches.T @ patches / len(patches) @ filters * filters).sum(axis=0)
        inputs = {"filters": filters * gains / np.sqrt(variances + 1e-5), "shifts": shifts}
        pieces = (
            patches[start : start + _PIECE + _FRAME_PATCHES - _FRAME_HOP]
            for start in range(0, len(patches) - _FRAME_PATCHES + 1, _PIECE)
        )
        return np.vstack([self._front.run(None, inputs | {"patches": one})[0] for one in pieces])

    def frames(self, audio: Audio) -> Frames:
        samples = np.pad(audio.samples, (0, max(0, _MIN_SAMPLES - len(audio.samples))))
        features = self._features(samples / np.sqrt(samples.var() + 1e-7))
        letters, states = self._session.run(None, {"features": features[None]})
        return Frames(letters[0], states[0].astype(np.float16))
