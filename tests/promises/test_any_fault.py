import gc
import json
import sqlite3
import subprocess
import sys
import tracemalloc
from contextlib import closing

import pytest

from coach.core.errors import StorageError
from coach.store import database, sessions, turns
from coach.store.database import MIGRATIONS, Database
from tests.fakes import SOUND
from tests.helpers import ROOT, assert_holds, begin, play


def query(path, sql):
    with closing(sqlite3.connect(path)) as db:
        return [row[0] for row in db.execute(sql)]


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["kill", "full"])
def test_no_confirmed_attempt_is_lost(home, coach, fault):
    command = [sys.executable, "-m", "tests.promises.victim", fault, home]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=200)
    confirmed = set(map(int, done.stdout.partition("start")[2].split()))
    assert "Free some disk space" in done.stderr if fault == "full" else done.returncode == 0, (
        done.stderr
    )
    assert len(confirmed) > 15 and confirmed <= set(
        query(home / "sayso.db", "SELECT id FROM turns")
    )
    assert query(home / "sayso.db", "PRAGMA integrity_check") == ["ok"]
    assert play(begin(coach)).score


def test_an_interrupted_migration_changes_nothing_and_was_backed_up(
    coach, home, tmp_path, monkeypatch
):
    play(begin(coach))
    before = (home / "sayso.db").read_bytes()
    (step := tmp_path / "next.sql").write_text(
        "DELETE FROM turns;\nCREATE TABLE half (a);\nBROKEN;\n"
    )
    monkeypatch.setattr(database, "MIGRATIONS", [*MIGRATIONS, step])
    with pytest.raises(StorageError):
        Database(home / "sayso.db").check()
    assert (home / "sayso.db").read_bytes() == before
    step.write_text("DELETE FROM turns;\n")
    Database(home / "sayso.db").check()
    assert query(home / f"sayso.db.before-{len(MIGRATIONS) + 1}", "SELECT count(*) FROM turns") == [
        15
    ]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"Dear diary" * 500, "damaged"),
        (lambda data: data[:40_000] + b"\xff" * 30_000 + data[70_000:], "damaged"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:60] + (99).to_bytes(4, "big") + data[64:], "newer Sayso"),
    ],
)
def test_a_corrupt_or_newer_database_is_refused_and_untouched(coach, home, damage, message):
    play(begin(coach))
    (path := home / "sayso.db").write_bytes(damaged := damage(path.read_bytes()))
    with pytest.raises(StorageError, match=message):
        Database(path).check()
    assert path.read_bytes() == damaged


@pytest.mark.parametrize(
    "dump", sorted((ROOT / "tests/formats").glob("*.sql")), ids=lambda path: path.stem
)
def test_each_released_format_opens_whole(dump, home, coach):
    home.mkdir()
    with closing(sqlite3.connect(home / "sayso.db")) as db:
        db.executescript(dump.read_text())
        [count] = db.execute("SELECT count(*) FROM turns").fetchone()
    report = coach.reports.progress(coach.people.learner()).model_dump(mode="json")
    expected = json.loads(dump.with_suffix(".json").read_text())
    assert_holds(report, expected)
    with coach.database.read() as db:
        assert len(list(turns.of_profile(db, 1))) == count
        records = sessions.recent(db, 1, None, -1)
    assert all(
        (coach.engine.session(one.id).step().kind == "summary") == bool(one.finished_day)
        for one in records
    )
    assert all(one.status != "different" for one in coach.rescore(None, 1))


def test_the_current_format_has_its_fixture():
    assert (ROOT / f"tests/formats/{len(MIGRATIONS)}.sql").exists(), "see docs/development.md"


@pytest.mark.slow
def test_500_turns_hold_no_more_memory_than_100(coach, serve):
    client, held = serve(coach), []
    tracemalloc.start()
    try:
        for lesson in range(50):
            session = begin(coach, "read", text=f"Line {lesson} is here. " * 10)
            for line in range(1, 11):
                turn = client.post(
                    f"/api/sessions/{session.id}/steps/line-{line}/recording",
                    content=SOUND.to_wav(),
                ).json()["turn"]
                client.post(f"/api/turns/{turn['id']}/feedback")
            if lesson in (9, 49):
                gc.collect()
                held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert held[1] - held[0] < 400 * 2000  # a leaked turn or recording is several times 2 kB
