"""Sayso's own virtual environment, for start.py and test.py. Standard library only."""

from __future__ import annotations  # an old Python has to get as far as being told so

import hashlib
import os
import platform
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
_FOLDER = ROOT / ".venv"


# Where the usual pin has no wheel, the newest release that has one.
_INTEL_MAC = {"onnxruntime": "1.23.2"}
_MACOS_13 = _INTEL_MAC | {"av": "15.1.0"}


class Machine(NamedTuple):
    system: str  # linux, macosx or win
    processor: str  # that this Python was built for
    release: tuple[int, ...]  # of macOS, or of Linux's glibc
    python: tuple[int, ...]

    @classmethod
    def this(cls) -> Machine:
        system, _, built_for = sysconfig.get_platform().partition("-")
        processor = platform.machine() if system == "macosx" else built_for
        stated = platform.mac_ver()[0] if system == "macosx" else platform.libc_ver()[1]
        release = tuple(int(part) for part in stated.split(".")[:2] if part.isdigit())
        return cls(system, processor, release, tuple(sys.version_info[:2]))

    def older_pins(self) -> dict[str, str]:
        if self.system == "macosx" and self.release < (14,):
            return _MACOS_13
        return _INTEL_MAC if (self.system, self.processor) == ("macosx", "x86_64") else {}

    def problem(self) -> str | None:
        """Why no set of Sayso's libraries can be installed here, and what to do."""
        newest = (3, 13) if self.older_pins() else (3, 14)
        if not (3, 11) <= self.python <= newest:
            return (
                f"On this computer Sayso needs Python 3.11 to 3.{newest[1]}, and this is "
                f"{'.'.join(map(str, self.python))}. Get one from https://www.python.org."
            )
        if self.system.startswith("win") and self.processor != "amd64":
            return "Sayso needs the 64-bit (x64) Python, also on an ARM computer. Get it from https://www.python.org."
        if self.system == "macosx" and self.release < (13,):
            return "Sayso needs macOS 13 or newer, as its speech libraries do. Update macOS."
        is_served = self.processor in ("x86_64", "aarch64") and self.release >= (2, 28)
        if not (is_served if self.system == "linux" else self.system in ("win", "macosx")):
            return "Sayso needs Windows, macOS, or a 64-bit Linux with glibc 2.28 or newer (not Alpine)."
        return None

    def pins(self) -> str:
        lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
        older = self.older_pins()
        kept = [line for line in lines if line.partition("==")[0] not in older]
        return "\n".join([*kept, *(f"{name}=={pin}" for name, pin in older.items()), ""])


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
    machine = Machine.this()
    if problem := machine.problem():
        sys.exit(problem)
    pins = (ROOT / "pyproject.toml").read_bytes() + machine.pins().encode()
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
    (_FOLDER / "pins.txt").write_text(machine.pins(), encoding="utf-8")
    install = ("-m", "pip", "install", "--quiet", "-c", ".venv/pins.txt", "-e", f".{extras}")
    if run(program("python"), *install, cwd=ROOT):
        sys.exit(
            "The installation failed, for the reason above. If that is the connection, run this again."
        )
    stamp.touch()
