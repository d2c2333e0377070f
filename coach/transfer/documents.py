"""The words of a text, Markdown or subtitle file."""

import re
from pathlib import Path

import srt
from charset_normalizer import from_bytes
from markdown_it import MarkdownIt

from coach.core.limits import IMPORT_BYTES
from speech.errors import SaysoError

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "utf_16_le", "utf_16_be"]


def read_limited(path: Path) -> bytes:
    with path.open("rb") as source:
        return source.read(IMPORT_BYTES + 1)


def as_text(data: bytes, name: str) -> str:
    if len(data) > IMPORT_BYTES:
        raise SaysoError(f"{name} is larger than {IMPORT_BYTES >> 20} MB. Split it into parts.")
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.6).best()
    if match is None or "\0" in str(match):
        raise SaysoError(f"{name} is not a text file. Save it as plain text or CSV, in UTF-8.")
    return re.sub(r"\r\n?", "\n", str(match).lstrip("\ufeff"))


def document_text(data: bytes, name: str) -> str:
    """Paragraphs apart by an empty line, without markup, code, times or sound captions."""
    text, kind = as_text(data, name), Path(name).suffix.lower()
    if kind == ".srt":
        return _subtitles(text, name)
    return _markdown(text) if kind in (".md", ".markdown") else text


def _subtitles(text: str, name: str) -> str:
    try:
        spoken = "\n".join(cue.content for cue in srt.parse(text))
    except (srt.SRTParseError, ValueError) as error:
        line = text.count("\n", 0, getattr(error, "expected_start", 0)) + 1
        raise SaysoError(
            f"{name}, line {line}: this is not a subtitle. Check its number and times."
        ) from error
    spoken = re.sub(r"<[^>]*>|\{[^}]*\}|\[[^\]]*\]|\([A-Z ]+\)|♪", "", spoken)
    return " ".join(re.sub(r"(?m)^\s*(-\s*)?([A-Z]{2,}:)?", "", spoken).split())


def _markdown(text: str) -> str:
    body = re.sub(r"\A\s*---[ \t]*\n.*?\n---[ \t]*\n", "", text, flags=re.DOTALL)
    blocks = (token.children or [] for token in MarkdownIt().enable("table").parse(body))
    return "\n\n".join(
        "".join(
            part.content
            if part.type in ("text", "code_inline")
            else " " * part.type.endswith("break")
            for part in block
        )
        for block in blocks
        if block
    )
