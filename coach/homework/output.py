"""Homework's files on disk. Only an earlier one of Sayso's own is ever replaced."""

import re
import unicodedata
from collections.abc import Iterator
from html import escape
from itertools import count
from pathlib import Path

from coach.audio.narrator import Narrator
from coach.core.homework import Assignment
from coach.homework import pages
from coach.homework.results import Results
from scoring.errors import SaysoError
from speech.files import write_whole

_SIGNS = {".html": pages.MARK.encode(), ".csv": b'"Student","Status","Late"', ".mp3": b"Sayso"}
_RESERVED_ON_WINDOWS = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")


def file_name(name: str) -> str:
    kept = (one if unicodedata.category(one)[0] in "LMN" else " " for one in name)
    plain = "-".join("".join(kept).split())[:50]
    return f"{plain}-1" if not plain or _RESERVED_ON_WINDOWS.fullmatch(plain) else plain


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return _SIGNS[path.suffix.lower()] in file.read(200)


def require_free(*paths: Path) -> None:
    for path in paths:
        if path.exists() and not (path.is_file() and _is_ours(path)):
            raise SaysoError(
                f"{path} is there already, and Sayso did not write it. Choose another name."
            )


def sheet_paths(out: Path) -> tuple[Path, Path]:
    if out.suffix.lower() != ".html":
        raise SaysoError("The sheet is a web page. Give a name that ends in .html.")
    require_free(out, sound := out.with_suffix(".mp3"))
    return out, sound


def write_sheet(assignment: Assignment, narrator: Narrator, out: Path) -> tuple[Path, Path]:
    (out, sound), (page, reading) = sheet_paths(out), pages.sheet(assignment, narrator)
    write_whole(out, page.encode())
    write_whole(sound, reading.to_mp3())
    return out, sound


def _student_pages(results: Results, narrator: Narrator) -> Iterator[tuple[str, str]]:
    taken = {"class"}
    for one in results.students:
        names = (file_name(one.name) + f"-{number}" * (number > 1) for number in count(1))
        taken.add((name := next(name for name in names if name.casefold() not in taken)).casefold())
        if one.marks:
            yield f"{name}.html", pages.student_page(results.name, one, narrator)


def write_results(results: Results, narrator: Narrator, folder: Path) -> None:
    require_free(page := folder / "class.html", table := folder / "class.csv")
    write_whole(page, pages.class_page(results).encode())
    write_whole(table, pages.class_csv(results))
    write_student_pages(results, narrator, folder)


def write_student_pages(results: Results, narrator: Narrator, folder: Path) -> None:
    """An earlier page of a student who now has no score goes, so that it cannot be sent by mistake."""
    page = folder / "class.html"
    title = f": {escape(results.name)}</title>"
    stale = {
        one
        for one in folder.glob("*.html")
        if one != page and _is_ours(one) and title in one.read_text("utf-8")
    }
    for name, text in _student_pages(results, narrator):
        require_free(path := folder / name)
        write_whole(path, text.encode())
        stale.discard(path)
    for path in stale:
        path.unlink()
