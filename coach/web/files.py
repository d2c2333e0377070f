"""Routes that take or give a file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.responses import FileResponse

from coach.core.home import work_folder
from coach.transfer.destination import Kind
from coach.transfer.documents import document_text
from coach.transfer.lists.account import Account
from coach.transfer.lists.own_lists import OwnList, own_lists, remove_list, share_list
from coach.web.shared import FILE_BODY, Done, TheApp

router = APIRouter(prefix="/api")


class Document(BaseModel):
    text: str


def _work() -> Iterator[Path]:
    """It lasts until the answer has been sent."""
    with work_folder() as work:
        yield work


Work = Annotated[Path, Depends(_work)]


@router.get("/export/{kind}", response_class=FileResponse)
def export(app: TheApp, work: Work, kind: Kind, everyone: bool = True) -> FileResponse:
    """A backup holds `everyone`, unless a `person` is named. The other kinds always hold one."""
    path = app.ownership.export_into(kind, work, everyone and not app.people.uid)
    return FileResponse(path, filename=path.name)


@router.post("/import", openapi_extra=FILE_BODY)
async def import_file(
    request: Request,
    app: TheApp,
    work: Work,
    name: str,
    preview: bool = False,
    columns: str | None = None,
    share: bool = False,
    same_person: Annotated[list[str] | None, Query()] = None,
    other_person: Annotated[list[str] | None, Query()] = None,
) -> Account:
    """A list of idioms or questions, or a backup. `name` is the file's name.

    A `preview` changes nothing. `columns` says what each column is, as in "skip,idiom,meaning".
    `same_person` and `other_person` answer for the `namesakes` of a backup's preview.
    """
    with (path := work / "upload").open("wb") as out:
        async for chunk in request.stream():
            out.write(chunk)
    answers = dict.fromkeys(same_person or [], True) | dict.fromkeys(other_person or [], False)
    return await run_in_threadpool(
        lambda: app.ownership.import_file(path, name, preview, columns, share, answers)
    )


@router.get("/lists")
def lists(app: TheApp) -> list[OwnList]:
    return own_lists(app.library)


@router.delete("/lists")
def delete_list(app: TheApp, name: str) -> Done:
    """By its `name` or its `id`."""
    return Done(message=remove_list(app.library, name))


@router.post("/lists/share")
def share(app: TheApp, name: str) -> Done:
    return Done(message=share_list(app.library, name))


@router.post("/document", openapi_extra=FILE_BODY)
async def document(request: Request, name: str) -> Document:
    """The words to be spoken in a .txt, .pdf, .docx, .md, .html, .srt or .vtt file."""
    return Document(text=await run_in_threadpool(document_text, await request.body(), name))
