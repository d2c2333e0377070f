"""The text of a PDF. A scan has none."""

import re
import threading
from contextlib import closing
from typing import Any

import pypdfium2

from coach.core.limits import DOCUMENT_CHARACTERS, require_within
from scoring.errors import SaysoError

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe for threads
_PAGE_NUMBER = r"[-– ]*(?:page )?\d{1,4}(?: ?(?:/|of) ?\d{1,4})?[-– ]*"
_AT_AN_EDGE = re.compile(rf"(?i)\A{_PAGE_NUMBER}\n|\n{_PAGE_NUMBER}\Z")
_MOST_PAGES, _FEW_WORDS = 500, 8


def _is_a_picture(page: Any) -> bool:
    width, height = page.get_size()
    boxes = (one.get_bounds() for one in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area > width * height / 2)


def _pages(document: Any, name: str) -> list[str]:
    if len(document) > _MOST_PAGES:
        raise SaysoError(
            f"{name} has more than {_MOST_PAGES} pages. Save only those that you need."
        )
    pages: list[str] = []
    for number, page in enumerate(document, 1):
        # PDFium marks a hyphen that only breaks a word at a line's end.
        text = page.get_textpage().get_text_range().replace("\r\n", "\n").replace("\ufffe", "")
        if len(text.split()) < _FEW_WORDS and _is_a_picture(page):  # a scanner may stamp a few
            raise SaysoError(
                f"{name}, page {number}: this is a scan, a picture with no text in it. "
                "Use the file that it was made from, or type or paste its words."
            )
        pages.append(_AT_AN_EDGE.sub("", text.strip()))
        require_within("".join(pages), DOCUMENT_CHARACTERS)
    return pages


def pdf_text(data: bytes, name: str) -> str:
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(data)) as document:
            text = "\n".join(_pages(document, name))
    except pypdfium2.PdfiumError as error:
        raise SaysoError(
            f"{name} is damaged, or has a password. Open it, and save it again without one."
        ) from error
    if not text.strip():
        raise SaysoError(f"{name} holds no text, so it may be a scan. Type or paste its words.")
    return text
