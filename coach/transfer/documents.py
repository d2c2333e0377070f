"""The words to be spoken in a text, a document, a web page or subtitles."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import groupby

import docx
import srt
import webvtt
from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin

from coach.core.limits import DOCUMENT_CHARACTERS, MARKUP_CHARACTERS, require_within
from coach.transfer.text import as_text, format_of, html_text, office_file
from scoring.errors import SaysoError
from scoring.text.lines import unwrapped

_PLAIN = ("", ".txt", ".text")
# What subtitles put in brackets is a sound or a position.
_CAPTION = re.compile(r"\[[^\][]*\]|\([^()]*\)|\{[^{}]*\}|[♪♫]")
_SPEAKER = re.compile(r"^[-–>\s]*(?:((?:[A-Z][\w.'’]*)(?: [A-Z\d][\w.'’]*){0,2})? ?:(?!\S))?")
_NO_SPEAKER = frozenset(
    "listen look wait note remember warning attention question answer first second third yes no".split()
)
_RUNS = "./w:r | ./w:hyperlink/w:r | ./w:ins/w:r | ./w:smartTag/w:r | ./w:sdt/w:sdtContent/w:r"


def _said_in(cues: Iterable[str]) -> str:
    lines = [line for cue in cues for line in _CAPTION.sub("", cue).split("\n")]
    labels = [_SPEAKER.match(line) for line in lines]
    counts = Counter(label[1] for label in labels if label)
    spoken = (
        line
        if label[1] and label[1].lower() in _NO_SPEAKER and counts[label[1]] < 3
        else line[label.end() :]
        for line, label in zip(lines, labels, strict=True)
        if label
    )
    return " ".join(" ".join(spoken).split())


def _subrip(text: str, name: str) -> str:
    try:
        cues = [cue.content for cue in srt.parse(text)]
    except (srt.SRTParseError, ValueError, OverflowError) as error:
        place = getattr(error, "expected_start", None)
        line = "" if place is None else f", line {text.count(chr(10), 0, place) + 1}"
        raise SaysoError(
            f"{name}{line}: this is not a subtitle. Check its number and times."
        ) from error
    return _said_in(html_text(cue.replace("\\N", "\n").replace("\n", "<br>")) for cue in cues)


def _web_vtt(text: str, name: str) -> str:
    try:
        lines = [line for cue in webvtt.from_string(text).captions for line in cue.text.split("\n")]
    except (
        webvtt.errors.MalformedFileError,
        webvtt.errors.MalformedCaptionError,
        ValueError,
    ) as error:
        raise SaysoError(f"{name} is not WebVTT. Check its first line and its times.") from error
    if "<c>" in text:  # a machine's captions roll up, so each line comes again in the next cue
        lines = [line for line, _ in groupby(filter(None, map(str.strip, lines)))]
    return _said_in([html.unescape("\n".join(lines))])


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


def _word(data: bytes, name: str) -> str:
    with office_file(data, name) as source:
        paragraphs = docx.Document(source).element.body.xpath(
            ".//w:p[not(ancestor::w:txbxContent)]"
        )
        texts = ("".join(run.text for run in one.xpath(_RUNS)) for one in paragraphs)
        return "\n\n".join(filter(str.strip, texts))


_MARKED_UP: dict[str, Callable[[str, str], str]] = {
    ".md": _markdown,
    ".markdown": _markdown,
    ".srt": _subrip,
    ".vtt": _web_vtt,
    ".html": lambda text, name: html_text(text),
    ".htm": lambda text, name: html_text(text),
}


def document_text(data: bytes, name: str) -> str:
    """Paragraphs apart by an empty line, without markup, code, times, speakers or sound captions."""
    if (kind := format_of(data, name)) == ".docx":
        text = _word(data, name)
    elif kind in _PLAIN:
        text = as_text(data, name)
    elif kind in _MARKED_UP:
        require_within(source := as_text(data, name), MARKUP_CHARACTERS)
        text = _MARKED_UP[kind](source, name)
    else:
        raise SaysoError(
            f"Sayso cannot read {kind} files. Save {name} as .docx or .txt, or paste its text. "
            "It also reads .md, .html, .srt and .vtt."
        )
    require_within(text, DOCUMENT_CHARACTERS)
    return text
