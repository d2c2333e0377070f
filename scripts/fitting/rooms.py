"""The same speech through another room, microphone or codec."""

import io
from pathlib import Path

import av
import numpy as np

from scripts.measures import Row
from speech.audio import MODEL_RATE, Audio, Samples
from speech.decode import decode, decode_file


def _filtered(samples: Samples, hertz: list[float], decibels: Samples) -> Samples:
    gains = np.interp(np.fft.rfftfreq(len(samples), 1 / MODEL_RATE), hertz, decibels)
    return np.fft.irfft(np.fft.rfft(samples) * 10 ** (gains / 20), len(samples)).astype(np.float32)


def _echoing(samples: Samples, chance: np.random.Generator) -> Samples:
    length = int(chance.uniform(0.15, 0.7) * MODEL_RATE)
    tail = chance.normal(size=length) * 10 ** (-3 * np.arange(length) / length)
    tail *= 10 ** (-chance.uniform(2, 14) / 20) / np.linalg.norm(tail)
    tail[0], size = 1, 1 << (len(samples) + length).bit_length()
    wet = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(tail, size))
    return wet[: len(samples)].astype(np.float32)


def _through_a_microphone(samples: Samples, chance: np.random.Generator) -> Samples:
    decibels = chance.normal(0, 4, 9).astype(np.float32)
    decibels[0] -= chance.uniform(0, 30)
    decibels[-2:] -= chance.choice([0, 0, 10, 30])
    return _filtered(samples, [50, 200, 400, 800, 1500, 2500, 4000, 5500, 8000], decibels)


def _through_a_codec(samples: Samples, bit_rate: int) -> Samples:
    buffer = io.BytesIO()
    with av.open(buffer, "w", "ogg") as out:
        stream = out.add_stream("libopus", MODEL_RATE, layout="mono", bit_rate=bit_rate)
        frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
        frame.sample_rate = MODEL_RATE
        out.mux([*stream.encode(frame), *stream.encode(None)])
    buffer.seek(0)
    return decode(buffer).samples


def _loudness(samples: Samples) -> float:
    """Of the speech, whatever silence is around it."""
    powers = np.square(samples[: len(samples) // 800 * 800]).reshape(-1, 800).mean(axis=1)
    return float(np.sqrt(powers[powers >= powers.max() / 300].mean()))


def with_other_voices(samples: Samples, others: Samples, decibels_down: float) -> Samples:
    """`others` goes round until it fills the recording."""
    scale = _loudness(samples) / _loudness(others) * 10 ** (-decibels_down / 20)
    return (samples + scale * np.resize(others, len(samples))).astype(np.float32)


def in_a_room(audio: Audio, room: Row) -> Audio:
    """`room` has a `seed`, and may have a `pitch` and the recording of `other_voices`."""
    chance = np.random.default_rng(room["seed"])
    # Playing at another rate moves the formants, as a longer or shorter vocal tract would.
    rate = round(audio.rate * room.get("pitch", 1) / 50) * 50
    samples = np.pad(
        Audio(audio.samples, rate).resampled().samples, chance.integers(0, 2, 2) * 6000
    )
    if "other_voices" in room:
        others = decode_file(Path(room["other_voices"])).samples
        others = np.roll(others[len(others) // 8 : -len(others) // 8], chance.integers(len(others)))
        others = _echoing(others, chance) if chance.random() < 0.5 else others
        samples = with_other_voices(samples, others, chance.uniform(10, 20))
    for change, share in ((_echoing, 0.35), (_through_a_microphone, 0.6)):
        samples = change(samples, chance) if chance.random() < share else samples
    slope = np.float32(chance.uniform(0, 30)) * np.array([1, 0.4, 0], np.float32)
    noise = _filtered(chance.normal(size=len(samples)).astype(np.float32), [0, 1000, 8000], slope)
    samples = with_other_voices(samples, noise, chance.choice([15, 22, 30, 40, 60, 90]))
    samples = samples / np.abs(samples).max() * np.float32(0.7)
    bit_rate = int(chance.choice([0, 0, 0, 14_000, 32_000]))
    return Audio(_through_a_codec(samples, bit_rate) if bit_rate else samples)
