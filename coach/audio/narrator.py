"""The model voice: whole lines, single words, and when each word is spoken."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from coach.audio.listener import Listener
from scoring.delivery.melody import tunes
from scoring.delivery.tunes import WordTune
from scoring.marking.score import RISK_LIMITS
from scoring.text.normalize import as_written, bare
from speech.audio import Audio
from speech.files import write_whole
from speech.pitch import track_pitch
from speech.voice import Voice

USUAL_PACE, _SLOW_PACE = 0.7, 0.5  # of the voice's own pace, which is quick for a learner
_WORD_PACE, _SLOW_WORD_PACE = 1.0, 0.8  # any slower, and a word loses its "k" or "p"
MAX_TIMED_WORDS, _MAX_CHECKED_WORDS = 60, 20
_RETAKES = (
    1,
    1.15,
    0.9,
    1.3,
    1.07,
    0.8,
)  # of the pace; at each the voice says a line a little differently


@dataclass(frozen=True)
class Narrator:
    voice: Voice
    speed: float
    listener: Listener
    is_model: bool = False

    @property
    def model(self) -> Self:
        """For what the learner will copy: a line that fails the marks is made again."""
        return replace(self, is_model=True)

    def _pace(self, text: str, slow: bool, keep: bool = True) -> float:
        def said(pace: float) -> Audio:
            return self.voice.speak(text, pace, keep)

        pace = self.speed * (_SLOW_PACE if slow else USUAL_PACE)
        return self._clearest(text, pace, said, keep)

    def _clearest(
        self, text: str, usual: float, said: Callable[[float], Audio], keep: bool, within: str = ""
    ) -> float:
        """The first pace at which no word is marked, or else the one with the least against it."""
        is_short = len(text.split()) <= _MAX_CHECKED_WORDS and any(map(as_written, text.split()))
        if not (self.is_model and is_short and self.listener.is_installed):
            return usual
        path = self.voice.clip_path(f"{text}\n{within}", usual).with_suffix(".pace")
        with suppress(OSError, ValueError):
            return float(path.read_bytes())
        doubts = {}
        for pace in (round(usual * share, 2) for share in _RETAKES):
            doubts[pace] = self.listener.doubt(said(pace).resampled().as_stored(), text)
            if doubts[pace] < RISK_LIMITS["strict"]:
                break
        best = min(doubts, key=doubts.__getitem__)
        with suppress(OSError):
            if keep:
                write_whole(path, str(best).encode())
        return best

    def line(self, text: str, slow: bool = False, keep: bool = True) -> Audio:
        return self.voice.speak(text, self._pace(text, slow, keep), keep)

    def forget(self) -> None:
        """A clip's name does not say whose words it holds, so all go. Each is made again when needed."""
        self.voice.forget()

    def timings(self, text: str, slow: bool = False) -> list[tuple[float, float]]:
        """Start and end of each piece of the text; none for a long passage."""
        return (
            self._timings(text, self._pace(text, slow))
            if len(text.split()) <= MAX_TIMED_WORDS
            else []
        )

    def _timings(self, text: str, pace: float) -> list[tuple[float, float]]:
        path = self.voice.clip_path(text, pace).with_suffix(".json")
        with suppress(OSError, ValueError):
            return [(start, end) for start, end in json.loads(path.read_bytes())]
        times = self.listener.time_words(self.voice.speak(text, pace), text)
        with suppress(OSError):
            write_whole(path, json.dumps(times).encode())
        return times

    def tunes(self, text: str) -> list[WordTune]:
        if not (times := self.timings(text)):
            return []
        pitch = track_pitch(self.line(text))
        return tunes(text.split(), times, pitch.hertz, pitch.decibels)

    def word(self, word: str, within: str = "", slow: bool = True) -> Audio:
        """Cut out of a sentence, as Piper misreads lone words and words with two readings."""
        wanted, pieces = bare(word).lower(), [bare(piece).lower() for piece in within.split()]
        if wanted in pieces and 1 < len(pieces) <= MAX_TIMED_WORDS:
            at = pieces.index(wanted)
        else:
            within, at = f"The next word is {bare(word)}.", -1

        def cut(pace: float) -> Audio:
            audio, times = self.voice.speak(within, pace), self._timings(within, pace)
            start, end = times[at]
            # The release of a last consonant comes after the word's last frame.
            return audio.excerpt(start, audio.seconds if times[at] is times[-1] else end)

        usual = self.speed * (_SLOW_WORD_PACE if slow else _WORD_PACE)
        return cut(self.model._clearest(bare(word), usual, cut, True, within))
