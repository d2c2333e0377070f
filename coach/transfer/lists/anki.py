"""Anki's marks in the text of a card."""

import re
from collections import defaultdict

from coach.transfer.formats.page import html_text

_SOUND = re.compile(r"\[sound:[^\]]*\]")
_CLOZE = re.compile(r"\{\{c(\d+)::([^{}]*?)(?:::[^{}]*)?\}\}")
_ONLY_FROM_ANKI = re.compile(r"\[sound:|&nbsp;")
_MARKUP = re.compile(r"</(b|i|u|div|span|p|font|em|strong|li)>|<br ?/?>|<img ")


def has_markup(text: str, has_a_header: bool) -> bool:
    """A teacher's own list may be about HTML, so with a header a tag alone shows nothing."""
    return bool(_ONLY_FROM_ANKI.search(text) or (not has_a_header and _MARKUP.search(text)))


def as_shown(cell: str, is_html: bool) -> str:
    silent = _SOUND.sub("", cell)
    return html_text(silent.replace("\n", "<br>")) if is_html else silent


def filled_in(cell: str) -> str:
    return _CLOZE.sub(r"\2", cell)


def gaps(cell: str) -> list[str]:
    """What each of its cards asks for."""
    parts = defaultdict(list)
    for number, words in _CLOZE.findall(cell):
        parts[number].append(words)
    return [" ".join(words) for words in parts.values()]
