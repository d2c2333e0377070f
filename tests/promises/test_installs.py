"""What a user installs works by itself, from another folder."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from scripts.environment import Machine
from tests.helpers import ROOT, SENTENCES, json_lines, need, sayso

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
    options = {"program": program, "cwd": folder}
    assert "for “soup”" in sayso("lesson", "--audio-from", takes, stdin=SENTENCES, **options).stdout
    assert json.loads(sayso("progress", "--json", **options).stdout)["streak"] == 1


def assert_the_api_gives_what_the_commands_print(programs, takes, folder):
    take, text, sentence = str(takes / "01.wav"), "Making this soup is a piece of cake.", "She go."
    calls = f"coach.score({take!r}, {text!r}), coach.check({sentence!r})"
    code = f"import coach\nfor result in {calls}: print(result.model_dump_json())"
    printed = [
        run(programs / "sayso", *command, "--json", cwd=folder)
        for command in (["score", take, "--text", text], ["check", sentence])
    ]
    assert json_lines(run(programs / "python", "-c", code, cwd=folder)) == json_lines(
        "".join(printed)
    )


@pytest.mark.parametrize(("source", "python"), [("git", "this"), ("wheel", "newest")])
def test_an_install_runs_a_lesson(clone, lesson_takes, tmp_path, source, python):
    interpreter = sys.executable if python == "this" else os.environ.get("TEST_NEWEST_PYTHON")
    if not interpreter:
        pytest.skip("needs TEST_NEWEST_PYTHON, the newest Python that the dependencies support")
    wanted = f"git+file://{clone}"
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, clone)
        [wanted] = tmp_path.glob("*.whl")
    run(interpreter, "-m", "venv", tmp_path / "env")
    # The start script's test has the usual pins, so these are the oldest and the newest.
    (tmp_path / "old.txt").write_text(Machine("macosx", "arm64", (13,), (3, 11)).pins())
    pins = [
        "-c",
        tmp_path / "old.txt" if python == "this" else clone / ".ci/newest-constraints.txt",
    ]
    run(tmp_path / "env/bin/pip", "install", "--no-compile", *pins, wanted)
    assert_runs_a_lesson([tmp_path / "env/bin/sayso"], lesson_takes, tmp_path)
    assert_the_api_gives_what_the_commands_print(tmp_path / "env/bin", lesson_takes, tmp_path)
    [site] = tmp_path.glob("env/lib/python3.??/site-packages")
    assert (site / "coach/web/static/js/steps/repeat.js").exists() and not (site / "torch").exists()
    assert (site / "coach/py.typed").exists()
    shutil.rmtree(tmp_path / "env")


def test_the_start_script_works_in_a_fresh_clone(clone, lesson_takes, tmp_path):
    assert_runs_a_lesson([sys._base_executable, clone / "scripts/start.py"], lesson_takes, tmp_path)
    shutil.rmtree(clone / ".venv")
