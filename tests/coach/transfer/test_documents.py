"""Texts for Read and Rehearse."""

import pytest

from coach.transfer.documents import document_text
from scoring.errors import SaysoError
from scripts.measures import read_rows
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
        ("a.html", "<meta charset=utf-8><title>No</title><main><p>Hello there.<p>How are you?"),
        ("a.html", "<main>Hello there.<div style='display: none'><b>No</b></div><hr>How are you?"),
        (
            "a.vtt",
            "WEBVTT\n\n00:00:01,000 --> 00:00:02,000\nHello there.\n0:02.5 --> 0:03\n \nHow are you?",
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
        ("a.vtt", "WEBVTT\n\n00:01.000 -> 00:02.000\nHello.", "line 3"),
        ("a.pdf", "%PDF-1.4 Hello.", "damaged"),
        ("a.pptx", "Hello.", "cannot read .pptx"),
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


@pytest.mark.parametrize("case", read_rows(CASES / "texts.jsonl"), ids=lambda case: case["file"])
def test_exactly_the_words_that_are_shown(coach, serve, case):
    path = CASES / case["file"]
    reply = serve(coach).post(
        "/api/document", params={"name": path.name}, content=path.read_bytes()
    )
    assert reply.json()["text"].split() == case["words"].split()


def test_a_page_with_many_unclosed_tags_is_read_to_its_end():
    text = document_text((CASES / "files/unclosed-tags.html").read_bytes(), "a.html")
    assert text.count("Sentence number") == 400


def test_a_song_may_repeat_a_line():
    cues = "\n".join(f"{CUE}{line}\n" for line in ("Go on", "Go on", "Go on", "And stop"))
    assert document_text(cues.encode(), "a.srt") == "Go on Go on Go on And stop"


@pytest.mark.parametrize("name", ["libreoffice-story.docx", "libreoffice-story.pdf"])
def test_a_handout_as_libreoffice_shows_it(coach, name):
    assert sorted(practised(coach, (CASES / "files" / name).read_bytes(), name)) == [
        "A day at the market",
        "He bought five fish from Acme, and then he walked all the way home along the river in the rain.",
        "Look at the box.",
        "Tom got up early.",
    ]


def test_a_scan_is_refused_by_name():
    with pytest.raises(SaysoError, match=r"scan\.pdf, page 1: this is a scan"):
        document_text((CASES / "files/scan.pdf").read_bytes(), "scan.pdf")
