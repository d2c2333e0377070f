"""Takes whose work begins while the learner is still speaking."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Self

import numpy as np

from coach.audio.free_speech import MarkedStretch, Written
from coach.audio.hearing import Stretch
from coach.audio.listener import Listener
from coach.audio.take import BLOCK_SECONDS, Limits, Take
from coach.core.dictionary import lexicon
from coach.core.feedback import Heard
from scoring.marking.acoustics import FRAME_SECONDS, SILENCE
from scoring.marking.following import Standing, standing, words_read
from scoring.phonetics.expected import expect
from scoring.result import Strictness
from scoring.text.sentences import split_sentences
from speech.audio import Audio
from speech.errors import AudioError

_HUSH_BLOCKS, _LULL_BLOCKS = 1, (6, 12, 24)
_QUICKEST_SOUND = 0.04  # seconds
_MORE_PATIENCE = 2.5  # seconds, for a reader who has plainly not finished
_NEARLY_THROUGH = 3  # words
_LONGEST_LINE_SECONDS = 15
_FOLLOW_BLOCKS, _CONTEXT_BLOCKS, _WORDS_AHEAD = 4, 6, 16
_FRAMES_A_BLOCK = round(BLOCK_SECONDS / FRAME_SECONDS)
_SHORTEST_PART, _LONG_PART, _LONGEST_PART = 70, 120, 200  # blocks


Mark = Callable[[Audio, Stretch | None], Heard | None]


class MarkedTake(Take):
    """A take that holds its own result. A whole recording goes the same way as a live one."""

    def __init__(self, limits: Limits, rate: int, mark: Mark) -> None:
        super().__init__(limits, rate)
        self._mark, self._worker = mark, ThreadPoolExecutor(1)
        self._whole: Audio | None = None

    def given(self, audio: Audio) -> Self:
        """In place of samples."""
        self._whole = audio
        return self

    def finish(self) -> Audio:
        # As it would be stored, so that a kept recording scores the same again.
        self._whole = self._whole or super().finish().as_stored()
        return self._whole

    def result(self) -> Heard | None:
        """None if nobody spoke."""
        return self._mark(self.finish(), None)


class ReadingTake(MarkedTake):
    """It ends as soon as the text's last sound is over, by when its marks are under way.

    What lights the words depends on timing, so it only decides how early the work begins.
    """

    def __init__(
        self, listener: Listener, text: str, silence: float, rate: int, mark: Mark
    ) -> None:
        self._listener, self._limits = listener, Limits.for_reading(len(text.split()), silence)
        super().__init__(self._limits, rate, mark)
        self._judged: tuple[Audio, Stretch | None] | None = None
        self._marked: tuple[Audio, Heard | None] | None = None
        expected = expect(text.split(), lexicon())
        self._places = [at for at, one in enumerate(expected) if one.ways]
        self._ways = [[way.phones for way in expected[at].ways] for at in self._places]
        self._hold = max(3, round(silence / 3 / BLOCK_SECONDS))
        self._paused: Audio | None = None  # the take as it was when the present pause began
        self._standing: Standing | None = None
        self._least_seconds, self._hush = (
            _QUICKEST_SOUND * sum(min(map(len, one)) for one in self._ways),
            0,
        )
        self._following: Future[None] | None = None
        self._followed, self._settled, self._read = 0, 0, 0  # blocks, words and words
        self._chances = np.zeros((0, SILENCE + 1), np.float32)

    def _follow(self, audio: Audio, new_blocks: int) -> None:
        chances = self._listener.phone_chances(audio)[-new_blocks * _FRAMES_A_BLOCK :]
        self._chances = np.concatenate([self._chances, chances])[-1500:]
        count, ends = words_read(self._chances, self._ways[self._settled :][:_WORDS_AHEAD])
        self._read = max(self._read, self._settled + count)
        self.words_read = self._places[self._read - 1] + 1 if self._read else 0
        if count > _WORDS_AHEAD // 2:  # so that a passage costs no more than a line
            self._chances, self._settled = self._chances[ends[3] :], self._settled + 4

    def _judge(self) -> None:
        """Of the take as it is now. The samples that come meanwhile wait their turn."""
        self._paused, self._standing = None, "unfinished"
        if self._endpoint.spoken >= self._least_seconds:
            audio = self._audio().as_stored()
            heard = self._listener.hear_a_line(
                audio, self._read >= len(self._ways) - _NEARLY_THROUGH
            )
            self._paused, self._judged = audio, (audio, heard[0] if heard else None)
            frames = round((audio.seconds - heard[0].part.offset) / FRAME_SECONDS) if heard else 0
            self._standing = standing(heard[1], self._ways, frames) if heard else "doubtful"
            if self._standing == "over" or (self._standing != "unfinished" and self._quiet_blocks):
                self._worker.submit(lambda: audio is self._paused and self._marks_of(audio))
        self._wait_longer(self._standing == "unfinished")

    def _marks_of(self, audio: Audio) -> Heard | None:
        """Only the worker calls this, so it runs once for the take as it ended."""
        if not (self._marked and self._marked[0] is audio):
            ready = self._judged[1] if self._judged and self._judged[0] is audio else None
            self._marked = audio, self._mark(audio, ready)
        return self._marked[1]

    def _after_block(self) -> None:
        quiet = self._quiet_blocks
        if not self.heard_speech:
            self._followed = max(0, len(self._blocks) - _FOLLOW_BLOCKS)
        elif self._endpoint.spoken > _LONGEST_LINE_SECONDS:
            self._paused = None
            self._wait_longer(self._read < len(self._ways) - _NEARLY_THROUGH)
        else:
            self._look_for_the_end(quiet, self._lull_blocks)
        new = len(self._blocks) - self._followed
        is_idle = not self._following or self._following.done()
        is_reading = self.heard_speech and self._standing in (None, "unfinished")
        if is_reading and is_idle and new >= _FOLLOW_BLOCKS > quiet - 1:
            audio = self._audio(max(0, len(self._blocks) - min(new, 50) - _CONTEXT_BLOCKS))
            self._following = self._worker.submit(self._follow, audio, min(new, 50))
            self._followed = len(self._blocks)

    def _wait_longer(self, is_unfinished: bool) -> None:
        more = _MORE_PATIENCE * is_unfinished
        self._endpoint.limits = replace(self._limits, silence=self._limits.silence + more)

    def _look_for_the_end(self, quiet: int, lull: int) -> None:
        """As a pause begins, and now and then while only faint voices go on."""
        self._hush = self._hush + 1 if self._is_hushed else 0
        if not quiet:
            self._paused, self._standing = None, None
        if quiet == 1 or (not quiet and (self._hush == _HUSH_BLOCKS or lull in _LULL_BLOCKS)):
            self._judge()
        if self._standing == "over" or (self._standing == "finished" and quiet >= self._hold):
            self.is_over, self.words_read = True, self._places[-1] + 1

    def finish(self) -> Audio:
        if self.cut_short:  # its marks would be those of half a text
            raise AudioError(f"{self.cut_short} Try a shorter one.")
        return self._paused or super().finish()

    def result(self) -> Heard | None:
        return self._worker.submit(self._marks_of, self.finish()).result()


class PresentationTake(MarkedTake):
    """Each part is heard as soon as a pause has ended it, and `correct` gets each whole sentence."""

    def __init__(
        self,
        listener: Listener,
        limits: Limits,
        rate: int,
        strictness: Strictness,
        first_language: str | None,
        correct: Callable[[str], object] | None,
        script: Sequence[str],
    ) -> None:
        super().__init__(
            limits,
            rate,
            lambda audio, _: listener.speech(audio, self._heard, strictness, first_language),
        )
        self._listener, self._language, self._correct = listener, first_language, correct
        self._script = script
        self._first = 0  # block of the part under way
        self._parts: list[Future[None]] = []
        self._heard: list[tuple[Written, MarkedStretch | None]] = []

    def _hear(self, audio: Audio, start: float) -> None:
        self._heard += self._listener.hear_part(audio, start, self._language, self._script)
        if self._correct:
            said = " ".join(piece for _, one in self._heard if one for piece in one.pieces)
            for sentence in split_sentences(said)[:-1]:  # the last may go on
                self._correct(sentence)

    def _cut(self, audio: Audio | None = None) -> None:
        start = self._first * BLOCK_SECONDS
        self._parts.append(
            self._worker.submit(self._hear, audio or self._audio(self._first), start)
        )
        self._first = len(self._blocks)

    def _after_block(self) -> None:
        length, quiet = len(self._blocks) - self._first, self._quiet_blocks
        needed = 1 if length > _LONG_PART else 4 if length > _SHORTEST_PART else 15
        if (quiet >= needed and length > quiet) or length > _LONGEST_PART:
            self._cut()

    def result(self) -> Heard | None:
        self._cut(None if self._blocks else self.finish())
        for part in self._parts:
            part.result()
        if (heard := super().result()) and self.cut_short:
            advice = f"{self.cut_short} This report is on what you had said by then."
            return heard._replace(score=heard.score.model_copy(update={"advice": advice}))
        return heard
