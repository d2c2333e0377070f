"""Free speech that becomes a message or an answer."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import reduce

import numpy as np

from coach.audio.take import Limits, Take
from coach.core.feedback import Transcript
from speech.audio import Audio, Samples

Transcribe = Callable[[Audio], Transcript | None]

_PAUSE_BLOCKS = 10
# A guess that the speaker goes on from is wasted, and the next one has to wait for it.
_MOST_GUESSES, _LONGEST_GUESS_SECONDS = 2, 15


class _SpokenTake(Take):
    """It is written down during the silence that ends it."""

    def __init__(self, limits: Limits, rate: int, transcribe: Transcribe) -> None:
        super().__init__(limits, rate)
        self._transcribe, self._worker, self._guesses = transcribe, ThreadPoolExecutor(1), 0
        self._guess: Future[Transcript | None] | None = None

    def _after_block(self) -> None:
        is_cheap = self._guesses < _MOST_GUESSES and self._endpoint.spoken < _LONGEST_GUESS_SECONDS
        if not self._quiet_blocks:
            self._guess = None
        elif self._quiet_blocks == _PAUSE_BLOCKS and self.heard_speech and is_cheap:
            self._guess = self._worker.submit(self._transcribe, self._audio())
            self._guesses += 1

    def transcript(self) -> Transcript | None:
        heard = self._guess.result() if self._guess else self._transcribe(self.finish())
        if heard and self.cut_short:
            notice = f"{self.cut_short} This is what you had said by then."
            return heard.model_copy(update={"notice": notice, "unfinished": False})
        return heard


class Dictation:
    """Free speech, fed as a take is. After a trailing "and" or "um" it goes on listening."""

    _MOST_TAKES, _PATIENCE_FOR_MORE = 3, 4.0

    def __init__(self, transcribe: Transcribe, silence: float, rate: int) -> None:
        self._transcribe, self._limits = transcribe, Limits.for_free_speech(silence)
        self.take, self.is_over = _SpokenTake(self._limits, rate, transcribe), False
        self._parts: list[Transcript] = []

    def feed(self, samples: Samples) -> None:
        # A take that has just ended is heard at the next call, so that a face can say so first.
        if self.take.is_over and not self.is_over:
            self.is_over = not (self._hear() and len(self._parts) < self._MOST_TAKES)
            samples = np.concatenate([self.take.unread, samples])
            if not self.is_over:
                limits = replace(self._limits, patience=self._PATIENCE_FOR_MORE)
                self.take = _SpokenTake(limits, self.take.rate, self._transcribe)
        if not self.is_over:
            self.take.feed(samples)

    def _hear(self) -> bool:
        """Whether the learner is still looking for a word."""
        if heard := self.take.transcript():
            self._parts.append(heard)
        return bool(heard and heard.unfinished)

    def finish(self) -> Transcript | None:
        if not self.is_over:
            self._hear()
        return reduce(Transcript.followed_by, self._parts) if self._parts else None
