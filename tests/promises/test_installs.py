"""What a user installs works by itself, from another folder."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.helpers import ROOT, SENTENCES, need, sayso

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def without_the_checkout(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The working tree as a repository of its own, with no ../shared beside it."""
    need("git")
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    folder = tmp_path_factory.mktemp("clone") / "sayso"
    for name in run(
        "git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT
    ).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", "-q", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run(
        "git",
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.invalid",
        "commit",
        "-qm",
        "Copy",
        cwd=folder,
    )
    return folder


def assert_runs_a_lesson(program, takes, folder):
    folder.mkdir(exist_ok=True)
    env = {**os.environ, "SAYSO_HOME": str(folder / "home"), "SAYSO_THREADS": "1"}
    options = {"program": program, "cwd": folder, "env": env}
    assert "for “soup”" in sayso("lesson", "--audio-from", takes, stdin=SENTENCES, **options).stdout
    assert json.loads(sayso("progress", "--json", **options).stdout)["streak"] == 1


def assert_installs(python, wanted, takes, folder):
    run(python, "-m", "venv", folder / "env")
    run(folder / "env/bin/pip", "install", "--no-compile", *wanted)
    assert_runs_a_lesson([folder / "env/bin/sayso"], takes, folder)
    [site] = folder.glob("env/lib/python3.??/site-packages")
    assert (site / "coach/web/static/js/steps/repeat.js").exists() and not (site / "torch").exists()
    shutil.rmtree(folder / "env")


def side_by_side(*jobs):
    """An install keeps only one core busy."""
    with ThreadPoolExecutor() as pool:
        for running in [pool.submit(*job) for job in jobs]:
            running.result()


def test_the_wheel_runs_a_lesson_on_this_python_and_the_newest(clone, lesson_takes, tmp_path):
    if not (newest := os.environ.get("TEST_NEWEST_PYTHON")):
        pytest.skip("needs TEST_NEWEST_PYTHON, the newest Python that the dependencies support")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, clone)
    [wheel] = tmp_path.glob("*.whl")
    pinned = ["-c", clone / "constraints.txt", wheel]
    side_by_side(
        (assert_installs, sys.executable, pinned, lesson_takes, tmp_path / "this"),
        (assert_installs, newest, [wheel], lesson_takes, tmp_path / "newest"),  # today's versions
    )


def test_an_install_from_git_and_the_start_script_run_a_lesson(clone, lesson_takes, tmp_path):
    from_git = ["-c", clone / "constraints.txt", f"git+file://{clone}"]
    start = [sys._base_executable, clone / "scripts/start.py"]
    side_by_side(
        (assert_installs, sys.executable, from_git, lesson_takes, tmp_path / "git"),
        (assert_runs_a_lesson, start, lesson_takes, tmp_path / "start"),
    )
    shutil.rmtree(clone / ".venv")
