"""Failures whose message names the cause and the fix, ready to show to a learner."""

from collections.abc import Mapping
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from scoring.errors import SaysoError
from speech.errors import AudioError

Shape = TypeVar("Shape", bound=BaseModel)


class TextError(SaysoError):
    """A text is empty or too long."""


class NotEnglishError(AudioError):
    pass


class NotFoundError(SaysoError):
    pass


class ConflictError(SaysoError):
    """The request was made for a state that has since moved on."""


class PersonGoneError(SaysoError):
    """A page belongs to a profile that has been deleted."""


class UnfinishedError(SaysoError):
    """To begin anew would close a session that has work in it."""


class NamesakeError(SaysoError):
    """A backup holds someone with the name of a person here, who may or may not be the same."""


class NothingDueError(SaysoError):
    """There is nothing to practise, which is good news."""


class TextNeededError(SaysoError):
    """A new session cannot begin without a text."""


class StorageError(SaysoError):
    pass


class TutorError(SaysoError):
    """The tutor is absent, or gave nothing that can be used."""


class UnusableReplyError(TutorError):
    """The server answered, but not with what was asked for. Worth one more try."""


def describe(error: ValidationError) -> str:
    """The first fault, as "field: what is wrong"."""
    fault = error.errors()[0]
    field = ".".join(str(part) for part in fault["loc"])
    return f"{field}: {fault['msg']}" if field else fault["msg"]


def validated(shape: type[Shape], values: Mapping[str, object]) -> Shape:
    try:
        return shape.model_validate(values)
    except ValidationError as error:
        raise SaysoError(f"{describe(error)}.") from error


def describe_os_error(error: OSError) -> str:
    place = f" ({error.filename})" if error.filename else ""
    return f"{error.strerror or error}{place}. Check the path, its permissions and the free space."
