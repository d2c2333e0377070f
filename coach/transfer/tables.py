"""Rows out of CSV or JSON, as spreadsheets and people really save them."""

import csv
import io
import json
import re
from dataclasses import dataclass

from coach.core.limits import plain_text
from speech.errors import SaysoError

_ALIASES = {
    "phrase": "idiom",
    "expression": "idiom",
    "definition": "meaning",
    "when_to_use": "when",
    "when_to_use_it": "when",
    "key_point": "key_points",
    "keypoint": "key_points",
    "point": "key_points",
    "example": "examples",
    "term": "terms",
    "level": "difficulty",
}
_LISTS = ("examples", "key_points", "terms")
_KEYS = ("idiom", "question")
_HEADER_WITHIN = 20  # rows


@dataclass(frozen=True)
class Row:
    place: str  # such as "list.csv, row 4"
    values: dict[str, object]


def _field(header: str) -> str:
    """“Key Point 2” and “key_points” name the same field."""
    name = re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower()).strip(
        "_0123456789"
    )
    singular = name.removesuffix("s")
    return (
        _ALIASES.get(name)
        or _ALIASES.get(singular)
        or (singular if singular in (*_KEYS, "meaning") else name)
    )


def _row(place: str, cells: list[tuple[str, object]]) -> Row:
    values: dict[str, object] = {}
    lists: dict[str, list[object]] = {}
    for name, cell in cells:
        if name in _LISTS:
            items = (
                re.split(r"[|\n]", cell)
                if isinstance(cell, str)
                else cell
                if isinstance(cell, list)
                else [cell]
            )
            lists.setdefault(name, []).extend(filter(None, map(_tidy, items)))
        elif (
            (value := _tidy(cell))
            and values.setdefault(name, value) != value
            and name in (*_KEYS, "meaning")
        ):
            raise SaysoError(f"{place}: there are two columns for “{name}”. Keep one.")
    return Row(place, values | lists)


def _tidy(cell: object) -> object:
    return plain_text(cell) if isinstance(cell, str) else cell


def read_rows(text: str, name: str) -> list[Row]:
    is_json = name.lower().endswith(".json") or text.lstrip().startswith(("[", "{"))
    return _json_rows(text, name) if is_json else _csv_rows(text, name)


def _json_rows(text: str, name: str) -> list[Row]:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise SaysoError(
            f"{name}, line {error.lineno}, column {error.colno}: {error.msg}. Correct the JSON there."
        ) from error
    except RecursionError as error:
        raise SaysoError(f"{name} is nested too deeply. It should be a list of objects.") from error
    if isinstance(data, dict):
        lists = [value for value in data.values() if isinstance(value, list)]
        is_entry = any(
            _field(key) in _KEYS and isinstance(value, str) for key, value in data.items()
        )
        data = lists[0] if len(lists) == 1 and not is_entry else [data]
    rows = []
    for number, entry in enumerate(data if isinstance(data, list) else [data], 1):
        if not isinstance(entry, dict):
            raise SaysoError(
                f"{name}, entry {number}: it should be an object with “idiom” or “question”."
            )
        rows.append(
            _row(f"{name}, entry {number}", [(_field(key), cell) for key, cell in entry.items()])
        )
    return rows


def _find_header(text: str, name: str) -> tuple[str, int, list[str]]:
    """The delimiter, the header's line, and its fields. Title rows may come first."""
    for number, line in enumerate(text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN]):
        for delimiter in ",;\t|":
            fields = [
                _field(cell) for cell in next(csv.reader([line[:2000]], delimiter=delimiter), [])
            ]
            if {"idiom", "meaning"} <= set(fields) or {"question", "key_points"} <= set(fields):
                return delimiter, number, fields
    raise SaysoError(
        f"{name} has no header row. Name the columns “idiom” and “meaning”, or “question” and “key points”."
    )


def _csv_rows(text: str, name: str) -> list[Row]:
    delimiter, skipped, fields = _find_header(text, name)
    body = "".join(text.split("\n", skipped + 1)[skipped + 1 :])
    body = re.sub(r'(?m)(?<=")[ \t]+$' if delimiter != "\t" else r'(?m)(?<=") +$', "", body)
    reader = csv.reader(io.StringIO(body), delimiter=delimiter, skipinitialspace=True, strict=True)
    named = max(at for at, field in enumerate(fields) if field) + 1
    rows, number = [], skipped + 1
    try:
        for number, cells in enumerate(reader, skipped + 2):
            place = f"{name}, row {number}"
            if any(cell.strip() for cell in cells[named:]):
                raise SaysoError(
                    f"{place}: there are more cells than columns. Put quotes around text that holds “{delimiter}”."
                )
            if "".join(cells).strip("\x1a \t") and [_field(cell) for cell in cells] != fields:
                rows.append(_row(place, list(zip(fields, cells, strict=False))))
    except csv.Error as error:
        raise SaysoError(
            f"{name}, row {number + 1}: {error}. Check the quotation marks there."
        ) from error
    return rows
