"""The pins have wheels wherever set-up goes on, and anywhere else it says why it cannot."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from coach.core import machine
from coach.store.database import Database
from scoring.errors import SaysoError
from scripts.environment import ROOT, Machine

SERVED = {
    "x86_64-pc-windows-msvc": ("win", "amd64", ()),
    "x86_64-apple-darwin 13": ("macosx", "x86_64", (13, 0)),
    "x86_64-apple-darwin 14": ("macosx", "x86_64", (14, 0)),
    "aarch64-apple-darwin 13": ("macosx", "arm64", (13, 0)),
    "aarch64-apple-darwin 14": ("macosx", "arm64", (14, 0)),
    "x86_64-manylinux_2_28": ("linux", "x86_64", (2, 28)),
    "aarch64-manylinux_2_28": ("linux", "aarch64", (2, 28)),
}


@pytest.mark.slow
@pytest.mark.parametrize("target", SERVED)
def test_the_pins_resolve_to_wheels(target, tmp_path):
    machines = [Machine(*SERVED[target], (3, minor)) for minor in range(11, 16)]
    oldest, *_, newest = [one for one in machines if not one.problem()]
    (tmp_path / "pins.txt").write_text(oldest.pins())
    platform, _, release = target.partition(" ")
    for one in (oldest, newest):
        command = [sys.executable, "-m", "uv", "pip", "compile", "-q", ROOT / "pyproject.toml"]
        command += ["-c", tmp_path / "pins.txt", "--python-platform", platform]
        command += ["--python-version", f"3.{one.python[1]}", "--only-binary", ":all:"]
        command += ["--no-binary", "srt", "--no-binary", "docopt"]  # both are pure Python
        env = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": f"{release or 13}.0"}
        done = subprocess.run(command, capture_output=True, text=True, env=env)
        assert done.returncode == 0 and "onnxruntime==" in done.stdout, done.stderr


@pytest.mark.parametrize(
    ("facts", "fix"),
    [
        (("linux", "x86_64", (2, 36), (3, 15)), "3.11 to 3.14"),
        (("linux", "x86_64", (2, 36), (3, 9)), "3.11 to 3.14"),
        (("macosx", "x86_64", (14, 1), (3, 14)), "3.11 to 3.13"),
        (("macosx", "arm64", (12, 6), (3, 12)), "macOS 13"),
        (("win", "arm64", (), (3, 12)), "x64"),
        (("win32", "", (), (3, 12)), "x64"),
        (("linux", "x86_64", (), (3, 12)), "glibc"),
    ],
)
def test_a_machine_that_nothing_serves_is_told_so(facts, fix):
    assert fix in Machine(*facts).problem() and Machine.this().problem() is None


def test_a_missing_runtime_and_an_old_sqlite_get_their_fix(monkeypatch, tmp_path):
    monkeypatch.setattr(machine, "sys", SimpleNamespace(platform="win32"))
    with pytest.raises(SaysoError, match=r"Visual C\+\+"):
        machine.require_runtime()
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 31, 1))
    with pytest.raises(SaysoError, match=r"SQLite 3\.35"):
        Database(tmp_path / "a.db").check()
