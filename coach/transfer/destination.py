"""Where an export may be written."""

import zipfile
from contextlib import suppress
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
_MEMBERS = {"backup": "sayso.db", "anki": "collection.anki2"}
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
    with suppress(zipfile.BadZipFile, ValueError), zipfile.ZipFile(path) as archive:
        return _MEMBERS[kind] in archive.namelist()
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
