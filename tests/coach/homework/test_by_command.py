"""A class as phones send it, through the real commands and models."""

import json
import subprocess

import pytest

from coach.transfer.documents import document_text
from speech.decode import decode_file
from tests.fakes import SILENCE
from tests.helpers import SAYSO, need, sayso, wait_for

pytestmark = pytest.mark.slow
LINES = ["Please call my sister after work.", "She needs a small bag for the train."]


def test_from_the_sheet_to_the_pages(real, say, coach, tmp_path, monkeypatch):
    need("ffmpeg")
    monkeypatch.setenv("SAYSO_THREADS", "2")
    text, inbox, sheet = " ".join(LINES), tmp_path / "inbox", tmp_path / "sheet.html"
    (tmp_path / "text.txt").write_text(text)
    (tmp_path / "names.txt").write_text(
        "Ana Silva\nAna Costa\nOmar\nLi Wei\nRavi\nIvan\nZoë\n", "utf-16"
    )
    sayso(
        "homework",
        "set",
        "Week 1",
        tmp_path / "text.txt",
        "--class",
        tmp_path / "names.txt",
        "--out",
        sheet,
    )
    page = sheet.read_text()
    assert page.count("<audio") == 4 and "<script" not in page and 'lang="ar" dir="rtl"' in page
    assert len(page) / len(text.split()) < 3e6 / 150
    assert document_text(sheet.read_bytes(), sheet.name).split("\n\n") == LINES
    assert real.listener.score(decode_file(sheet.with_suffix(".mp3")), text).score.accuracy == 100

    def send(name, audio):
        (path := inbox / name).parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["ffmpeg", "-v", "error", "-i", "-", path], input=audio.to_wav(), check=True)

    send("Ana Silva.m4a", say(text.replace("bag", "dog")))
    send("Omar/PTT-20270301-WA0001.opus", say(LINES[0]))
    send("Omar/PTT-20270301-WA0002.opus", say(LINES[1]))
    send("liwei.mp3", say("The weather was cold, and nobody came to the party."))
    send("Ravi.ogg", SILENCE)
    send("Ana.mp3", say(text))
    (inbox / "Ivan.m4a").write_bytes((inbox / "Ana Silva.m4a").read_bytes()[:900])
    command = ["homework", "mark", "week 1", inbox, "--out", tmp_path / "out", "--json"]
    with subprocess.Popen([*SAYSO, *map(str, command)]) as first:
        wait_for(lambda: coach.homework.results("Week 1").students[0].marks, 120)
        first.kill()
    assert coach.homework.results("Week 1").students[0].status == "scored"
    results = json.loads(sayso(*command).stdout)
    statuses = ["scored", "missing", "scored", "other_text", "no_speech", "unreadable", "missing"]
    assert [one["status"] for one in results["students"]] == statuses
    ana, _, omar, *rest = results["students"]
    assert ana["score"] == real.marking.score(inbox / "Ana Silva.m4a", text, None).headline
    assert not any(one["problem"] == "missing" for one in omar["marks"]["words"])
    assert not any(one["score"] for one in rest) and "bag" in [
        one["word"] for one in results["words"]
    ]
    assert [one["name"] for one in results["unplaced"]] == ["Ana.mp3"]
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        "class.html",
        "class.csv",
        "Ana-Silva.html",
        "Omar.html",
    }
