"""The listening models, and which parts of a recording hold words."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from rapidfuzz.distance import Indel

from coach.core.lazy import built_once
from content.weights import load_weights
from scoring.delivery.pace import without_fillers
from scoring.marking.acoustics import SILENCE, Matrix, spell
from scoring.marking.calibration import Calibration
from scoring.network import log_softmax
from scoring.text.normalize import as_written
from speech import heap
from speech.acoustic import AcousticModel, Frames
from speech.activity import Part, find_speech
from speech.audio import Audio
from speech.models.shelf import Model
from speech.recognizer import Encoded, Recognizer

_EDGE_SECONDS = 0.256
_NOT_ENGLISH = 0.03
_SHORTEST_WINDOW = 3.0  # seconds; Whisper falters in a shorter one


@dataclass(frozen=True)
class Stretch:
    part: Part
    frames: Frames
    spelling: str  # wav2vec2's
    encoding: Future[Encoded] | None = None  # Whisper's, if it was begun early

    @property
    def letters(self) -> int:
        return len(self.spelling.replace(" ", ""))

    def agrees(self, text: str, share: float = 0.5) -> bool:
        own = without_fillers(self.spelling).lower().replace(" ", "")
        other = "".join(word for piece in text.split() for word in as_written(piece))
        return Indel.normalized_similarity(own, other) >= share


def speech_in(audio: Audio) -> list[Part]:
    """With silence put around it, as the models miss a sound at the very edge of a clip."""
    padded = Audio(np.pad(audio.samples, round(_EDGE_SECONDS * audio.rate)), audio.rate)
    return [replace(part, offset=part.offset - _EDGE_SECONDS) for part in find_speech(padded)]


def encode_stretch(whisper: Recognizer, audio: Audio) -> Encoded:
    return whisper.encode(audio, max(_SHORTEST_WINDOW, audio.seconds + 0.1))


class Hearing:
    def __init__(self, whisper: Model, acoustic: Model, threads: int, lanes: int = 1) -> None:
        self.whisper_model, self.acoustic_model, self._threads = whisper, acoustic, threads
        self._lanes, self._beside = lanes, ThreadPoolExecutor(1)

    @built_once
    def whisper(self) -> Recognizer:
        return Recognizer(self.whisper_model.require(), self._threads, self._lanes)

    @built_once
    def acoustic(self) -> AcousticModel:
        return AcousticModel(self.acoustic_model.require(), self._threads)

    @built_once
    def calibration(self) -> Calibration:
        return Calibration(load_weights())

    def stretch(self, part: Part, will_be_scored: bool) -> Stretch:
        """Begun early, Whisper runs beside wav2vec2, and the two fill each other's idle moments."""
        is_early = will_be_scored and part.is_certain and self._lanes == 1
        encoding = (
            self._beside.submit(encode_stretch, self.whisper, part.audio) if is_early else None
        )
        frames = self.acoustic.frames(part.audio)
        return Stretch(part, frames, spell(frames.letters, self.acoustic.alphabet), encoding)

    def chances(self, frames: Frames) -> Matrix:
        """Of each phone in each frame, by wav2vec2 alone."""
        return log_softmax(self.calibration.frames(frames.states)[:, : SILENCE + 1])

    def is_another_language(self, stretch: Stretch) -> bool:
        """Whisper takes a strong accent for its language too, so this is only a second witness."""
        audio = stretch.part.audio
        return (
            self.whisper.chance_of_english(self.whisper.encode(audio, audio.seconds + 8))
            < _NOT_ENGLISH
        )

    def stretches(self, parts: Sequence[Part], target: str = "") -> list[Stretch]:
        """The parts that hold words."""
        stretches = []
        for part in parts:
            if len(parts) > 1:
                heap.trim()
            stretches.append(self.stretch(part, bool(target) and len(parts) == 1))
        return [stretch for stretch in stretches if self.is_speech(stretch, target)]

    def is_speech(self, stretch: Stretch, target: str) -> bool:
        """A sneeze can pass for speech and leave a few letters, but no second witness agrees."""
        letters = without_fillers(stretch.spelling).lower().replace(" ", "")
        if len(set(letters)) < 2:
            return bool(letters) and stretch.agrees(target)
        return (
            stretch.part.is_certain
            or stretch.agrees(target)
            or stretch.agrees(self.hear(stretch), 0.6)
        )

    def hear(self, stretch: Stretch, context: str = "") -> str:
        audio = stretch.part.audio
        return self.whisper.hear(
            self.whisper.encode(audio, audio.seconds + 3), stretch.letters, context
        )
