"""The words of a web page that are there to be read."""

import re
from collections.abc import Mapping
from html import unescape

import lxml.etree

_UNSPOKEN = frozenset("title script style nav pre template noscript".split())
_BLOCKS = frozenset(
    "p div li dd dt tr td th h1 h2 h3 h4 h5 h6 blockquote section article figcaption main header "
    "footer aside table caption ul ol hr center address summary".split()
)
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
SHEET_MARK = (
    '<meta name="sayso-text" content="{}">'  # in homework's sheet, whose sound makes it large
)
_OF_A_SHEET = re.compile(SHEET_MARK.format('([^"]*)').encode())


def sheet_text(data: bytes) -> str | None:
    return (
        unescape(found[1].decode(errors="replace")) if (found := _OF_A_SHEET.search(data)) else None
    )


class _Words:
    """It builds no tree, since libxml2 silently ends one at a depth of 255."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._unspoken = 0  # how deep inside something that is not read

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        is_hidden = "hidden" in attributes or _NOT_DISPLAYED.search(attributes.get("style", ""))
        if self._unspoken or is_hidden or tag in _UNSPOKEN:
            self._unspoken += 1
        self.data("\n\n" if tag in _BLOCKS else "\n" * (tag == "br"))

    def end(self, tag: str) -> None:
        self._unspoken = max(0, self._unspoken - 1)
        self.data("\n\n" * (tag in _BLOCKS))

    def data(self, text: str) -> None:
        if not self._unspoken:
            self._pieces.append(text)

    def close(self) -> str:
        return "".join(self._pieces)


def html_text(html: str) -> str:
    """Blocks stand apart by an empty line, and a <br> ends a line."""
    source = " ".join(html.split()).translate(dict.fromkeys([*range(32), 0xFFFE, 0xFFFF]))
    parser = lxml.etree.HTMLParser(encoding="utf-8", target=_Words(), huge_tree=True)
    text = lxml.etree.fromstring(f"<body>{source}".encode(), parser)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r" *\n *", "\n", text)).strip()
