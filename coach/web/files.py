"""Routes that take or give a file."""

import shutil
import tempfile
from pathlib import Path

from fastapi import APIRouter, Request
from pydantic import BaseModel
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.responses import FileResponse

from coach.transfer.destination import Kind
from coach.transfer.documents import document_text
from coach.transfer.lists.account import Account
from coach.transfer.lists.own_lists import OwnList, own_lists, remove_list
from coach.web.shared import FILE_BODY, Done, TheApp

router = APIRouter(prefix="/api")


class Document(BaseModel):
    text: str


@router.get("/export/{kind}", response_class=FileResponse)
def export(app: TheApp, kind: Kind, everyone: bool = True) -> FileResponse:
    """A backup holds `everyone`, or else one person. The other kinds always hold one."""
    person = None if kind == "backup" and everyone else app.people.current()
    work = Path(tempfile.mkdtemp(prefix="sayso-"))
    path = work / app.ownership.file_name(kind, person)
    try:
        app.ownership.export(kind, path, everyone)
    except Exception:
        shutil.rmtree(work)
        raise
    return FileResponse(path, filename=path.name, background=BackgroundTask(shutil.rmtree, work))


@router.post("/import", openapi_extra=FILE_BODY)
async def import_file(
    request: Request, app: TheApp, name: str, preview: bool = False, columns: str | None = None
) -> Account:
    """A list of idioms or questions, or a backup. `name` is the file's name.

    A `preview` changes nothing. `columns` says what each column is, as in "skip,idiom,meaning".
    """
    with tempfile.TemporaryDirectory(prefix="sayso-") as work:
        path = Path(work) / "upload"
        with path.open("wb") as out:
            async for chunk in request.stream():
                out.write(chunk)
        return await run_in_threadpool(app.ownership.import_file, path, name, preview, columns)


@router.get("/lists")
def lists(app: TheApp) -> list[OwnList]:
    return own_lists(app.settings.home)


@router.delete("/lists")
def delete_list(app: TheApp, name: str) -> Done:
    """By its `name` or its `id`."""
    return Done(message=remove_list(app.settings.home, name))


@router.post("/document", openapi_extra=FILE_BODY)
async def document(request: Request, name: str) -> Document:
    """The words to be spoken in a .txt, .docx, .md, .html, .srt or .vtt file."""
    return Document(text=await run_in_threadpool(document_text, await request.body(), name))
