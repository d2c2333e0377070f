"""Every failure as a status, a code and a message with the fix."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from coach.core.errors import (
    ConflictError,
    NamesakeError,
    NotFoundError,
    NothingDueError,
    PersonGoneError,
    StorageError,
    TutorError,
    UnfinishedError,
    describe_os_error,
)
from coach.web.guard import problem
from scoring.errors import SaysoError
from speech.errors import AudioError, ModelError

_KINDS: list[tuple[type[Exception], int, str]] = [
    (NotFoundError, 404, "NOT_FOUND"),
    (ConflictError, 409, "CONFLICT"),
    (PersonGoneError, 409, "PERSON_GONE"),
    (UnfinishedError, 409, "UNFINISHED"),
    (NamesakeError, 409, "NAMESAKE"),
    (NothingDueError, 409, "NOTHING_DUE"),
    (AudioError, 422, "BAD_AUDIO"),
    (TutorError, 503, "MODEL_UNAVAILABLE"),
    (ModelError, 503, "SETUP_NEEDED"),
    (StorageError, 507, "STORAGE"),
    (OSError, 507, "STORAGE"),
]


class Fault(BaseModel):
    code: str
    message: str


def classify(error: Exception) -> tuple[int, Fault]:
    if isinstance(error, HTTPException):
        code = {404: "NOT_FOUND", 413: "TOO_LARGE"}.get(error.status_code, "BAD_REQUEST")
        return error.status_code, Fault(code=code, message=error.detail)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return 422, Fault(
            code="INVALID", message=f"{'.'.join(map(str, first['loc'][1:]))}: {first['msg']}."
        )
    status, code = next(
        ((s, c) for kind, s, c in _KINDS if isinstance(error, kind)), (422, "INVALID")
    )
    message = describe_os_error(error) if isinstance(error, OSError) else str(error)
    return status, Fault(code=code, message=message)


def install(app: FastAPI) -> None:
    async def respond(_: Request, error: Exception) -> JSONResponse:
        status, fault = classify(error)
        return problem(status, fault.code, fault.message)

    for kind in (SaysoError, OSError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, respond)
