"""A desktop shortcut that opens the web app.

The macOS and Windows forms are written from those systems' documentation, and are untested.
"""

import os
import re
import shlex
import sys
from pathlib import Path

import platformdirs

from coach.core.settings import Settings
from speech.files import write_whole

_ICON = Path(__file__).parent.parent / "web" / "static" / "icon.svg"


def _desktop_entry(command: list[str]) -> str:
    # The specification's two rounds of escaping: the argument's quoting, then the value's.
    quoted = (
        re.sub(r'(["`$\\])', r"\\\1", part).replace("\\", "\\\\").replace("%", "%%")
        for part in command
    )
    line = " ".join(f'"{part}"' for part in quoted)
    return f"[Desktop Entry]\nType=Application\nName=Sayso\nExec={line}\nIcon={_ICON}\nCategories=Education;\n"


def make_shortcut(settings: Settings) -> Path:
    variables = {"SAYSO_HOME": str(settings.home), "SAYSO_MODELS": str(settings.models)}
    if host := os.environ.get("OLLAMA_HOST"):
        variables["OLLAMA_HOST"] = host
    # -P keeps the desktop's own folders from being imported as Sayso's packages.
    program = [sys.executable, "-P", "-m", "coach"]
    command = ["env", *(f"{name}={value}" for name, value in variables.items()), *program]
    if sys.platform == "win32":
        lines = [f'set "{name}={value}"' for name, value in variables.items()]
        lines = [
            "@echo off",
            "chcp 65001 >nul",
            *lines,
            f'start "Sayso" /min "{program[0]}" {" ".join(program[1:])}',
        ]
        name, text = "Sayso.cmd", "\r\n".join(lines).replace("%", "%%")
    elif sys.platform == "darwin":
        name, text = "Sayso.command", f"#!/bin/sh\nexec {shlex.join(command)}\n"
    else:
        name, text = "Sayso.desktop", _desktop_entry(command)
        write_whole(platformdirs.user_data_path() / "applications" / name, text.encode())
    path = platformdirs.user_desktop_path() / name
    write_whole(path, text.encode())
    path.chmod(0o755)
    return path
