"""The voice's pitch and loudness over time, by SwiftF0."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from speech.activity import levelled
from speech.audio import Audio, Samples

_LOWEST, _HIGHEST = 60, 600  # Hz: from a man's voice to a child's


@dataclass(frozen=True, eq=False)
class Pitch:
    """One value for each 16 ms."""

    hertz: Samples  # NaN where the voice is off
    decibels: Samples


@cache
def _tracker() -> Any:
    from swift_f0 import SwiftF0

    return SwiftF0(threads=1, spin=False)


def track_pitch(audio: Audio) -> Pitch:
    audio = levelled(audio.resampled())
    found = _tracker().detect(np.pad(audio.samples, (0, 256)), audio.rate, _LOWEST, _HIGHEST)
    hertz = np.where(found.confidence >= 0.5, found.pitch_hz, np.nan)
    return Pitch(hertz.astype(np.float32), found.loudness_db.astype(np.float32))
