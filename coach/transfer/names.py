"""A class's list, from whatever a teacher keeps it in."""

from coach.transfer.formats.word import word_paragraphs
from coach.transfer.formats.workbook import grids
from coach.transfer.text import as_text, format_of


def names_text(data: bytes, name: str) -> str:
    """A line for each student."""
    if (kind := format_of(data, name)) == ".docx":
        return "\n".join(word_paragraphs(data, name))
    if kind != ".xlsx":
        return as_text(data, name)
    shown = [one for one in grids(data, name) if not one.is_hidden][:1]
    rows = (
        cells
        for one in shown
        for number, cells in one.rows.items()
        if number not in one.hidden_rows
    )
    return "\n".join("\t".join(filter(None, cells)) for cells in rows)
