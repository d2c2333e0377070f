"""What is said in subtitles, without their times, speakers and sounds."""

import html
import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import srt
import webvtt

from coach.transfer.formats.page import html_text
from scoring.errors import SaysoError

# What subtitles put in brackets is a sound or a position.
_CAPTION = re.compile(r"\[[^\][]*\]|\([^()]*\)|\{[^{}]*\}|[♪♫]")
_SPEAKER = re.compile(r"^[-–>\s]*(?:((?:[A-Z][\w.'’]*)(?: [A-Z\d][\w.'’]*){0,2})? ?:(?!\S))?")
_NO_SPEAKER = frozenset(
    "listen look wait note remember warning attention question answer first second third yes no".split()
)
_TIMES = re.compile(r"(?m)^[ \t]*\d[\d:.,]* *-->.*\n(?:[ \t]+\n)*")


def _unrolled(cues: list[list[str]]) -> list[str]:
    """A machine's captions roll up, so each cue begins with the last one's lines. A song may just repeat."""
    pairs = list(pairwise([[], *cues]))
    carried = [
        next((n for n in range(min(len(cue), 4), 0, -1) if cue[:n] == before[-n:]), 0)
        for before, cue in pairs
    ]
    adds_a_line = any(0 < count < len(cue) for count, cue in zip(carried, cues, strict=True))
    is_rolling = adds_a_line and 2 * sum(map(bool, carried)) >= len(cues) - 1
    return [
        line for count, cue in zip(carried, cues, strict=True) for line in cue[count * is_rolling :]
    ]


def _said_in(cues: Iterable[str]) -> str:
    shown = (_CAPTION.sub("", cue).split("\n") for cue in cues)
    lines = _unrolled(list(filter(None, ([*filter(None, map(str.strip, one))] for one in shown))))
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


def subrip(text: str, name: str) -> str:
    try:
        cues = [cue.content for cue in srt.parse(text)]
    except (srt.SRTParseError, ValueError, OverflowError) as error:
        place = getattr(error, "expected_start", None)
        line = "" if place is None else f", line {text.count(chr(10), 0, place) + 1}"
        raise SaysoError(
            f"{name}{line}: this is not a subtitle. Check its number and times."
        ) from error
    return _said_in(html_text(cue.replace("\\N", "\n").replace("\n", "<br>")) for cue in cues)


def web_vtt(text: str, name: str) -> str:
    # The library drops a cue whose times it cannot read, and Sayso has no use for them.
    regular = _TIMES.sub("\n00:00.000 --> 00:01.000\n", text)
    try:
        cues = [html.unescape(cue.text) for cue in webvtt.from_string(regular).captions]
    except (
        webvtt.errors.MalformedFileError,
        webvtt.errors.MalformedCaptionError,
        ValueError,
    ) as error:
        raise SaysoError(f"{name} is not WebVTT. Check its first line and its times.") from error
    for number, line in enumerate(text.split("\n"), 1):
        if re.search(r"->.*\d:\d\d", line[:200]) and not _TIMES.match(f"{line}\n"):
            raise SaysoError(f"{name}, line {number}: these times cannot be read. Correct them.")
    return _said_in(cues)
