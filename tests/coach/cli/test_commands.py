"""The commands as users run them: real processes, real models."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.measures import read_rows
from speech.decode import decode_file
from tests.helpers import (
    ROOT,
    SAYSO,
    SENTENCES,
    answers,
    free_port,
    json_lines,
    need,
    need_shared,
    sayso,
    write_manifest,
)


def test_a_lesson_from_files_saves_when_they_run_out_and_resumes(lesson_takes, tmp_path):
    takes = sorted(lesson_takes.iterdir())
    for name, files in (("first", takes[:3]), ("rest", takes[3:])):
        (tmp_path / name).mkdir()
        for file in files:
            shutil.copy(file, tmp_path / name)
    first = sayso("lesson", "--audio-from", tmp_path / "first", "--keep-recordings", status=1)
    assert "I heard “salad” for “soup”." in first.stdout and "saved" in first.stderr
    rest = sayso("lesson", "--audio-from", tmp_path / "rest", stdin=SENTENCES).stdout
    assert (
        "Learn" not in rest
        and "(+" in rest
        and "not graded" not in rest
        and "Streak: 1 day" in rest
    )
    report = json.loads(sayso("progress", "--json").stdout)
    assert report["streak"] == 1 and report["days"][0]["score"] > 80
    rescored = json.loads(sayso("rescore", "--json").stdout)
    assert [one["source"] for one in rescored["attempts"]] == ["recording"] * 3 + ["evidence"] * 8
    sayso("export", "--out", tmp_path / "all.zip")
    other = {"env": {**os.environ, "SAYSO_HOME": str(tmp_path / "other")}}
    sayso("import", tmp_path / "all.zip", **other)
    assert json.loads(sayso("progress", "--json", **other).stdout) == report


def test_a_manifest_is_the_same_in_any_process_and_order(lesson_takes, home):
    rows = [
        {"audio": f"{number:02}.wav", "text": "Making this soup is a piece of cake.", "x": 1}
        for number in (1, 5, 2)
    ]
    rows += [{"audio": "gone.wav", "text": "Hi"}, {"audio": "01.wav", "text": "…"}, {"text": "Hi"}]
    manifest = lesson_takes.parent / "rows.jsonl"
    rows = [
        {**row, "audio": f"{lesson_takes.name}/{row['audio']}"} if "audio" in row else row
        for row in rows
    ]
    forward = json_lines(sayso("score", "--manifest", write_manifest(manifest, rows)).stdout)
    backward = json_lines(
        sayso("score", "--manifest", write_manifest(manifest, rows[4::-1])).stdout
    )
    assert [row["status"] for row in forward] == ["scored"] * 3 + ["error"] * 3
    assert forward[:5] == backward[::-1] and not home.exists()
    assert set(forward[0]["words"][2]) >= {
        "text",
        "start",
        "end",
        "confidence",
        "score",
        "problem",
        "heard",
    }


def test_say_then_score(real, tmp_path, monkeypatch):
    monkeypatch.delenv("SAYSO_THREADS")  # as users run it
    sayso("say", "It costs $5.", "--slow", "--out", tmp_path / "a.wav")
    assert (
        real.listener.score(decode_file(tmp_path / "a.wav"), "It costs five dollars.")[0].accuracy
        == 100
    )
    assert (
        "I heard “five” for “ten”."
        in sayso("score", tmp_path / "a.wav", "--text", "It costs ten dollars.").stdout
    )


def test_check_and_grade(ollama, real, tmp_path):
    result = json.loads(
        sayso("check", "She go to break the ice.", "--idiom", "break the ice", "--json").stdout
    )
    assert [result[key] for key in ("status", "idiom_found", "idiom_use", "grammar")] == [
        "graded",
        True,
        "good",
        "almost",
    ]
    assert "[bold]x[/bold]" in sayso("check", "She go [bold]x[/bold] \x1b[2J").stdout
    row = {
        "question": "Why test?",
        "key_points": ["It finds bugs", "It is a record"],
        "answer": "It finds bugs.",
    }
    [graded] = json_lines(
        sayso("grade", "--manifest", write_manifest(tmp_path / "g.jsonl", [row])).stdout
    )
    assert (graded["covered"][0]["evidence"], graded["missed"]) == (
        "It finds bugs.",
        ["It is a record"],
    )


def test_typed_modes_and_a_later_regrade(ollama, real, tmp_path):
    talk = sayso("talk", "--typed", stdin="She go home.\nbye\n").stdout
    assert talk.count("That sounds nice.") == 1 and "[+goes+]" in talk and "Scorecard" in talk
    (shelf := tmp_path / "models").mkdir()
    (shelf / real.settings.embeddings.folder.name).symlink_to(real.settings.embeddings.folder)
    alone = {**os.environ, "SAYSO_TUTOR_MODEL": "none", "SAYSO_MODELS": str(shelf)}
    assert "(estimate)" in sayso("interview", "--typed", stdin="It is a list.\n", env=alone).stdout
    assert "Graded: 1." in sayso("regrade").stdout
    assert "over 1 answer" in sayso("interview", "--dashboard").stdout


def test_failures_are_one_plain_message(tmp_path):
    bare = {"env": {**os.environ, "SAYSO_MODELS": str(tmp_path / "none")}}
    assert "sayso setup" in sayso("lesson", status=1, **bare).stderr
    assert "sayso setup" in sayso("doctor", status=1, **bare).stdout
    assert "No such file" in sayso("check", "--manifest", "gone.jsonl", status=1).stderr
    assert len(json.loads(sayso("idioms", "--json", **bare).stdout)) == 365
    assert "silence_seconds" in sayso("lesson", "--silence", 99, status=1, **bare).stderr
    sayso("score", status=2)


def test_profiles_and_deleting():
    sayso("profile", "Ana", "--first-language", "Spanish")
    assert "* Ben" in sayso("profile", "Ben").stdout
    assert "* Ben  amharic" in sayso("profile", "--first-language", "Amharic").stdout
    assert "--yes" in sayso("delete", "profile", status=1).stderr
    sayso("delete", "profile", "--yes")
    assert sayso("profile").stdout.split() == ["*", "Ana", "spanish"]


@pytest.mark.slow
def test_set_up_starts_an_installed_ollama(real, tmp_path, monkeypatch):
    need("ollama")
    host = f"127.0.0.1:{free_port()}"
    wrapper = tmp_path / "bin" / "ollama"
    wrapper.parent.mkdir()
    wrapper.write_text(
        f'#!/bin/sh\necho $$ $OLLAMA_NO_CLOUD > {tmp_path}/started\nexec {shutil.which("ollama")} "$@"\n'
    )
    wrapper.chmod(0o755)
    changes = {
        "PATH": f"{wrapper.parent}:{os.environ['PATH']}",
        "HOME": str(tmp_path),
        "OLLAMA_HOST": host,
        "SAYSO_TUTOR_MODEL": "gemma4:e2b",
    }
    output = sayso("setup", env={**os.environ, **changes}).stdout
    pid, no_cloud = (tmp_path / "started").read_text().split()
    try:
        assert (
            "ollama pull gemma4:e2b" in output
            and no_cloud == "1"
            and answers(f"http://{host}/api/tags")
        )
    finally:
        os.kill(int(pid), signal.SIGTERM)


def test_a_busy_port_picks_another(serve, make_coach, tmp_path):
    busy = serve(make_coach(home=tmp_path / "other")).base_url.port
    with subprocess.Popen(
        [*SAYSO, "--port", str(busy), "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as server:
        url = server.stdout.readline().split()[3]
        try:
            assert str(busy) not in url and answers(url + "api/health")
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0


@pytest.mark.parametrize("library", ["typer", "sounddevice"])
def test_ctrl_c_while_a_library_loads_is_no_crash(library, tmp_path):
    (tmp_path / f"{library}.py").write_text(
        "import signal\n"
        "try: signal.raise_signal(signal.SIGINT)\n"
        "except KeyboardInterrupt: raise ImportError('initialization failed')\n"
    )
    env = {**os.environ, "PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}
    assert sayso("devices", status=130, env=env).stderr == ""


def test_the_help_loads_no_heavy_library():
    loaded = sayso("--help", program=[sys.executable, "-X", "importtime", "-m", "coach"]).stderr
    assert "typer" in loaded and not {"numpy", "onnxruntime", "ollama"} & {*loaded.split()}


def test_a_row_keeps_its_id_and_has_its_own_settings(real, tmp_path):
    def is_borderline(row):
        gentle, strict = (
            real.listener.score(decode_file(Path(row["audio"])), row["text"], False, one).score
            for one in ("gentle", "strict")
        )
        return gentle.words != strict.words

    learner = next(filter(is_borderline, read_rows(need_shared("learners/dev.jsonl"))))
    row = {name: learner[name] for name in ("audio", "text")}
    own = {"strictness": "strict", "first_language": "Spanish"}
    rows = [row | own | {"id": "a"}, row | {"id": 2, "strictness": "gentle"}, {"id": 3}]
    first, second, bad = json_lines(
        sayso("score", "--manifest", write_manifest(tmp_path / "m.jsonl", rows)).stdout
    )
    assert (first.pop("id"), second.pop("id"), bad["id"], bad["status"]) == ("a", 2, 3, "error")
    flags = ["--strictness", "strict", "--first-language", "spanish", "--json"]
    by_flags = json.loads(sayso("score", row["audio"], "--text", row["text"], *flags).stdout)
    assert first == by_flags != second
