"""A list file as rows of named values, with an account of all that is not one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic_core import from_json

from coach.core.dictionary import is_english
from coach.core.library import key_of
from coach.core.limits import plain_text
from coach.transfer.lists import anki, sheets
from coach.transfer.lists.account import Account, Column
from coach.transfer.lists.columns import (
    HEADING,
    LISTS,
    MEANINGS,
    SKIP,
    Kind,
    guessed_meanings,
    is_header,
    kind_of,
    lone_column,
    meaning_of,
    named_meanings,
    names_columns,
)
from coach.transfer.lists.sheets import HEADER_WITHIN, Sheet
from coach.transfer.lists.typed import without_item_mark
from coach.transfer.text import as_text, format_of
from content.idioms import load_idioms
from scoring.errors import SaysoError

_NOT_LISTS = (
    ".xls .xlsb .ods .numbers .doc .odt .pages .rtf .pdf .epub .apkg .colpkg .html .htm "
    ".ppt .pptx .odp .key"
).split()
_ONLY_IN_JSON = ("follow_up", "counts", "probes")
_NAME_THEM = "Name the columns “idiom” and “meaning”, or “question” and “key points”."


@dataclass(frozen=True)
class Row:
    kind: Kind
    place: str  # such as "row 4"
    values: dict[str, Any]
    sheet: str = ""


def _tidy(cell: object) -> object:
    return plain_text(cell) if isinstance(cell, str) else cell


def _row(kind: Kind, place: str, cells: Sequence[tuple[str, object]]) -> Row:
    values: dict[str, Any] = {}
    for name, cell in cells:
        if name in LISTS:
            items = re.split(r"(?<!\|)\|(?!\|)|\n", cell) if isinstance(cell, str) else cell
            listed = filter(None, map(_tidy, items if isinstance(items, list) else [items]))
            values.setdefault(name, []).extend(listed)
        elif name != SKIP:
            values[name] = _tidy(cell)
    return Row(kind, place, {name: value for name, value in values.items() if value})


def _columns(kind: Kind, names: Sequence[str], meanings: Sequence[str]) -> list[Column]:
    columns: list[Column] = []
    for name, meaning in zip(names, meanings, strict=True):
        why = ""
        if meaning not in MEANINGS[kind]:
            meaning, why = SKIP, f"a list of {kind} has no use for it"
        elif meaning not in LISTS and any(one.meaning == meaning for one in columns):
            meaning, why = SKIP, f"an earlier column is the {meaning}"
        columns.append(Column(name=plain_text(name)[:60], meaning=meaning, why=why))
    return columns


def _json_rows(text: str, name: str, account: Account) -> Iterator[Row]:
    try:
        data = from_json(text)
    except ValueError as error:
        raise SaysoError(f"{name}: {error}. Correct the JSON there.") from error
    if isinstance(data, dict):
        lists = [value for value in data.values() if isinstance(value, list)]
        is_entry = any(isinstance(data[key], str) and meaning_of(key) != SKIP for key in data)
        data = [one for part in lists for one in part] if lists and not is_entry else [data]
    seen: dict[str, Column] = {}
    for number, entry in enumerate(data if isinstance(data, list) else [data], 1):
        meanings = named_meanings(list(entry)) if isinstance(entry, dict) else []
        if not {"idiom", "question"} & {*meanings}:
            raise SaysoError(
                f"{name}, entry {number}: it should be an object with “idiom” or “question”."
            )
        kind = kind_of(meanings) or ("idioms" if "idiom" in meanings else "questions")
        cells = []
        for key, column in zip(entry, _columns(kind, list(entry), meanings), strict=True):
            if (own := re.sub(r"(?i)follow.?up", "follow_up", key)) in _ONLY_IN_JSON:
                column = Column(name=key, meaning=own)
            seen.setdefault(key, column)
            cells.append((column.meaning, entry[key]))
        yield _row(kind, f"entry {number}", cells)
    account.columns += seen.values()


def _cards_of(row: Row) -> Iterator[Row]:
    """Without a number or a bullet before it. A cloze teaches its gaps, with itself as the example."""
    values: dict[str, Any] = {
        name: list(map(anki.filled_in, one)) if name in LISTS else anki.filled_in(one)
        for name, one in row.values.items()
    }
    for head in values.keys() & {"idiom", "question"}:
        values[head] = without_item_mark(values[head])
    gaps = anki.gaps(row.values.get("idiom", ""))
    for gap in gaps:
        examples = [values["idiom"], *values.get("examples", [])]
        yield replace(row, values=values | {"idiom": gap, "examples": examples})
    if not gaps:
        yield replace(row, values=values)


def _with_second_lines(sheet: Sheet, account: Account) -> dict[int, list[str]]:
    """Quizlet writes a meaning's second line as a line of its own, with no tab."""
    if not sheet.has_tabs:
        return sheet.rows
    rows: dict[int, list[str]] = {}
    known, card, last = {key_of(one.idiom) for one in load_idioms()}, 0, 0
    for number, cells in sheet.rows.items():
        is_its_own = len(cells) > 1 or HEADING.match(cells[0]) or key_of(cells[0]) in known
        if is_its_own or not card or number != last + 1:
            rows[number], card = [*cells], number * (len(cells) > 1)
        else:
            rows[card][-1] += f" {cells[0]}"
            why = f"it has no tab, so it was read as more of row {card}"
            account.note(f"row {number}", cells[0], "merged", why)
        last = number
    return rows


