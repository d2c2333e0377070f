"""Where an export may be written."""

import json
import zipfile
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Literal

from scoring.errors import SaysoError

Kind = Literal["backup", "anki", "csv", "report"]
SUFFIXES: dict[Kind, str] = {"backup": ".zip", "anki": ".apkg", "csv": ".csv", "report": ".html"}

_OTHER_FORMATS = {
    ".pdf",
    ".doc",
    ".docx",
    ".odt",
    ".rtf",
    ".xls",
    ".xlsx",
    ".ods",
    ".json",
    ".db",
    ".png",
    ".wav",
}
_OPENINGS = {"csv": b'"date","mode","title","step"', "report": b"<title>Sayso report"}


def kind_for(out: Path | None) -> Kind:
    ending = out.suffix.lower() if out else ""
    return next(
        (kind for kind, suffix in SUFFIXES.items() if ending in (suffix, suffix.rstrip("l"))),
        "backup",
    )


def _is_an_earlier_export(kind: Kind, path: Path) -> bool:
    if kind in _OPENINGS:
        with path.open("rb") as file:
            return _OPENINGS[kind] in file.read(600)
    with (
        suppress(zipfile.BadZipFile, ValueError, KeyError, TypeError, AttributeError),
        zipfile.ZipFile(path) as archive,
    ):
        if kind == "backup":
            return "sayso.db" in archive.namelist()
        # A deck that Anki wrote has more than these, even if its cards once came from Sayso.
        clips = json.loads(archive.read("media"))
        is_plain = {*archive.namelist()} == {"collection.anki2", "media", *clips}
        return is_plain and {str(name)[:6] for name in clips.values()} == {"sayso-"}
    return False


def require_free(kind: Kind, out: Path) -> None:
    """An export replaces only an earlier one of its kind, or an empty file."""
    if out.suffix.lower() in _OTHER_FORMATS | {*SUFFIXES.values()} - {SUFFIXES[kind]}:
        endings = ", ".join(f"{suffix} ({name})" for name, suffix in SUFFIXES.items())
        raise SaysoError(
            f"Sayso cannot write this as a {out.suffix} file. Use its own ending: {endings}."
        )
    if out.exists() and (
        not out.is_file() or (out.stat().st_size and not _is_an_earlier_export(kind, out))
    ):
        raise SaysoError(
            f"{out} is there already, and is not an earlier export of this kind. Choose another name."
        )


def claim(wanted: Path) -> Path:
    """That name, or else the first one with a number after it that no file has. It is made, empty."""
    for number in count(1):
        path = wanted.with_stem(f"{wanted.stem}-{number}") if number > 1 else wanted
        with suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)
            break
    return path
