"""Check each part, and give the exact fix for any that fails."""

from collections.abc import Callable
from functools import partial

from pydantic import BaseModel

from coach.errors import EXPECTED, describe_os_error
from coach.wiring import Coach
from speech.errors import ModelError
from speech.models import REPAIR, Model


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
    except EXPECTED as error:
        return Part(name=name, ok=False, required=required, detail=str(error))
    except OSError as error:
        return Part(name=name, ok=False, required=required, detail=describe_os_error(error))


def _model(model: Model, thorough: bool) -> str:
    if not model.is_whole(thorough):
        raise ModelError(f"{model.title} is missing or damaged. {REPAIR}")
    return model.name


def _tutor(coach: Coach) -> str:
    coach.tutor.problem(fresh=True)
    coach.tutor.require()
    return coach.tutor.model


def _microphone(coach: Coach) -> str:
    from speech.devices import Microphone
    from speech.endpoint import Endpointer

    microphone = Microphone(coach.settings.microphone)
    # It stops at the first sound, so only a dead microphone takes the full time, and then raises.
    microphone.record(Endpointer(silence=1, patience=4.5), lambda level: level > 0)
    return microphone.name


def _speaker(coach: Coach) -> str:
    from speech.devices import Speaker

    return Speaker(coach.settings.speaker).name


def _hearing(coach: Coach) -> str:
    text = "Sayso is ready to listen."
    if not (heard := coach.ear.score(coach.narrator.line(text).resampled(), text)):
        raise ModelError(f"The recogniser did not hear the voice. {REPAIR}")
    return heard[0].notice or f"heard “{heard[0].heard}”"


def _content(coach: Coach) -> str:
    library = coach.library
    return f"{len(library.idioms())} idioms, {len(library.questions())} questions, {len(library.scenarios())} scenarios"


def readiness(coach: Coach, thorough: bool = False) -> Readiness:
    """`thorough` also reads every model file, runs the models and opens the devices."""
    names = {
        "whisper": "Recogniser",
        "acoustic": "Sound model",
        "voice": "Voice",
        "embedding": "Meaning model",
    }
    parts = [
        _part(names[one.kind], partial(_model, one, thorough))
        for one in coach.settings.needed_models
    ]
    if thorough:
        if all(part.ok for part in parts):
            parts.append(_part("Hearing", partial(_hearing, coach)))
        parts.append(_part("Content", partial(_content, coach)))
        # The browser has devices of its own, so Sayso can be used without these.
        parts.append(_part("Microphone", partial(_microphone, coach), required=False))
        parts.append(_part("Speaker", partial(_speaker, coach), required=False))
    parts.append(_part("Storage", lambda: str(coach.database.path)))
    parts.append(tutor := _part("Tutor", partial(_tutor, coach), required=False))
    return Readiness(
        ready=all(part.ok for part in parts if part.required), tutor=tutor.ok, parts=parts
    )