def _sheet_rows(
    sheet: Sheet, name: str, chosen: Sequence[str] | None, account: Account
) -> Iterator[Row]:
    def place(number: int) -> str:
        return f"{sheet.name}, row {number}" if sheet.name else f"row {number}"

    sheet = replace(sheet, rows=_with_second_lines(sheet, account))
    first = list(sheet.rows.items())[:HEADER_WITHIN]
    below_titles = next((one for one in first if sum(map(bool, one[1])) > 1), first[0])
    incomplete = below_titles if names_columns(below_titles[1]) else (0, [])
    start, header = next((one for one in first if is_header(one[1])), incomplete)
    body = {number: cells for number, cells in sheet.rows.items() if number > start}
    width = max(map(len, [header, *body.values()]))
    names = [*header, *[""] * (width - len(header))]
    asked = [[next(iter(anki.gaps(cell)), cell) for cell in cells] for cells in body.values()]
    meanings = named_meanings(names) if header else guessed_meanings(asked, [*sheet.labels])
    if chosen:
        meanings = [*chosen, *[SKIP] * width][:width]
    kind = kind_of(meanings)
    if not (kind or chosen) and (lone := lone_column(asked)) is not None:
        # A built-in idiom brings its own meaning, and any other is named as lacking one.
        kind, meanings = "idioms", ["idiom" if at == lone else SKIP for at in range(width)]
    if not kind:
        lack = "its header lacks a column" if header else "it has no header row"
        account.note(sheet.name or name, "", "left out", f"{lack}. {_NAME_THEM}")
        return
    names = [
        one.strip() or sheet.labels.get(at, f"column {at + 1}") for at, one in enumerate(names)
    ]
    columns = _columns(kind, names, meanings)
    # An empty column stays in the account, so that a change of meanings can go by place.
    for at, column in enumerate(columns):
        if column.meaning == SKIP and not any(
            "".join(cells[at : at + 1]).strip() for cells in body.values()
        ):
            column.why = ""
    account.columns += columns
    if not header and kind == "idioms":
        number, cells = first[0]
        if len(body) > 1 and not is_english("".join(cells[meanings.index("idiom") :][:1])):
            account.note(
                place(start := number), " ".join(cells), "left out", "it seems to be a header"
            )
    for number, cells in sheet.rows.items():
        if number < start:
            account.note(place(number), " ".join(cells), "left out", "it is above the header")
        elif number > start and cells == header:
            account.note(place(number), " ".join(cells), "left out", "it is the header again")
        elif number > start:
            # An unquoted comma moves the rest of its row on, and cuts a cell short.
            if sheet.delimiter and "".join(cells[len(header) :]).strip():
                raise SaysoError(
                    f"{name}, {place(number)}: there are more cells than columns. "
                    f"Put quotes around text that holds “{sheet.delimiter}”."
                )
            row = _row(
                kind,
                place(number),
                [(one.meaning, cell) for one, cell in zip(columns, cells, strict=False)],
            )
            if row.values:
                yield from _cards_of(replace(row, sheet=sheet.name))
            else:
                account.note(row.place, " ".join(cells), "left out", "its columns are not used")


def read_rows(data: bytes, name: str, chosen: Sequence[str] | None, account: Account) -> list[Row]:
    """`chosen` has a meaning for each column, in place of those that would be found."""
    known = {SKIP, *MEANINGS["idioms"], *MEANINGS["questions"]}
    if chosen and not (known.issuperset(chosen) and kind_of(chosen)):
        raise SaysoError(
            "The columns need an idiom and a meaning, or a question and key_points. "
            f"Each is one of: {', '.join(sorted(known))}."
        )
    if (ending := format_of(data, name)) in _NOT_LISTS:
        raise SaysoError(
            f"Sayso cannot read a list from {ending} files. Save {name} as .xlsx or .csv. "
            "From Anki, export “Notes in Plain Text”."
        )
    if ending == ".docx":
        grids = sheets.document_sheets(data, name)
    elif ending in (".xlsx", ".xlsm") or data.startswith(b"PK\3\4"):
        grids = sheets.workbook_sheets(data, name)
    elif re.match(r'\s*(\[\s*[{\]]|\{\s*")', text := as_text(data, name)) or ending == ".json":
        return list(_json_rows(text, name, account))
    else:
        grids = [sheets.text_sheet(text, name)]
    for one in grids:
        for part in [""] * bool(one.rows) if one.is_hidden else one.hidden:
            account.note(
                ", ".join(filter(None, (one.name, part))) or name, "", "left out", "it is hidden"
            )
    shown = (one for one in grids if one.rows and not one.is_hidden)
    return [row for one in shown for row in _sheet_rows(one, name, chosen, account)]
