"""Hearing a whole speech, and correcting its sentences, while it is still being given."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from coach.audio.free_speech import MarkedStretch, Written
from coach.audio.listener import Listener
from coach.core.feedback import Speech
from scoring.result import Strictness
from scoring.text.sentences import split_sentences
from speech.audio import Audio


@dataclass
class Presentation:
    listener: Listener
    strictness: Strictness
    first_language: str | None
    correct: Callable[[str], object] = lambda sentence: None  # it keeps its results
    parts: list[tuple[Written, MarkedStretch | None]] = field(default_factory=list)

    def hear(self, audio: Audio, start: float) -> None:
        self.parts += self.listener.hear_part(audio, start, self.first_language)
        said = " ".join(piece for _, one in self.parts if one for piece in one.pieces)
        for sentence in split_sentences(said)[:-1]:  # the last may go on
            self.correct(sentence)

    def whole(self, audio: Audio) -> Speech | None:
        return self.listener.speech(audio, self.parts, self.strictness)
