"""One take: it is fed samples, whatever their source, and decides when the speech has ended."""

from dataclasses import dataclass

import numpy as np

from speech.activity import levelled, speech_probabilities
from speech.audio import MODEL_RATE, Audio, Samples
from speech.decode import MAX_SECONDS
from speech.errors import DeviceError

BLOCK_SECONDS = 0.1
_CONTEXT_BLOCKS = 10
_MIN_SPEECH_SECONDS = 0.15  # a cough or a key click does not start the take
_THINKING_SECONDS = 1.0  # more silence is allowed in free speech and passages than in a line
_DEAD_SECONDS = 4.0  # Bluetooth headsets send zeros for a few seconds
_ONLY_ZEROS = (
    "The microphone sends only silence. Unmute it, and let your terminal or browser use it "
    "(macOS: System Settings > Privacy & Security > Microphone; Windows: Settings > Privacy). "
    "Or choose another microphone."
)


@dataclass(frozen=True)
class Limits:
    silence: float  # seconds of quiet after speech that end the take
    patience: float = 10.0  # seconds to wait for the first word
    longest: float = 60.0

    @classmethod
    def for_reading(cls, words: int, silence: float) -> "Limits":
        longest = min(MAX_SECONDS - 1, 20 + 2 * words)
        return cls(silence + _THINKING_SECONDS * (words > 30), longest=longest)

    @classmethod
    def for_free_speech(cls, silence: float) -> "Limits":
        return cls(silence + _THINKING_SECONDS, patience=20, longest=180)

    @classmethod
    def for_a_presentation(cls, silence: float) -> "Limits":
        return cls(silence + 6 * _THINKING_SECONDS, patience=20, longest=MAX_SECONDS - 0.5)


@dataclass
class Endpoint:
    """The rule itself: it is told what was heard, and for how long."""

    limits: Limits
    elapsed: float = 0.0
    spoken: float = 0.0
    quiet: float = 0.0

    @property
    def started(self) -> bool:
        return self.spoken >= _MIN_SPEECH_SECONDS

    def feed(self, is_speech: bool, seconds: float) -> bool:
        """True once the take has ended."""
        self.elapsed += seconds
        self.spoken += seconds * is_speech
        self.quiet = 0.0 if is_speech else self.quiet + seconds
        if self.elapsed >= self.limits.longest:
            return True
        if self.started:
            return self.quiet >= self.limits.silence
        return self.elapsed >= self.limits.patience and not is_speech


class Take:
    """The same samples give the same take, however they were cut into pieces on their way."""

    words_read = 0  # of a known text

    def __init__(self, limits: Limits, rate: int = MODEL_RATE) -> None:
        self.rate, self.is_over = rate, False
        self._endpoint = Endpoint(limits)
        self._blocks: list[Samples] = []
        self.unread: Samples = np.zeros(0, np.float32)

    @property
    def level(self) -> float:
        """Of the latest block, 0 to 1, for a meter."""
        power = np.square(self._blocks[-1]).mean() if self._blocks else 0
        return float(np.clip(1 + 10 * np.log10(power + 1e-12) / 70, 0, 1))

    @property
    def seconds(self) -> float:
        return self._endpoint.elapsed

    @property
    def heard_speech(self) -> bool:
        return self._endpoint.started

    @property
    def is_mid_speech(self) -> bool:
        return self._endpoint.started and self._endpoint.quiet < 0.5

    @property
    def _quiet_blocks(self) -> int:
        return round(self._endpoint.quiet / BLOCK_SECONDS)

    def feed(self, samples: Samples) -> None:
        size = int(self.rate * BLOCK_SECONDS)
        self.unread = np.concatenate([self.unread, samples])
        while len(self.unread) >= size and not self.is_over:
            self._blocks.append(self.unread[:size])
            self.unread = self.unread[size:]
            self.is_over = self._endpoint.feed(self._hears_speech(), size / self.rate)
            self._after_block()

    def _after_block(self) -> None:
        """For a take that works while it listens."""

    def _audio(self, first: int = 0) -> Audio:
        """From that block on."""
        return Audio(
            np.concatenate([self.unread[:0], *self._blocks[first:]]), self.rate
        ).resampled()

    @property
    def cut_short(self) -> str | None:
        """What to tell the learner, if the time limit ended it while they spoke."""
        longest = self._endpoint.limits.longest
        if self._endpoint.elapsed < longest or not self.is_mid_speech:
            return None
        limit = f"{longest / 60:.0f} minutes" if longest >= 120 else f"{longest:.0f} seconds"
        return f"That went on for more than {limit}, so I stopped."

    def _hears_speech(self) -> bool:
        """In the latest block, judged with the second before it."""
        if self.level == 0:
            return False
        recent = Audio(np.concatenate(self._blocks[-_CONTEXT_BLOCKS:]), self.rate).resampled()
        return bool(speech_probabilities(levelled(recent))[-4:].max() > 0.5)

    def finish(self) -> Audio:
        audio = self._audio()
        if audio.seconds >= _DEAD_SECONDS and not audio.samples.any():
            raise DeviceError(_ONLY_ZEROS)
        return audio
