"""When a take is over. Pure: it is told what was heard and for how long."""

from dataclasses import dataclass

_MIN_SPEECH_SECONDS = 0.15  # a cough or a key click does not start the take


@dataclass
class Endpointer:
    silence: float  # seconds of quiet after speech that end the take
    patience: float = 10.0  # seconds to wait for the first word
    longest: float = 60.0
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
        if self.elapsed >= self.longest:
            return True
        if self.started:
            return self.quiet >= self.silence
        return self.elapsed >= self.patience and not is_speech
