"""Check each part, and give the exact fix for any that fails."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel

from coach.audio.narrator import Narrator
from coach.audio.take import Limits, Take
from coach.core.errors import describe_os_error
from coach.core.library import Library
from coach.core.settings import Settings
from coach.store.database import Database
from coach.tutor.client import Tutor
from scoring.errors import SaysoError
from speech.devices import Microphone, Speaker
from speech.errors import ModelError
from speech.models.shelf import REPAIR, Model

_NAMES = {
    "whisper": "Recogniser",
    "acoustic": "Sound model",
    "voice": "Voice",
    "embedding": "Meaning model",
    "grammar": "Grammar model",
    "grader": "Grading model",
}


class Part(BaseModel, frozen=True):
    name: str
    ok: bool
    required: bool
    detail: str  # for a part that is not ok: the cause and the fix


class Readiness(BaseModel, frozen=True):
    ready: bool
    tutor: bool
    parts: list[Part]


def _part(name: str, probe: Callable[[], str], required: bool = True) -> Part:
    try:
        return Part(name=name, ok=True, required=required, detail=probe())
    except SaysoError as error:
        return Part(name=name, ok=False, required=required, detail=str(error))
    except OSError as error:
        return Part(name=name, ok=False, required=required, detail=describe_os_error(error))


def _model(model: Model, thorough: bool) -> str:
    if not model.is_whole(thorough):
        raise ModelError(f"{model.title} is missing or damaged. {REPAIR}")
    return model.name


@dataclass(frozen=True)
class Doctor:
    settings: Settings
    database: Database
    library: Library
    narrator: Narrator
    tutor: Tutor

    def storage(self) -> str:
        self.database.check()
        return str(self.database.path)

    def _tutor(self) -> str:
        self.tutor.problem(fresh=True)
        self.tutor.require()
        return self.tutor.model

    def _microphone(self) -> str:
        microphone = Microphone(self.settings.microphone)
        take = Take(Limits(silence=1, patience=4.5), microphone.rate)
        # It stops at the first sound, so only a dead microphone takes the full time, and then raises.
        with closing(microphone.blocks()) as blocks:
            while not (take.is_over or take.level):
                take.feed(next(blocks)[0])
        take.finish()
        return microphone.name

    def _hearing(self) -> str:
        text = "Sayso is ready to listen."
        if not (heard := self.narrator.listener.score(self.narrator.line(text).resampled(), text)):
            raise ModelError(f"The recogniser did not hear the voice. {REPAIR}")
        return heard[0].notice or f"heard “{heard[0].heard}”"

    def _content(self) -> str:
        found: dict[str, Sequence[object]] = {
            "idioms": self.library.idioms(),
            "questions": self.library.questions(),
            "scenarios": list(self.library.scenarios()),
        }
        return ", ".join(f"{len(entries)} {name}" for name, entries in found.items())

    def readiness(self, thorough: bool = False) -> Readiness:
        """`thorough` also reads every model file, runs the models and opens the devices."""
        chosen, speaking = self.settings.chosen_voice, self.settings.speaking_voice
        parts = [
            _part(
                _NAMES[one.kind],
                partial(_model, one, thorough),
                required=one not in self.settings.text_models
                and (one != chosen or one == speaking),
            )
            for one in self.settings.needed_models
        ]
        if thorough:
            if all(part.ok for part in parts):
                parts.append(_part("Hearing", self._hearing))
            parts.append(_part("Content", self._content))
            # The browser has devices of its own, so Sayso can be used without these.
            parts.append(_part("Microphone", self._microphone, required=False))
            parts.append(_part("Speaker", lambda: Speaker(self.settings.speaker).name, False))
        parts.append(_part("Storage", self.storage))
        parts.append(tutor := _part("Tutor", self._tutor, required=False))
        return Readiness(
            ready=all(part.ok for part in parts if part.required), tutor=tutor.ok, parts=parts
        )
