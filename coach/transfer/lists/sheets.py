"""Grids of cells out of workbooks, CSV, flash-card exports and pasted lists."""

import csv
import io
import re
import warnings
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile

import docx
import openpyxl

from coach.transfer.lists.columns import is_header
from coach.transfer.text import html_text, office_file
from scoring.errors import SaysoError

HEADER_WITHIN = 20  # rows
_MOST_COLUMNS = 100
_DELIMITERS = "\t;,|"
_TYPED_APART = re.compile(r" [-–—=]+ | ?[–—=] ?|: ")
_ANKI_OPTION = re.compile(r"#(separator|html|tags|columns|notetype|deck|guid)( column)?:(.*)")
_ANKI_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":"}


@dataclass(frozen=True)
class Sheet:
    name: str  # empty for a file's only one
    rows: dict[int, list[str]]  # by their numbers, without the empty ones
    labels: dict[int, str] = field(default_factory=dict)  # columns that hold no content, by place
    delimiter: str = ""


def _filled(rows: dict[int, list[str]]) -> dict[int, list[str]]:
    return {
        number: cells for number, cells in rows.items() if "".join(cells).strip("\x1a \t\n\xa0")
    }


def workbook_sheets(data: bytes, name: str) -> list[Sheet]:
    sheets = []
    with office_file(data, name) as source, warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(source, read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # programs state it wrongly
            rows = {
                number: ["" if cell is None else str(cell) for cell in cells[:_MOST_COLUMNS]]
                for number, cells in enumerate(sheet.values, 1)
                if cells
            }
            sheets.append(Sheet(sheet.title if len(book.worksheets) > 1 else "", _filled(rows)))
    return sheets


def document_sheets(data: bytes, name: str) -> list[Sheet]:
    with office_file(data, name) as source:
        tables = docx.Document(source).tables
        return [
            Sheet(
                f"table {at}" * (len(tables) > 1),
                _filled(
                    {n: [cell.text for cell in row.cells] for n, row in enumerate(table.rows, 1)}
                ),
            )
            for at, table in enumerate(tables, 1)
        ]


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
        number: [re.sub(r"\[sound:[^\]]*\]", "", cell) for cell in cells]
        for number, cells in _split(text, name, delimiter, len(options)).items()
        if number > len(options)
    }
    if given.get("html") != "false":
        rows = {number: list(map(html_text, cells)) for number, cells in rows.items()}
    labels = {
        int(one[3]) - 1: one[1] for one in options if one[2] and re.fullmatch(r"\d\d?", one[3])
    }
    return Sheet("", rows, labels)


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:2000]], delimiter=delimiter, skipinitialspace=True), [])


def _without_a_header(text: str, name: str) -> Sheet:
    """What parts most lines first, parts them all. Nobody quotes the cells of a typed list."""
    lines = dict(enumerate(text.split("\n"), 1))
    firsts = (
        re.search(rf"[{_DELIMITERS}]|{_TYPED_APART.pattern}", line) for line in lines.values()
    )
    marks = Counter(found[0] for found in firsts if found)
    delimiter = (
        "\t"
        if 2 * text.count("\t") > marks.total()
        else max(marks, key=marks.__getitem__, default="\t")
    )
    if delimiter not in tuple(_DELIMITERS):
        return Sheet("", _filled({n: _TYPED_APART.split(line, 1) for n, line in lines.items()}))
    if re.search(rf'(?m)(^|[{delimiter}]) ?"[^"]*("")?[^"]*" *([{delimiter}]|$)', text):
        return Sheet("", _split(text, name, delimiter, 0))
    widths = Counter(line.count(delimiter) for line in lines.values() if delimiter in line)
    most = -1 if delimiter == "\t" else min(widths)
    return Sheet("", _filled({n: line.split(delimiter, most) for n, line in lines.items()}))


def text_sheet(text: str, name: str) -> Sheet:
    first = text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN]
    if options := list(takewhile(bool, map(_ANKI_OPTION.fullmatch, first))):
        return _anki_sheet(text + "\n", name, list(filter(None, options)))
    for number, line in enumerate(first):
        for delimiter in _DELIMITERS:
            if is_header(_cells(line, delimiter)):
                return Sheet("", _split(text, name, delimiter, number), delimiter=delimiter)
    return _without_a_header(text, name)
