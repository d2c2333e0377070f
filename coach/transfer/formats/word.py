"""The words that Word shows in a .docx, with every tracked change accepted.

python-docx's own `.text` skips insertions, moves, fields and text boxes, and keeps hidden text.
"""

from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn

from coach.transfer.text import office_file

Element = Any

_P, _RUN, _TABLE, _ROW, _CELL = map(qn, ("w:p", "w:r", "w:tbl", "w:tr", "w:tc"))
_VALUE = qn("w:val")
_UNSHOWN = {
    *map(qn, ("w:del", "w:moveFrom", "w:rt")),  # the last is a reading above a word
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",  # a text box again
}
_WORDS = {qn("w:t"), qn("m:t")}
_SIGNS = {
    qn(f"w:{name}"): sign
    for name, sign in {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}.items()
}


def _find(element: Element, path: str) -> Element:
    return element.find("/".join(map(qn, path.split("/"))))


def _value(element: Element, path: str) -> str | None:
    found = _find(element, path)
    return None if found is None else str(found.get(_VALUE, "on"))


def _within(element: Element, tag: str) -> Iterator[Element]:
    """The nearest ones, through whatever wraps them."""
    for child in element:
        if child.tag == tag:
            yield child
        elif child.tag not in _UNSHOWN:
            yield from _within(child, tag)


class _Reader:
    def __init__(self, data: Any) -> None:
        document = docx.Document(data)
        self.body = document.element.body
        self._styles = {one.get(qn("w:styleId")): one for one in document.styles.element}
        self._fields: list[bool] = []  # for each open field, whether its code is still being given

    def _is_hidden(self, run: Element, paragraph: Element) -> bool:
        holders = [run]
        for name in (_value(run, "w:rPr/w:rStyle"), _value(paragraph, "w:pPr/w:pStyle")):
            while name and (style := self._styles.get(name)) is not None and style not in holders:
                holders.append(style)
                name = _value(style, "w:basedOn")
        said = (_value(one, "w:rPr/w:vanish") for one in holders)
        return next(filter(None, said), "off") not in ("off", "0", "false")

    def _text(self, element: Element, paragraph: Element, boxes: list[Element]) -> Iterator[str]:
        for child in element:
            if child.tag == qn("w:fldChar"):
                kind = child.get(qn("w:fldCharType"))
                self._fields = self._fields[: None if kind == "begin" else -1]
                self._fields += [kind == "begin"] * (kind != "end")
            elif child.tag == qn("w:txbxContent"):
                boxes.append(child)
            elif child.tag in _WORDS or child.tag in _SIGNS:
                yield "" if any(self._fields) else _SIGNS.get(child.tag) or child.text or ""
            elif child.tag not in _UNSHOWN and child.tag != qn("w:pPr"):
                text = "".join(self._text(child, paragraph, found := list[Element]()))
                if not (child.tag == _RUN and self._is_hidden(child, paragraph)):
                    boxes += found
                    yield text

    def paragraphs(self, element: Element) -> Iterator[str]:
        """A text box comes after the paragraph that it is tied to."""
        begun, boxes = "", list[Element]()
        for paragraph in _within(element, _P):
            begun += "".join(self._text(paragraph, paragraph, boxes))
            if any(_value(paragraph, f"w:pPr/w:rPr/w:{gone}") for gone in ("del", "moveFrom")):
                continue  # its end was deleted, so it runs on into the next
            yield begun
            yield from (text for box in boxes for text in self.paragraphs(box))
            begun, boxes = "", []
        yield begun
        yield from (text for box in boxes for text in self.paragraphs(box))

    def tables(self, element: Element) -> Iterator[list[list[str]]]:
        for table in _within(element, _TABLE):
            if len(rows := list(_within(table, _ROW))) == 1 and list(_within(table, _TABLE)):
                yield from self.tables(table)  # it is only a frame
                continue
            grid: list[list[str]] = []
            for row in rows:
                cells = [""] * min(63, int(_value(row, "w:trPr/w:gridBefore") or 0))
                for cell in _within(row, _CELL):
                    text = "\n".join(filter(str.strip, self.paragraphs(cell)))
                    if grid and _value(cell, "w:tcPr/w:vMerge") in ("on", "continue"):
                        text = "".join(grid[-1][len(cells) : len(cells) + 1])
                    cells += [
                        text,
                        *[""] * min(63, int(_value(cell, "w:tcPr/w:gridSpan") or 1) - 1),
                    ]
                grid.append(cells)
            yield grid


def word_paragraphs(data: bytes, name: str) -> list[str]:
    with office_file(data, name) as source:
        reader = _Reader(source)
        return list(filter(str.strip, reader.paragraphs(reader.body)))


def word_tables(data: bytes, name: str) -> list[list[list[str]]]:
    with office_file(data, name) as source:
        reader = _Reader(source)
        return list(reader.tables(reader.body))
