"""Where the speech is in a recording, and how well the microphone caught it."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from speech.audio import MODEL_RATE, Audio, Samples

STEP = 512  # samples for each of Silero's decisions
STEP_SECONDS = STEP / MODEL_RATE
_CERTAIN, _SURE, _LIKELY = 0.92, 0.5, 0.2
_BATCH, _RUN_UP = 2000 * STEP, 100 * STEP
_MIN_SPEECH_SECONDS = 0.09
_MARGIN_SECONDS = 0.25  # keeps weak first and last consonants
_MAX_PART_SECONDS = 15.0
PAUSE_SECONDS = 0.6


@dataclass(frozen=True)
class Part:
    """A stretch of speech short enough for one pass through the models."""

    audio: Audio
    offset: float  # seconds from the start of the recording
    is_certain: bool  # clearly or lastingly speech, where a bark or a sneeze is neither


def levelled(audio: Audio) -> Audio:
    """At one standard loudness, so that the microphone's gain cannot change a score."""
    if not len(audio.samples):
        return audio
    centred = audio.samples - audio.samples.mean()
    steps = _step_levels(centred)
    loud = float(np.sort(steps)[-8:].mean())
    return Audio(centred * np.float32(0.2 / max(loud, 1e-5)), audio.rate)


def speech_probabilities(audio: Audio) -> Samples:
    """About a minute at a time: over a whole passage, Silero takes hundreds of megabytes."""
    from faster_whisper.vad import get_vad_model  # late: it brings the whole of faster-whisper

    padded = np.pad(audio.samples, (0, STEP - len(audio.samples) % STEP))
    pieces = []
    for start in range(0, len(padded), _BATCH):
        run_up = min(start, _RUN_UP)  # lets its state settle
        chances = get_vad_model()(padded[start - run_up : start + _BATCH].copy())
        pieces.append(chances.reshape(-1)[run_up // STEP :])
    return np.concatenate(pieces, dtype=np.float32)


def find_speech(audio: Audio) -> list[Part]:
    """The speech without the silence around it, cut at pauses where it is long."""
    audio = levelled(audio.resampled())
    chance = speech_probabilities(audio)
    if (chance > _SURE).sum() * STEP_SECONDS < _MIN_SPEECH_SECONDS:
        return []
    parts = []
    for first, last in pairwise(_cuts(chance, _step_levels(audio.samples))):
        if steps := int((chance[first:last] > _SURE).sum()):
            start, end = _extent(chance, first, last)
            is_certain = chance[first:last].max() > _CERTAIN or steps * STEP_SECONDS > 1
            parts.append(Part(audio.cut(start, end), start, bool(is_certain)))
    return parts


def _extent(chance: Samples, first: int, last: int) -> tuple[float, float]:
    sure = first + np.flatnonzero(chance[first:last] > _SURE)
    start, end = int(sure[0]), int(sure[-1]) + 1
    while start > first and chance[start - 1] > _LIKELY:
        start -= 1
    while end < last and chance[end] > _LIKELY:
        end += 1
    return (
        max(first * STEP_SECONDS, start * STEP_SECONDS - _MARGIN_SECONDS),
        min(last * STEP_SECONDS, end * STEP_SECONDS + _MARGIN_SECONDS),
    )


def _cuts(chance: Samples, levels: Samples) -> list[int]:
    longest = int(_MAX_PART_SECONDS / STEP_SECONDS)
    sure = np.flatnonzero(chance > _SURE)
    busy = np.convolve(chance + levels, np.hanning(13), mode="same")
    cuts = [0]
    while len(ahead := sure[sure >= cuts[-1]]) and ahead[-1] - ahead[0] > longest:
        earliest = int(ahead[0]) + longest // 3
        latest = min(int(ahead[0]) + longest, int(ahead[-1]) - longest // 5)
        cuts.append(earliest + int(busy[earliest:latest].argmin()))
    return [*cuts, len(chance)]


def _step_levels(samples: Samples) -> Samples:
    padded = np.pad(samples, (0, STEP - len(samples) % STEP))
    levels: Samples = np.sqrt(np.square(padded).reshape(-1, STEP).mean(axis=1))
    return levels


def microphone_advice(audio: Audio) -> str | None:
    """What to change about the microphone, if the recording is clipped or very noisy."""
    size = np.abs(audio.samples)
    if np.mean(size > 0.97) > 0.004:
        return "The recording is too loud. Move back a little, or turn the microphone down."
    levels = _step_levels(audio.samples)[:-1]
    if len(levels) > 20 and np.percentile(levels, 95) < 5 * np.percentile(levels, 5):  # 14 dB
        return "There is a lot of noise. Move closer to the microphone, or find a quieter place."
    return None


def pauses_and_length(audio: Audio, shortest: float = PAUSE_SECONDS) -> tuple[int, float]:
    """The pauses of at least `shortest` seconds, and the time from first word to last."""
    spoken = np.flatnonzero(speech_probabilities(levelled(audio.resampled())) > _SURE)
    pauses = int((np.diff(spoken) * STEP_SECONDS >= shortest).sum())
    return pauses, float(np.ptp(spoken) + 1) * STEP_SECONDS if len(spoken) else audio.seconds
