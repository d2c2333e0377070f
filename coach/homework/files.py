"""The recordings in a folder or a zip. They are read where they lie."""

import hashlib
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from coach.core.homework import Source
from coach.core.limits import plain_text
from scoring.errors import SaysoError
from speech.errors import AudioError

MOST_FILES, FILE_BYTES, ZIP_BYTES = 2000, 200 * 2**20, 4 * 2**30
_NOT_SOUND = frozenset(
    """.txt .csv .html .htm .json .xml .pdf .doc .docx .xls .xlsx .jpg .jpeg .png .gif .webp .heic .tgs
    .vcf .css .js .db .ini .md""".split()
)
_DATE = re.compile(r"(?<!\d)(20\d\d)-?(\d\d)-?(\d\d)(?!\d)")
_ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    LZMAError,
    EOFError,
    RuntimeError,
    KeyError,
    ValueError,
)


class Found(NamedTuple):
    name: str
    source: Source
    day: date


def _may_be_sound(name: str) -> bool:
    path = PurePosixPath(name)
    is_hidden = any(part.startswith((".", "__MACOSX")) and part != ".." for part in path.parts)
    return not is_hidden and path.suffix.lower() not in _NOT_SOUND


def _found(name: str, source: Source, saved: date) -> Found:
    """A date in the name goes first, as the file's own may be that of its download."""
    with suppress(ValueError):
        saved = (
            date(*map(int, written.groups()))
            if (written := _DATE.search(PurePosixPath(name).name))
            else saved
        )
    return Found(plain_text(name), source, saved)


def _in_zip(path: Path, name: str) -> Iterator[Found]:
    saved = date.fromtimestamp(path.stat().st_mtime)
    try:
        with zipfile.ZipFile(path) as archive:
            members = [
                one
                for one in archive.infolist()
                if not one.is_dir() and _may_be_sound(one.filename)
            ]
    except _ZIP_FAULTS:
        yield Found(name or path.name, Source(path=str(path)), saved)  # to be named as broken
        return
    if sum(one.file_size for one in members) > ZIP_BYTES:
        raise SaysoError(
            f"{path.name} unpacks to more than {ZIP_BYTES >> 30} GB. Split it into parts."
        )
    for one in members:
        inner, day = one.filename.replace("\\", "/"), saved
        with suppress(ValueError):
            day = date(*one.date_time[:3])
        with suppress(UnicodeError):  # a Mac writes UTF-8 and does not say so
            inner = inner.encode("cp437").decode()
        yield _found(
            f"{name}/{inner}".lstrip("/"), Source(path=str(path), member=one.filename), day
        )


def _every(place: Path) -> Iterator[Found]:
    for path in place.rglob("*") if place.is_dir() else [place]:
        name = path.relative_to(place).as_posix() if path != place else path.name
        if not (path.is_file() and _may_be_sound(name)):
            continue
        if path.suffix.lower() == ".zip":
            yield from _in_zip(path, name * (path != place or "chat" in name.lower()))
        else:
            yield _found(name, Source(path=str(path)), date.fromtimestamp(path.stat().st_mtime))


def find_recordings(place: Path) -> list[Found]:
    if not place.exists():
        raise SaysoError(
            f"There is no {place}. Give the folder or the zip that holds the recordings."
        )
    found = []
    for one in _every(place.absolute()):
        found.append(one)
        if len(found) > MOST_FILES:
            raise SaysoError(
                f"{place} holds more than {MOST_FILES:,} files. Give a folder with only this homework."
            )
    return sorted(found, key=lambda one: one.name)


def read(source: Source) -> bytes:
    try:
        if source.member is None:
            with Path(source.path).open("rb") as file:
                data = file.read(FILE_BYTES + 1)
        else:
            with zipfile.ZipFile(source.path) as archive, archive.open(source.member) as member:
                data = member.read(FILE_BYTES + 1)
    except OSError as error:
        raise AudioError("The recording is no longer where it was. Give its file again.") from error
    except _ZIP_FAULTS as error:
        raise AudioError("Its zip is damaged, or has a password. Unzip it first.") from error
    if len(data) > FILE_BYTES:
        raise AudioError(f"The file is larger than {FILE_BYTES >> 20} MB. Ask for the sound alone.")
    return data


def is_the_model_reading(data: bytes) -> bool:
    """A chat's export holds what the teacher sent, too."""
    return data.startswith(b"ID3") and b"Sayso" in data[:200]


def digest_of(*parts: bytes | str) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part.encode(errors="replace") if isinstance(part, str) else part)
    return digest.hexdigest()[:24]
