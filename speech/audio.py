"""Mono sound that always carries its rate."""

import hashlib
import io
import wave
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import av
import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

MODEL_RATE = 16_000  # Hz; what Whisper, wav2vec2 and Silero expect
_FULL_SCALE, _MP3_RATE = 32768, 22_050


@dataclass(frozen=True, eq=False)
class Audio:
    samples: Samples  # -1 to 1
    rate: int = MODEL_RATE

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    @cached_property
    def digest(self) -> bytes:
        return hashlib.blake2b(np.ascontiguousarray(self.samples).data, digest_size=16).digest()

    def cut(self, start: float, end: float) -> "Audio":
        first, last = (max(0, round(time * self.rate)) for time in (start, end))
        return Audio(self.samples[first:last], self.rate)

    def excerpt(self, start: float, end: float) -> "Audio":
        """A word lifted out of its sentence, with a little air and no click at either edge."""
        samples = self.cut(start - 0.03, end + 0.05).samples.copy()
        ramp = np.linspace(0, 1, min(len(samples) // 2, self.rate // 100), dtype=np.float32)
        samples[: len(ramp)] *= ramp
        samples[len(samples) - len(ramp) :] *= ramp[::-1]
        return Audio(samples, self.rate)

    def resampled(self, rate: int = MODEL_RATE) -> "Audio":
        if rate == self.rate or not len(self.samples):
            return Audio(self.samples, rate)
        frame = av.AudioFrame.from_ndarray(
            np.ascontiguousarray(self.samples[None]), format="flt", layout="mono"
        )
        frame.sample_rate = self.rate
        resampler = av.AudioResampler(format="flt", layout="mono", rate=rate)
        parts = [
            out.to_ndarray()[0] for out in resampler.resample(frame) + resampler.resample(None)
        ]
        return Audio(np.concatenate([np.zeros(0), *parts], dtype=np.float32), rate)

    def to_wav(self) -> bytes:
        pcm = np.clip(np.rint(self.samples * _FULL_SCALE), -_FULL_SCALE, _FULL_SCALE - 1)
        buffer = io.BytesIO()
        with wave.open(buffer, "wb") as out:
            out.setparams((1, 2, self.rate, 0, "NONE", ""))
            out.writeframes(pcm.astype("<i2").tobytes())
        return buffer.getvalue()

    def to_mp3(self) -> bytes:
        """Small, and every phone plays it."""
        buffer = io.BytesIO()
        with av.open(buffer, "w", "mp3") as out:
            out.metadata["artist"] = "Sayso"
            stream = out.add_stream("libmp3lame", _MP3_RATE, layout="mono", bit_rate=40_000)
            frame = av.AudioFrame.from_ndarray(
                self.resampled(_MP3_RATE).samples[None], "fltp", "mono"
            )
            frame.sample_rate = _MP3_RATE
            out.mux([*stream.encode(frame), *stream.encode(None)])
        return buffer.getvalue()

    @classmethod
    def joined(cls, parts: Sequence["Audio"], pause: float) -> "Audio":
        """Parts of one rate, with that many seconds between them."""
        gap = np.zeros(round(pause * parts[0].rate), np.float32)
        return cls(
            np.concatenate([one for part in parts for one in (gap, part.samples)][1:]),
            parts[0].rate,
        )

    def as_stored(self) -> "Audio":
        """The very samples that a saved WAV would give back."""
        return Audio.from_wav(self.to_wav())

    @classmethod
    def from_channels(cls, channels: Samples, rate: int = MODEL_RATE) -> "Audio":
        """The mean of the rows, or the loudest one where they cancel or some are dead."""
        mean = channels.mean(axis=0)
        energy = np.square(channels).sum(axis=1)
        agree = np.square(mean).sum() > 0.5 * energy.max()
        return cls(mean if agree else channels[energy.argmax()], rate)

    @classmethod
    def from_wav(cls, data: bytes) -> "Audio":
        """The inverse of `to_wav`. Raises ValueError for anything else, a cut-off file included."""
        try:
            with wave.open(io.BytesIO(data)) as source:
                pcm = np.frombuffer(source.readframes(source.getnframes()), "<i2")
                if len(pcm) != source.getnframes():
                    raise ValueError("the sound is cut short")
                return cls((pcm / _FULL_SCALE).astype(np.float32), source.getframerate())
        except (wave.Error, EOFError) as error:
            raise ValueError("not a WAV file") from error
