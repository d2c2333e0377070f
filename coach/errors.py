"""Failures whose message names the cause and the fix, ready to show to a learner."""

from pydantic import ValidationError

from prompts import PromptError
from speech.errors import SpeechError


class SaysoError(Exception):
    pass


class TextError(SaysoError):
    """A text is empty or too long."""


class NotFoundError(SaysoError):
    pass


class ConflictError(SaysoError):
    """The request was made for a state that has since moved on."""


class StorageError(SaysoError):
    pass


class TutorError(SaysoError):
    """The tutor is absent, or gave nothing that can be used."""


EXPECTED = (SaysoError, SpeechError, PromptError)


def describe(error: ValidationError) -> str:
    """The first fault, as "field: what is wrong"."""
    fault = error.errors()[0]
    field = ".".join(str(part) for part in fault["loc"])
    return f"{field}: {fault['msg']}" if field else fault["msg"]


def describe_os_error(error: OSError) -> str:
    place = f" ({error.filename})" if error.filename else ""
    return f"{error.strerror or error}{place}. Check the path, its permissions and the free space."
