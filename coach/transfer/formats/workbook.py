"""The cells that a spreadsheet shows, as it shows them."""

import warnings
from datetime import timedelta
from typing import Any, NamedTuple

import lxml.etree
import openpyxl
from openpyxl.styles.numbers import FORMAT_DATE_XLSX14
from openpyxl.utils.escape import unescape
from xlfmt import format_value

from coach.transfer.text import office_file

MOST_COLUMNS = 100
# The computer's own short date may put the day or the month first, so the month gets its name.
_PLAIN_FORMATS = {FORMAT_DATE_XLSX14: "d mmmm yyyy", "m/d/yy h:mm": "d mmmm yyyy h:mm"}


class Grid(NamedTuple):
    title: str
    is_hidden: bool
    rows: dict[int, list[str]]
    hidden_rows: set[int]
    hidden_columns: set[int]  # counted from 0


def _shown(cell: Any) -> str:
    if (value := cell.value) is None or isinstance(value, str):
        return str(unescape(value or "")).replace("\r\n", "\n")
    if isinstance(value, timedelta):
        value = value / timedelta(1)
    return str(
        format_value(value, _PLAIN_FORMATS.get(cell.number_format, cell.number_format))
    ).strip()


def _hidden(sheet: Any) -> tuple[set[int], set[int]]:
    """openpyxl gives these only where it loads every cell at once, which takes far more memory."""
    rows, columns = set[int](), set[int]()
    with sheet._get_source() as source:
        for _, one in lxml.etree.iterparse(
            source, tag=("{*}row", "{*}col"), resolve_entities=False
        ):
            if one.get("hidden") in ("1", "true") and one.get("r"):
                rows.add(int(one.get("r")))
            elif one.get("hidden") in ("1", "true") and one.get("min"):
                columns.update(
                    range(int(one.get("min")) - 1, min(MOST_COLUMNS, int(one.get("max"))))
                )
            one.clear()
    return rows, columns


def grids(data: bytes, name: str) -> list[Grid]:
    found = []
    with office_file(data, name) as source, warnings.catch_warnings(action="ignore"):
        for sheet in openpyxl.load_workbook(source, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # programs state it wrongly
            rows = {
                number: list(map(_shown, cells[:MOST_COLUMNS]))
                for number, cells in enumerate(sheet.rows, 1)
                if cells
            }
            found.append(Grid(sheet.title, sheet.sheet_state != "visible", rows, *_hidden(sheet)))
    return found
