"""A whole home in one zip file, and back."""

import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from coach.core import library
from coach.core.errors import StorageError
from coach.store import recordings, turns
from coach.store.database import FILE_NAME, Database
from speech.errors import SaysoError

_FOLDERS = (*library.FOLDERS, recordings.FOLDER)
_SETTINGS = "settings.toml"


def write_backup(home: Path, database: Database, out: Path) -> None:
    database.check()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        with tempfile.TemporaryDirectory(dir=home) as work:
            database.copy_to(Path(work) / FILE_NAME)
            archive.write(Path(work) / FILE_NAME, FILE_NAME)
        files = [
            home / _SETTINGS,
            *(path for name in _FOLDERS for path in sorted((home / name).rglob("*"))),
        ]
        for path in filter(Path.is_file, files):
            archive.write(path, path.relative_to(home).as_posix())


def _belongs(name: str) -> bool:
    parts = PurePosixPath(name).parts
    inside = len(parts) > 1 and parts[0] in _FOLDERS and ".." not in parts and "\\" not in name
    return name in (FILE_NAME, _SETTINGS) or inside


def restore_backup(home: Path, database: Database, source: Path) -> None:
    """Only into a home without practice, so that nothing can be overwritten."""
    with database.read() as db:
        if turns.any_exist(db):
            raise SaysoError(
                f"There is already practice in {home}, and a restore would replace it. Move that "
                "folder away first, or set SAYSO_HOME to an empty one."
            )
    with tempfile.TemporaryDirectory(dir=home) as folder:
        work = Path(folder)
        _unpack(source, work)
        try:
            (restored := Database(work / FILE_NAME)).check()
        except StorageError as error:
            raise SaysoError(
                "The backup cannot be used: its database is damaged, or from a newer Sayso."
            ) from error
        for name in _FOLDERS:
            if (work / name).is_dir():
                shutil.copytree(
                    work / name, home / name, dirs_exist_ok=True, copy_function=shutil.move
                )
        if (work / _SETTINGS).exists():
            (work / _SETTINGS).replace(home / _SETTINGS)
        restored.path.replace(
            home / FILE_NAME
        )  # last, so that an interrupted restore can be redone


def _unpack(source: Path, work: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            members = [member for member in archive.infolist() if _belongs(member.filename)]
            if FILE_NAME not in (member.filename for member in members):
                raise SaysoError(
                    f"{source.name} is not a Sayso backup. If it is a spreadsheet, save it as CSV first."
                )
            if sum(member.file_size for member in members) > shutil.disk_usage(work).free:
                raise SaysoError("The backup does not fit on this disk. Free some space first.")
            archive.extractall(work, members)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise SaysoError(
            f"{source.name} is damaged, and nothing was restored. Use another copy."
        ) from error
