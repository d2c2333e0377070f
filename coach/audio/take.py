"""One take: it is fed samples, whatever their source, and decides when the speech has ended."""

from collections import deque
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
_WALKED_AWAY_SECONDS = 40.0
_FAINT_SECONDS = 2.5  # beyond the silence, before faint speech is taken for somebody else's
_FAINT, _HUSHED = 10.0, 24.0  # decibels below the learner's own voice
_FEWEST_BLOCKS, _LATEST_BLOCKS = 5, 100  # of speech, from which the voice's level is taken
_VOICE_PERCENTILE = 85  # a laugh or a pop is too brief to raise it for long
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
        """The speaker ends it. So long a silence means that they have walked away."""
        return cls(silence + _WALKED_AWAY_SECONDS, patience=20, longest=MAX_SECONDS - 0.5)


@dataclass
class Endpoint:
    """The rule itself: it is told what was heard, and for how long."""

    limits: Limits
    elapsed: float = 0.0
    spoken: float = 0.0
    quiet: float = 0.0
    lull: float = 0.0  # since the learner's own voice was last heard

    @property
    def started(self) -> bool:
        return self.spoken >= _MIN_SPEECH_SECONDS

    def feed(self, is_speech: bool, seconds: float, is_faint: bool = False) -> bool:
        """True once the take has ended."""
        self.elapsed += seconds
        self.spoken += seconds * is_speech
        self.quiet = 0.0 if is_speech else self.quiet + seconds
        self.lull = 0.0 if is_speech and not is_faint else self.lull + seconds
        if self.elapsed >= self.limits.longest:
            return True
        if self.started:
            return max(self.quiet, self.lull - _FAINT_SECONDS) >= self.limits.silence
        return self.elapsed >= self.limits.patience and not is_speech


class Take:
    """The same samples give the same take, however they were cut into pieces on their way."""

    words_read = 0  # of a known text

    def __init__(self, limits: Limits, rate: int = MODEL_RATE) -> None:
        self.rate, self.is_over = rate, False
        self._endpoint = Endpoint(limits)
        self._blocks: list[Samples] = []
        self._speech = deque[float](maxlen=_LATEST_BLOCKS)  # in decibels
        self.unread: Samples = np.zeros(0, np.float32)

    @property
    def level(self) -> float:
        """Of the latest block, 0 to 1, for a meter."""
        return float(np.clip(1 + self._decibels / 70, 0, 1))

    @property
    def _decibels(self) -> float:
        return float(10 * np.log10((self._blocks[-1].var() if self._blocks else 0) + 1e-12))

    def _is_below_the_voice(self, decibels: float) -> bool:
        """Of the latest block."""
        if len(self._speech) < _FEWEST_BLOCKS:
            return False
        return bool(self._decibels < np.percentile(self._speech, _VOICE_PERCENTILE) - decibels)

    @property
    def _is_hushed(self) -> bool:
        """The detector lags, and this does not."""
        return self._quiet_blocks > 0 or self._is_below_the_voice(_HUSHED)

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

    @property
    def _lull_blocks(self) -> int:
        return round(self._endpoint.lull / BLOCK_SECONDS)

    def feed(self, samples: Samples) -> None:
        size = int(self.rate * BLOCK_SECONDS)
        self.unread = np.concatenate([self.unread, samples])
        while len(self.unread) >= size and not self.is_over:
            self._blocks.append(self.unread[:size])
            self.unread = self.unread[size:]
            is_speech, is_faint = self._hears_speech(), self._is_below_the_voice(_FAINT)
            if is_speech:
                self._speech.append(self._decibels)
            self.is_over = self._endpoint.feed(is_speech, size / self.rate, is_faint)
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
