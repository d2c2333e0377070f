"""The routes of the teacher's screen. They are the page's own."""

import filecmp
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from datetime import date
from os import utime
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request
from fastapi.sse import ServerSentEvent
from pydantic import BaseModel, Field
from starlette.responses import FileResponse

from coach.core.home import work_folder
from coach.core.homework import Assignment, Class
from coach.core.limits import plain_text
from coach.core.records import NOBODY
from coach.homework import output
from coach.homework.collecting import Progress
from coach.homework.files import digest_of
from coach.homework.pages import class_csv
from coach.homework.results import Results
from coach.homework.roster import read_students
from coach.transfer.destination import claim
from coach.web.files import Work
from coach.web.shared import FILE_BODY, Done, TheApp, streaming, until_done
from coach.web.sound import Seconds, Wav
from scoring.errors import SaysoError

router = APIRouter(prefix="/api/homework")

Short = Annotated[str, Query(max_length=1000)]


class Homework(BaseModel):
    classes: list[Class]
    assignments: list[Assignment]


class NewAssignment(BaseModel):
    name: str
    text: str
    class_name: str
    names: str | None = None  # one a line; without them, the class is one that is kept
    due: date | None = None


class RecordingChange(BaseModel):
    """Of one recording. What is left out stays as it is."""

    student: str | None = None
    word: int | None = None
    is_right: bool = True
    score: float | None = Field(default=None, ge=0, le=100)


class Comment(BaseModel):
    student: str
    text: str


class Marked(BaseModel):
    done: int
    total: int


class MarkingEvents(BaseModel):
    progress: Marked


class Tray:
    """Holds the files that are dropped on the page, until the server stops."""

    def __init__(self) -> None:
        self._stack, self._folder = ExitStack(), Path()

    def folder(self, *names: str) -> Path:
        if self._folder == Path():
            self._folder = self._stack.enter_context(work_folder())
        return self._folder.joinpath(*map(digest_of, names))

    def close(self) -> None:
        self._stack.close()


def _tray(request: Request, app: TheApp) -> Path:
    tray: Tray = request.app.state.tray
    return tray.folder((app.people.current() or NOBODY).uid)


OwnTray = Annotated[Path, Depends(_tray)]


def _dropped(app: TheApp, tray: OwnTray, name: Short) -> Path:
    return tray / digest_of(app.homework.assignment(name).name)


Dropped = Annotated[Path, Depends(_dropped)]


@router.get("")
def everything(app: TheApp) -> Homework:
    classes, assignments = app.homework.everything()
    return Homework(classes=classes, assignments=assignments)


@router.post("")
def set_homework(app: TheApp, new: NewAssignment) -> Assignment:
    students = None if new.names is None else read_students(new.names)
    return app.homework.set_homework(new.name, new.text, new.class_name, students, new.due)


@router.delete("")
def delete(
    app: TheApp, tray: OwnTray, name: Short = "", class_name: Short = "", student: Short = ""
) -> Done:
    """An assignment, a class, or one student of a class. Their files that were dropped on the page go too."""
    before = app.homework.sources()
    if student:
        app.homework.delete_student(class_name, student)
    elif class_name:
        app.homework.delete_class(class_name)
    else:
        app.homework.delete_assignment(name)
    for path in map(Path, before - app.homework.sources()):
        if path.is_relative_to(tray):
            path.unlink(missing_ok=True)
    return Done(message="Deleted.")


@router.get("/results")
def results(app: TheApp, name: Short) -> Results:
    return app.homework.results(name)


@router.post("/files", openapi_extra=FILE_BODY)
async def drop(
    request: Request,
    folder: Dropped,
    file: Short,
    saved_at: Annotated[float, Query(ge=0, le=2**32)],
) -> Done:
    """`file` is its name, with the folders that it was in."""
    parts = [
        one[-80:]
        for one in PurePosixPath(plain_text(file).replace("\\", "/").replace(":", " ")).parts
        if one.strip("./ ")
    ]
    if not parts:
        raise SaysoError("That file's name cannot be used. Rename it, and try again.")
    (path := folder.joinpath(*parts[-4:])).parent.mkdir(parents=True, exist_ok=True)
    with (draft := path.with_name(f".{digest_of(file)}")).open("wb") as out:
        async for chunk in request.stream():
            out.write(chunk)
    # Phones give many recordings one name.
    is_taken = path.exists() and not filecmp.cmp(path, draft, shallow=False)
    utime(draft.replace(claim(path) if is_taken else path), (saved_at, saved_at))
    return Done(message="Saved.")


def _collecting(
    app: TheApp, folder: Dropped, name: Short, keep: bool = False
) -> Iterable[Progress]:
    folder.mkdir(parents=True, exist_ok=True)
    return app.homework.collect(name, folder, keep)


@router.post("/marks", **streaming(MarkingEvents))
def mark(steps: Annotated[Iterable[Progress], Depends(_collecting)]) -> Iterator[ServerSentEvent]:
    """Marks the files that were dropped. It stops when the page stops listening."""
    yield from until_done(("progress", Marked(done=done, total=total)) for done, total in steps)


@router.patch("/files")
def change(app: TheApp, name: Short, file: Short, body: RecordingChange) -> Results:
    desk = app.homework
    if body.student is not None:
        desk.assign(name, file, body.student)
    if body.word is not None:
        desk.overrule(name, file, body.word, body.is_right)
    if "score" in body.model_fields_set:
        desk.give_score(name, file, body.score)
    return desk.results(name)


@router.put("/comment")
def comment(app: TheApp, name: Short, body: Comment) -> Done:
    app.homework.comment(name, body.student, body.text)
    return Done(message="Saved.")


@router.get("/sound", response_class=Wav)
def sound(app: TheApp, name: Short, file: Short, start: Seconds = 0, end: Seconds = 0) -> Wav:
    """All of a recording, or with an `end` a stretch of it."""
    audio = app.homework.sound(name, file)
    return Wav((audio.excerpt(start, end) if end else audio).to_wav())


@router.get("/export/{kind}", response_class=FileResponse)
def export(
    app: TheApp, work: Work, name: Short, kind: Literal["sheet", "voice", "csv", "pages"]
) -> FileResponse:
    assignment = app.homework.assignment(name)
    stem = work / output.file_name(assignment.name)
    if kind in ("sheet", "voice"):
        path = output.write_sheet(assignment, app.narrator, stem.with_suffix(".html"))[
            kind == "voice"
        ]
    elif kind == "csv":
        (path := stem.with_suffix(".csv")).write_bytes(class_csv(app.homework.results(name)))
    else:
        stem.mkdir()
        output.write_student_pages(app.homework.results(name), app.narrator, stem)
        path = Path(shutil.make_archive(str(stem), "zip", stem))
    return FileResponse(path, filename=path.name)
