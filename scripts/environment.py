"""Sayso's own virtual environment, for start.py and test.py. Standard library only."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_FOLDER = ROOT / ".venv"


def program(name: str) -> str:
    return str(_FOLDER / ("Scripts" if os.name == "nt" else "bin") / name)


def run(*command: str, cwd: Path | None = None) -> int:
    with subprocess.Popen(command, cwd=cwd) as child:
        while True:
            try:
                return child.wait()
            except KeyboardInterrupt:  # the child got it too, and says its own goodbye
                continue


def prepare(extras: str = "") -> None:
    """Install the pinned versions, unless that is already done."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before anything is installed)
        sys.exit("Sayso needs Python 3.11 or newer. Get it from https://www.python.org.")
    pins = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = (
        _FOLDER / f"ready-{hashlib.sha256(pins + extras.encode() + bytes(ROOT)).hexdigest()[:16]}"
    )
    if stamp.exists():
        return
    print("Installing Sayso into .venv. The first time, this takes a few minutes.", flush=True)
    try:
        venv.create(_FOLDER, with_pip=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit("Python cannot make an environment. On Debian or Ubuntu, install python3-venv.")
    install = ("-m", "pip", "install", "--quiet", "-c", "constraints.txt", "-e", f".{extras}")
    if run(program("python"), *install, cwd=ROOT):
        sys.exit("The installation failed. Check your internet connection, and run this again.")
    stamp.touch()
