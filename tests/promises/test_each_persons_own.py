"""What is one person's stays theirs."""

import io
import json
import os
import signal
import stat
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import unquote, urlparse

import httpx
import pytest

from coach.web.site import create_site
from scoring.errors import SaysoError
from tests.helpers import ROOT, SAYSO, begin, do_step, free_port, need, play, sayso, wait_for

LIST = "idiom,meaning\nhit the hay,To go to bed.\n"


@pytest.fixture
def people(make_coach):
    made = [make_coach(profile=name) for name in ("Ana", "Ben")]
    for one in made:
        do_step(begin(one, "read", text=f"{one.settings.profile} likes tea."))
    return made


@pytest.fixture
def add(tmp_path):
    def run(coach, text=LIST, name="week.csv", **options):
        (path := tmp_path / f"{abs(hash(text))}-upload").write_text(text)
        return coach.ownership.import_file(path, name, **options)

    return run


def meanings(coach):
    return [one.meaning for one in coach.library.idioms() if one.idiom == "hit the hay"]


def test_no_default_name_replaces_a_file(people, tmp_path):
    (folder := tmp_path / "out").mkdir()
    for arguments in ([], ["--profile", "Ana"], [], ["report"], ["report", "--profile", "Ben"]):
        sayso("export", *arguments, cwd=folder)
    names = sorted(path.name for path in folder.iterdir())
    assert len(names) == 5 and sum("Ana" in name for name in names) == 2


def test_a_deck_from_anki_is_no_earlier_export(coach, real, tmp_path):
    play(begin(coach, short=True))
    for _ in range(2):
        coach.ownership.export("anki", deck := tmp_path / "deck.apkg")
    with zipfile.ZipFile(deck, "w") as archive:
        archive.writestr("collection.anki2", "mine")
        archive.writestr("media", "{}")
    with pytest.raises(SaysoError, match="already"):
        coach.ownership.export("anki", deck)


def test_every_route_but_health_needs_the_key(coach, serve):
    url, paths = serve(coach).base_url, create_site(coach).openapi()["paths"]
    routes = [(method, path) for path in paths for method in paths[path]]
    for headers in ({}, {"Authorization": "Bearer wrong"}):
        with httpx.Client(base_url=url, trust_env=False, headers=headers) as stranger:
            open_ones = [one for one in routes if stranger.request(*one).status_code != 401]
            # The catalogue is the same for everyone, and the screen that asks for the key needs it.
    assert open_ones == [("get", "/api/health"), ("get", "/language.json")]
    assert sayso("key").stdout.strip() == coach.key


def test_a_pages_backup_holds_only_its_person(people, serve):
    uid = people[1].people.current().uid
    reply = serve(people[0]).get("/api/export/backup", params={"person": uid})
    rows = zipfile.ZipFile(io.BytesIO(reply.content)).read("sayso.db")
    assert b"Ben likes" in rows and b"Ana likes" not in rows


@pytest.mark.skipif(os.name == "nt", reason="needs a shell script as the browser")
def test_the_browser_is_signed_in_with_no_key_on_a_command_line(coach, tmp_path):
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/opened\n')
    browser.chmod(0o755)
    options = {"env": {**os.environ, "BROWSER": str(browser)}}
    port, opened = str(free_port()), tmp_path / "opened"
    with subprocess.Popen([*SAYSO, "--port", port], stdout=subprocess.PIPE, **options) as server:
        try:
            wait_for(opened.exists)
            assert "already at" in sayso("--port", port, **options).stdout
        finally:
            server.send_signal(signal.SIGINT)
    first, second = opened.read_text().split()
    page = Path(unquote(urlparse(first).path))
    assert first == second and coach.key not in first and not page.stat().st_mode & 0o077
    assert f"http://127.0.0.1:{port}/#key={coach.key}" in page.read_text()


@pytest.mark.parametrize("first", ["settings", "say", "import"])
def test_the_home_is_private_whatever_comes_first(first, home, tmp_path, real):
    (tmp_path / "a.csv").write_text(LIST)
    rest = {"settings": ["speed", 0.9], "say": ["Hi.", "--out", "a.wav"], "import": ["a.csv"]}
    sayso(first, *rest[first], cwd=tmp_path)
    assert stat.S_IMODE(home.stat().st_mode) == 0o700
    sayso("profile", "Ana")
    assert stat.S_IMODE((home / "sayso.db").stat().st_mode) == 0o600


def test_an_open_home_is_mended(people, home, make_coach):
    home.chmod(0o755)
    (home / "sayso.db").chmod(0o644)
    make_coach()
    assert not (home.stat().st_mode | (home / "sayso.db").stat().st_mode) & 0o077


@pytest.mark.parametrize("job", ["restore", "backup"])
def test_killed_work_goes_with_the_profile(people, home, tmp_path, job):
    people[0].ownership.export("backup", backup := tmp_path / "b.zip")
    script = f"""
import os, pathlib
from coach.app import App
from coach.transfer import backup, restore
backup.read_settings = restore.merge = lambda *_: os._exit(9)
path, own = pathlib.Path({str(backup)!r}), App().ownership
own.import_file(path, "b") if {job == "restore"} else own.export("backup", App().settings.home / "c.zip")
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 9
    assert len(list(home.rglob("sayso.db"))) == 2
    people[0].ownership.delete_profile(people[0].people.current())
    assert not any(b"Ana likes" in one.read_bytes() for one in home.rglob("*") if one.is_file())


@pytest.mark.slow
def test_on_a_full_disk_a_backup_works_and_a_delete_is_whole(tmp_path):
    need("unshare")
    (disk := tmp_path / "disk").mkdir()
    script = f"""
