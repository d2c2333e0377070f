"""A home, or one person's part of it, in one zip file."""

import errno
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from lzma import LZMAError
from pathlib import Path, PurePosixPath

import tomli_w

from coach.core import library
from coach.core.limits import BACKUP_BYTES
from coach.core.records import Profile
from coach.core.settings import read_settings
from coach.store import embeddings, profiles, recordings
from coach.store.database import FILE_NAME, Database
from scoring.errors import SaysoError

SETTINGS_FILE = "settings.toml"


def _members(home: Path, only: Profile | None) -> Iterator[tuple[Path, str]]:
    """Each file with its name in the backup. What others share with `only` goes in as everyone's."""
    own = Path(library.PEOPLE_FOLDER, only.uid if only else "")
    kept = Path(recordings.FOLDER, str(only.id) if only else "")
    for path in (
        one for name in (*library.FOLDERS, own, kept) for one in sorted((home / name).rglob("*"))
    ):
        if path.is_file() and not path.name.startswith(("._", ".partial-")):
            yield path, path.relative_to(home).as_posix()
    for place in library.Library(home).places[1:] if only else ():
        for path in library.own_files(place, "*/*.json") if place.parent != home / own else ():
            yield path, f"{path.parent.name}/{path.stem}-{place.parent.name[:6]}.json"


def write_backup(
    home: Path, database: Database, out: Path, only: Profile | None, work: Path
) -> None:
    database.check()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        database.copy_to(work / FILE_NAME)
        if only:
            _keep_only(Database(work / FILE_NAME), only)
        archive.write(work / FILE_NAME, FILE_NAME)
        for path, name in _members(home, only):
            archive.write(path, name)
        saved = read_settings(home / SETTINGS_FILE) | ({"profile": only.name} if only else {})
        archive.writestr(SETTINGS_FILE, tomli_w.dumps(saved))


def _keep_only(copy: Database, person: Profile) -> None:
    with copy.write() as db:
        for other in profiles.every(db):
            if other.id != person.id:
                profiles.delete(db, other.id)
        embeddings.clear(db)
    copy.purge()


def _belongs(name: str) -> bool:
    parts, folders = (
        PurePosixPath(name).parts,
        (*library.FOLDERS, library.PEOPLE_FOLDER, recordings.FOLDER),
    )
    inside = len(parts) > 1 and parts[0] in folders and ".." not in parts and "\\" not in name
    return name in (FILE_NAME, SETTINGS_FILE) or inside


def unpack(source: Path, name: str, work: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            members = [member for member in archive.infolist() if _belongs(member.filename)]
            if FILE_NAME not in (member.filename for member in members):
                raise SaysoError(
                    f"{name} is not a Sayso backup. If it holds a list, unzip it first."
                )
            sizes = {member.filename: member.file_size for member in members}
            other = sum(size for path, size in sizes.items() if not path.endswith(".wav"))
            if sum(sizes.values()) > BACKUP_BYTES or other > BACKUP_BYTES // 8:
                raise SaysoError(
                    f"{name} unpacks to more than {BACKUP_BYTES >> 30} GB, or {BACKUP_BYTES >> 33} GB "
                    "without its recordings. Export one person at a time."
                )
            if sum(member.file_size for member in members) > shutil.disk_usage(work).free:
                raise SaysoError("The backup does not fit on this disk. Free some space first.")
            archive.extractall(work, members)
    except (
        zipfile.BadZipFile,
        zlib.error,
        LZMAError,
        EOFError,
        RuntimeError,
        ValueError,
        OSError,
    ) as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EACCES):
            raise
        raise SaysoError(
            f"{name} is damaged, and nothing was restored. Use another copy."
        ) from error
