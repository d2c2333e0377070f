"""The words to be spoken in a text, a document, a web page or subtitles."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin

from coach.core.limits import DOCUMENT_CHARACTERS, MARKUP_CHARACTERS, require_within
from coach.transfer.formats.page import html_text, sheet_text
from coach.transfer.formats.pdf import pdf_text
from coach.transfer.formats.subtitles import subrip, web_vtt
from coach.transfer.formats.word import word_paragraphs
from coach.transfer.text import as_text, format_of
from scoring.errors import SaysoError
from scoring.text.lines import unwrapped

_PLAIN = ("", ".txt", ".text")


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802 (the library's name)
        """So that "[Anna]: Hello!" is a line of a play, and not the address of a link."""
        return bool(re.search(r"[/#]|\w[.:]\w|^[a-z\d-]*$", url))


def _markdown(text: str, name: str) -> str:
    reader = _Markdown(options_update={"breaks": True}).use(front_matter_plugin)
    # People indent paragraphs far more often than they read code aloud.
    shown = html_text(
        reader.enable(["table", "strikethrough"]).disable("code").render(text.lstrip())
    )
    return "\n\n".join(unwrapped(re.sub(r"(?m)^\[[^\]\n]{1,30}\]: *", "\n", shown)))


_MARKED_UP: dict[str, Callable[[str, str], str]] = {
    ".md": _markdown,
    ".markdown": _markdown,
    ".srt": subrip,
    ".vtt": web_vtt,
    ".html": lambda text, name: html_text(text),
    ".htm": lambda text, name: html_text(text),
}


def document_text(data: bytes, name: str) -> str:
    """Paragraphs apart by an empty line, without markup, code, times, speakers or sound captions."""
    if (kind := format_of(data, name)) == ".docx":
        text = "\n\n".join(word_paragraphs(data, name))
    elif kind == ".pdf":
        text = pdf_text(data, name)
    elif kind in _PLAIN:
        text = as_text(data, name)
    elif homework := sheet_text(data):
        text = homework
    elif kind in _MARKED_UP:
        require_within(source := as_text(data, name), MARKUP_CHARACTERS)
        text = _MARKED_UP[kind](source, name)
    else:
        raise SaysoError(
            f"Sayso cannot read {kind} files. Save {name} as .docx or .txt, or paste its text. "
            "It also reads .pdf, .md, .html, .srt and .vtt."
        )
    require_within(text, DOCUMENT_CHARACTERS)
    return text
