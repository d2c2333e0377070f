"""Grids of cells out of workbooks, CSV, flash-card exports and pasted lists."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import takewhile

from openpyxl.utils import get_column_letter

from coach.transfer.formats.word import word_paragraphs, word_tables
from coach.transfer.formats.workbook import grids
from coach.transfer.lists import anki
from coach.transfer.lists.columns import is_header
from coach.transfer.lists.typed import (
    DELIMITERS,
    TYPED_APART,
    delimiter_of,
    one_card_a_line,
    unnumbered,
)
from scoring.errors import SaysoError

HEADER_WITHIN = 20  # rows
_ANKI_OPTION = re.compile(r"#(separator|html|tags|columns|notetype|deck|guid)( column)?:(.*)")
_ANKI_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":"}


@dataclass(frozen=True)
class Sheet:
    name: str  # empty for a file's only one
    rows: dict[int, list[str]]  # by their numbers, without the empty ones
    labels: dict[int, str] = field(default_factory=dict)  # columns that hold no content, by place
    delimiter: str = ""
    hidden: list[str] = field(default_factory=list)  # its parts that were not read, such as "row 4"
    is_hidden: bool = False
    has_tabs: bool = False  # and no header, as Quizlet writes it, with a tab in every card


def _filled(rows: dict[int, list[str]]) -> dict[int, list[str]]:
    return {
        number: cells for number, cells in rows.items() if "".join(cells).strip("\x1a \t\n\xa0")
    }


def workbook_sheets(data: bytes, name: str) -> list[Sheet]:
    sheets = []
    for grid in (every := grids(data, name)):
        filled = _filled(grid.rows)
        used = {at for cells in filled.values() for at, cell in enumerate(cells) if cell}
        hidden = [f"row {number}" for number in filled if number in grid.hidden_rows]
        hidden += [
            f"column {get_column_letter(at + 1)}" for at in sorted(grid.hidden_columns & used)
        ]
        rows = {
            number: [cell for at, cell in enumerate(cells) if at not in grid.hidden_columns]
            for number, cells in filled.items()
            if number not in grid.hidden_rows
        }
        title = grid.title if len(every) > 1 else ""
        sheets.append(Sheet(title, _filled(rows), hidden=hidden, is_hidden=grid.is_hidden))
    return sheets


def document_sheets(data: bytes, name: str) -> list[Sheet]:
    """Its tables, or else its paragraphs as a typed list."""
    tables = word_tables(data, name)
    return [
        Sheet(f"table {at}" * (len(tables) > 1), _filled(dict(enumerate(rows, 1))))
        for at, rows in enumerate(tables, 1)
    ] or [text_sheet("\n".join(word_paragraphs(data, name)), name)]


def _split(text: str, name: str, delimiter: str, skipped: int) -> dict[int, list[str]]:
    """The first `skipped` lines are titles, whose quotation marks need not pair up."""
    *titles, body = text.split("\n", skipped)
    rows = {number: [line.strip(delimiter)] for number, line in enumerate(titles, 1)}
    body = re.sub(r'(?m)(?<=")[ \t]+$' if delimiter != "\t" else r'(?m)(?<=") +$', "", body)
    reader = csv.reader(io.StringIO(body), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for number, cells in enumerate(reader, skipped + 1):
            rows[number] = cells
    except csv.Error as error:
        raise SaysoError(
            f"{name}, row {len(rows) + 1}: {error}. Check the quotation marks there."
        ) from error
    return _filled(rows)


def _anki_sheet(text: str, name: str, options: list[re.Match[str]]) -> Sheet:
    given = {one[1]: one[3].strip() for one in options if not one[2]}
    separator = given.get("separator", "tab")
    delimiter = _ANKI_SEPARATORS.get(separator.lower(), separator[:1].strip('" ') or "\t")
    rows = {
        number: [anki.as_shown(cell, given.get("html") != "false") for cell in cells]
        for number, cells in _split(text, name, delimiter, len(options)).items()
        if number > len(options)
    }
    labels = {
        int(one[3]) - 1: one[1] for one in options if one[2] and re.fullmatch(r"\d\d?", one[3])
    }
    return Sheet("", rows, labels)


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:2000]], delimiter=delimiter, skipinitialspace=True), [])


def _without_a_header(text: str, name: str) -> Sheet:
    """Nobody quotes the cells of a typed list."""
    text = unnumbered(one_card_a_line(re.sub("[\xa0\u202f]", " ", text)))
    lines, delimiter = dict(enumerate(text.split("\n"), 1)), delimiter_of(text)
    if delimiter not in tuple(DELIMITERS):
        parts = {
            n: line.split(delimiter, 1) if delimiter in line else TYPED_APART.split(line, 1)
            for n, line in lines.items()
        }
        return Sheet("", _filled(parts))
    if re.search(rf'(?m)(^|[{delimiter}]) ?"[^"]*("")?[^"]*" *([{delimiter}]|$)', text):
        return Sheet("", _split(text, name, delimiter, 0))
    widths = Counter(line.count(delimiter) for line in lines.values() if delimiter in line)
    most = -1 if delimiter == "\t" else min(widths)
    return Sheet(
        "",
        _filled({n: line.split(delimiter, most) for n, line in lines.items()}),
        has_tabs=most < 0,
    )


def _as_anki_shows(sheet: Sheet) -> Sheet:
    rows = {n: [anki.as_shown(cell, True) for cell in cells] for n, cells in sheet.rows.items()}
    return replace(sheet, rows=_filled(rows))


def text_sheet(text: str, name: str) -> Sheet:
    first = text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN]
    if options := list(takewhile(bool, map(_ANKI_OPTION.fullmatch, first))):
        return _anki_sheet(text + "\n", name, list(filter(None, options)))
    for number, line in enumerate(first):
        for delimiter in DELIMITERS:
            if is_header(_cells(line, delimiter)):
                sheet = Sheet("", _split(text, name, delimiter, number), delimiter=delimiter)
                return _as_anki_shows(sheet) if anki.has_markup(text, True) else sheet
    sheet = _without_a_header(text, name)
    return _as_anki_shows(sheet) if anki.has_markup(text, False) else sheet