import contextlib, pathlib, subprocess
from scoring.errors import SaysoError
from tests.fakes import FakeApp
from tests.helpers import begin, play
subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "none", {str(disk)!r}], check=True)
coach = FakeApp(home=(home := pathlib.Path({str(disk / "home")!r})), keep_recordings=True)
play(begin(coach))
with contextlib.suppress(OSError):
    (home.parent / "filler").write_bytes(bytes(5_000_000))
coach.ownership.export("backup", pathlib.Path({str(tmp_path / "b.zip")!r}))
with contextlib.suppress(SaysoError):
    coach.ownership.delete_profile(coach.people.current())
assert bool(coach.people.every()) == bool(list(home.glob("recordings/*/*")))
"""
    done = subprocess.run(
        ["unshare", "-rm", sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "sayso.db" in zipfile.ZipFile(tmp_path / "b.zip").namelist()


def test_a_list_is_its_importers_until_it_is_shared(people, add, home):
    ana, ben = people
    built_in = meanings(ben)
    add(ana, LIST.replace("To go to bed.", "Ana's."))
    assert (meanings(ana), meanings(ben)) == (["Ana's."], built_in)
    sayso("lists", "--share", "week", "--profile", "Ana")
    assert meanings(ben) == ["Ana's."]
    assert (
        "another person's"
        in sayso("lists", "--remove", "week", "--profile", "Ben", status=1).stderr
    )
    add(ben, LIST.replace("To go to bed.", "Ben's."))
    assert (meanings(ana), meanings(ben)) == (["Ana's."], ["Ben's."])
    ben.ownership.delete_profile(ben.people.current())
    assert not any(b"Ben's" in one.read_bytes() for one in home.rglob("*.json"))


def test_a_list_from_before_stays_everyones(people, add, home):
    (home / "idioms").mkdir()
    (home / "idioms/old.json").write_text(
        '[{"idiom": "hit the hay", "meaning": "Old.", "examples": []}]'
    )
    add(people[1])
    assert (meanings(people[0]), meanings(people[1])) == (["Old."], ["To go to bed."])
    add(people[1], LIST.replace("To go to bed.", "New."), share=True)
    assert meanings(people[0]) == ["New."]


def test_one_persons_backup_holds_their_lists_and_those_shared(people, add, make_coach, tmp_path):
    ana, ben = people
    add(ana, "run late - Private to Ana", "a.txt")
    add(ana, "take turns - Shared by Ana", "b.txt", share=True)
    add(ben, "show off - Private to Ben", "c.txt")
    ben.ownership.export("backup", backup := tmp_path / "b.zip", everyone=False)
    (other := make_coach(home=tmp_path / "other", profile="Zed")).people.learner()
    other.ownership.import_file(backup, "b")
    own = {
        name: {one.idiom for one in other.afresh(profile=name).library.own_idioms()}
        for name in ("Ben", "Zed")
    }
    assert own == {"Ben": {"take turns", "show off"}, "Zed": {"take turns"}}


def test_each_paste_is_a_list_and_two_at_once_both_stand(people, add):
    texts = [f"run late {word} - To be late." for word in "one two three four five six".split()]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda text: add(people[0], text, "pasted list"), texts))
    found = json.loads(sayso("lists", "--json").stdout)
    assert len({one["name"] for one in found}) == 6 and all(
        len(one["entries"]) == 1 for one in found
    )


@pytest.fixture
def backup(make_coach, tmp_path, clock):
    there = make_coach(home=tmp_path / "old", profile="Ana")
    there.people.change(there.people.learner().id, {"keep_recordings": True})
    play(begin(there, short=True))
    there.ownership.export("backup", tmp_path / "ana.zip")
    clock.advance(days=1)
    return tmp_path / "ana.zip"


def test_a_restore_never_changes_who_is_practising(backup):
    sayso("profile", "Ben")
    sayso("import", backup)
    assert "* Ben" in sayso("profile").stdout


@pytest.mark.parametrize("has_begun", [False, True])
def test_a_restore_asks_about_a_namesake_and_keeps_their_privacy(backup, make_coach, has_begun):
    (coach := make_coach(profile="Ana")).people.learner()
    if has_begun:
        begin(coach, "today")
    assert "--same-person" in sayso("import", backup, status=1).stderr
    assert (
        len(coach.people.every()) == 1 and not coach.reports.progress(coach.people.current()).days
    )
    sayso("import", backup, "--same-person", "Ana")
    [ana] = coach.people.every()
    assert not ana.keep_recordings and coach.reports.progress(ana).streak == 1
    sayso("profile", "--rename", "Anna")
    assert "nothing new" in sayso("import", backup).stdout and "* Anna" in sayso("profile").stdout


def test_a_restore_keeps_a_second_sense_and_a_draft(people, add, make_coach, tmp_path, serve):
    add(ana := people[0])
    ana.ownership.export("backup", backup := tmp_path / "b.zip")
    (there := make_coach(home=tmp_path / "other")).ownership.import_file(backup, "b")
    add(there, LIST + "hit the hay,To fall over.\n")
    play(session := begin(there, short=True), until="write-1")
    draft = {"text": "Half a sent", "attempt": 1}
    serve(there).put(f"/api/sessions/{session.id}/steps/write-1/draft", json=draft)
    there.ownership.export("backup", backup)
    ana.ownership.import_file(backup, "b")
    assert meanings(ana) == ["To go to bed.", "To fall over."]
    assert begin(ana).draft("write-1", None).text == "Half a sent"
