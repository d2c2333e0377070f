"""Restore and export destroy nothing."""

import os
import tempfile
import zipfile

import pytest

from coach.core.library import Library
from coach.transfer.lists.importing import import_list
from scoring.errors import SaysoError
from tests.helpers import begin, play, sayso

LIST = b"idiom,meaning\nhit the hay,To go to bed."


def report_of(coach, name):
    return coach.reports.progress(coach.afresh(profile=name).people.current())


def rewritten(backup, **members):
    with zipfile.ZipFile(backup) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(backup, "w") as archive:
        for name, data in (files | members).items():
            archive.writestr(name, data)


def files_of(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


@pytest.fixture
def ana(make_coach, tmp_path):
    coach = make_coach(home=tmp_path / "old", profile="Ana", keep_recordings=True)
    play(begin(coach))
    import_list(Library(coach.settings.home), LIST, "a.csv")
    (coach.settings.home / "prompts").mkdir()
    (coach.settings.home / "prompts/personality.md").write_text("Ana's")
    coach.change_settings(
        speed=0.8, allow_remote_tutor=True, ollama_host="far.invalid", microphone="USB"
    )
    coach.ownership.export("backup", tmp_path / "ana.zip")
    coach.backup = tmp_path / "ana.zip"
    return coach


def test_a_backup_merges_into_a_home_in_use_once(ana, make_coach, home):
    play(begin(tom := make_coach(profile="Tom"), "read", text="Tom's own text."))
    import_list(Library(home), b"idiom,meaning\nsleep tight,Sleep well.", "b.csv")
    (home / "prompts").mkdir()
    (home / "prompts/personality.md").write_text("Tom's")
    own, untouched = report_of(tom, "Tom"), files_of(home)
    assert (
        "Ana, a new person, with 1 session and 15 steps"
        in tom.ownership.import_file(ana.backup, "b", preview=True).message
    )
    assert files_of(home) == untouched
    tom.ownership.import_file(ana.backup, "b")
    assert report_of(tom, "Tom") == own and tom.people.current().name == "Tom"
    assert report_of(tom, "Ana").days == report_of(ana, "Ana").days
    assert {one.idiom for one in tom.library.own_idioms()} == {"hit the hay", "sleep tight"}
    assert [path.read_text() for path in sorted((home / "prompts").iterdir())] == ["Ana's", "Tom's"]
    assert tom.tutor.instructions("hint")["content"].startswith("Tom's")
    before, names = report_of(tom, "Ana"), set(files_of(home))
    assert "nothing new" in tom.ownership.import_file(ana.backup, "b").message
    assert report_of(tom, "Ana") == before and set(files_of(home)) == names


def test_practice_on_two_computers_is_joined(ana, coach, clock):
    coach.ownership.import_file(ana.backup, "b")
    clock.advance(days=1)
    play(begin(ana))
    clock.advance(days=1)
    play(begin(coach))
    ana.ownership.export("backup", ana.backup)
    coach.ownership.import_file(ana.backup, "b")
    report = report_of(coach, "Ana")
    assert (len(coach.people.every()), len(report.sessions), report.streak) == (1, 3, 3)


def test_another_person_of_the_same_name_is_kept_apart(ana, make_coach, clock):
    clock.advance(days=1)
    play(begin(other := make_coach(profile="Ana")))
    with pytest.raises(SaysoError, match="cannot tell"):
        other.ownership.import_file(ana.backup, "b")
    restored = other.ownership.import_file(ana.backup, "b", is_the_same={"ana": False})
    assert "Ana (2) (“Ana” in the backup)" in restored.message
    assert len(report_of(other, "Ana").sessions) == 1


def test_the_persons_settings_come_and_this_computers_stay(ana, coach):
    rewritten(
        ana.backup,
        **{
            "settings.toml": 'from_the_future = 1\nstrictness = "gentle"\nmodels = "/gone"\nallow_remote_tutor = true\nmicrophone = "USB"'
        },
    )
    coach.ownership.import_file(ana.backup, "b")
    now = coach.afresh().settings
    assert (now.speed, now.strictness, now.allow_remote_tutor, now.microphone) == (
        0.8,
        "gentle",
        False,
        "",
    )
    assert "gone" not in now.file.read_text()


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"sayso.db": b""}, "no profile"),
        ({"sayso.db": b"Dear diary" * 99}, "damaged"),
        ({"settings.toml": "speed = 9"}, "from 0.5 to 1.5"),
        ({"idioms/x.json": "[{}]"}, "idioms/x.json"),
    ],
)
def test_a_backup_with_any_fault_changes_nothing(ana, coach, home, members, cause):
    coach.people.learner()
    rewritten(ana.backup, **members)
    before = files_of(home)
    with pytest.raises(SaysoError, match=cause):
        coach.ownership.import_file(ana.backup, "b")
    assert files_of(home) == before


@pytest.mark.parametrize(
    ("kind", "name"),
    [("backup", "b.zip"), ("backup", "b.bak"), ("csv", "a.csv"), ("report", "r.html")],
)
def test_an_export_replaces_only_an_earlier_one(ana, tmp_path, kind, name):
    for _ in range(2):
        ana.ownership.export(kind, out := tmp_path / name)
    out.write_text("My diary")
    for path in (out, ana.database.path, tmp_path / "report.pdf"):
        with pytest.raises(SaysoError, match=r"already|own ending"):
            ana.ownership.export(kind, path)
    assert out.read_text() == "My diary" and report_of(ana, "Ana").streak == 1


def test_one_persons_backup_holds_nobody_else(ana, tmp_path):
    play(begin(ana.afresh(profile="Zed"), "read", text="Zed's own text."))
    env = {"env": {**os.environ, "SAYSO_HOME": str(ana.settings.home)}}
    assert (
        "no profile “Bo”"
        in sayso("export", "backup", "--profile", "Bo", status=1, cwd=tmp_path, **env).stderr
    )
    sayso("export", "backup", "--profile", "Zed", "--out", tmp_path / "zed.zip", **env)
    with zipfile.ZipFile(tmp_path / "zed.zip") as archive:
        assert b"Zed's own" in (rows := archive.read("sayso.db")) and b"piece of cake" not in rows
        assert not any(name.startswith("recordings/1/") for name in archive.namelist())


def test_a_deck_leaves_nothing_in_the_temporary_folder(ana, real, tmp_path, monkeypatch):
    (spare := tmp_path / "spare").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(spare))
    ana.ownership.export("anki", tmp_path / "deck.apkg")
    assert not list(spare.iterdir())


def test_a_voice_that_has_not_arrived_leaves_the_old_one_speaking(coach, real):
    coach.change_settings(voice="en_US-absent-medium")
    assert (
        coach.doctor.readiness().ready
        and coach.settings.speaking_voice == real.settings.speaking_voice
    )
