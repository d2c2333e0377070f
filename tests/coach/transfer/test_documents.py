"""Texts for Read and Rehearse."""

import pytest

from coach.transfer.documents import document_text
from scoring.errors import SaysoError
from tests.helpers import CASES, begin, play

CUE = "1\n00:00:01,000 --> 00:00:02,000\n"


def practised(coach, data, name):
    session = begin(
        coach, "read", text=document_text(data.encode() if isinstance(data, str) else data, name)
    )
    play(session)
    return [turn.text for turn in session.attempts()]


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("film.srt", ["Fish & chips, please.", "If 2 < 3, then I win."]),
        ("talk.vtt", ["Good morning, everyone."]),
        ("speech.docx", ["Good morning, everyone.", "Today I will show you our plan."]),
        (
            "poem.txt",
            ["The rain is falling", "The streets are wet", "I have no umbrella", "And no bus yet"],
        ),
    ],
)
def test_the_cases(coach, name, lines):
    assert practised(coach, (CASES / "files" / name).read_bytes(), name) == lines


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.SRT",
            f"{CUE}{{\\an8}}<i>- Hello there.</i> [door]\nJohn: How are you?\n".encode("utf-16"),
        ),
        (
            "a.vtt",
            "WEBVTT\n\nNOTE by me\n\nintro\n00:01.000 --> 00:02.000 align:start\n<v Ann>Hello there.\n\nNOTE more\n\n00:02.000 --> 00:03.000\n>> DR LEE: How&nbsp;are you?",
        ),
        (
            "a.md",
            "--- \ntags: x\n--- \nHello **there**.\n\n```\ncode()\n```\n\n    How [are](http://x.invalid)\n    you?",
        ),
        (
            "a.md",
            "[Anna]: Hello\nthere.\n\n<div>How <b>are</b> you?</div>\n\n[site]: http://x.invalid",
        ),
        (
            "a.html",
            "<title>No</title><nav>Menu</nav><h1>Hello there.</h1><script>x()</script><p>How\n are <!-- no --> you?",
        ),
        ("a.txt", "1. Hello there.\n2. How are you?"),
        ("notes", "Hello there. How\nare you?"),
    ],
)
def test_only_the_words_to_be_spoken_and_all_of_them(coach, name, text):
    assert practised(coach, text, name) == ["Hello there.", "How are you?"]


def test_one_word_after_a_name_is_no_link(coach):
    assert practised(coach, "[Anna]: Hello!", "a.md") == ["Hello!"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.rtf", "Hello.", "cannot read .rtf"),
        ("a.txt", "{\\rtf1 Hello.}", "cannot read .rtf"),
        ("a.docx", "Hello.", "damaged"),
        ("a.vtt", "Hello.", "not WebVTT"),
        ("a.srt", CUE.replace("00:00:01", "99999999999:00:01") + "Hi", "not a subtitle"),
        pytest.param("a.md", "Hello. " * 1_300_000, "longer than", id="long"),
    ],
)
def test_other_files_are_refused_by_name(name, text, message):
    with pytest.raises(SaysoError, match=message):
        document_text(text.encode(), name)


@pytest.mark.parametrize("name", ["libreoffice.docx", "libreoffice.html"])
def test_a_text_that_libreoffice_saved(coach, name):
    lines = ["My talk", "Dr. Lee paid $5 million for it.", "First we walk.", "Then we eat."]
    assert practised(coach, (CASES / "files" / name).read_bytes(), name) == [*lines, "In a cell."]
