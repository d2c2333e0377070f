"""Hand the key to the learner's browser, and to nobody else.

Every account can read a command line, so the browser is given a private file that holds the key.
"""

import subprocess
from contextlib import suppress
from html import escape
from pathlib import Path

from speech.files import write_whole

_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Sayso</title>
<meta http-equiv="refresh" content="0; url={0}"><a href="{0}">Open Sayso</a></html>
"""


def _folder_of_a_snap_browser() -> Path | None:
    """Ubuntu's browsers cannot read hidden folders, such as the home. Each has a private one."""
    if (snaps := Path.home() / "snap").is_dir():
        with suppress(OSError, subprocess.SubprocessError):
            command = ["xdg-settings", "get", "default-web-browser"]
            name, is_a_snap, _ = subprocess.check_output(command, text=True, timeout=5).partition(
                "_"
            )
            if is_a_snap and (folder := snaps / name / "common").is_dir():
                return folder
    return None


def signed_in_page(home: Path, url: str, key: str) -> str:
    """The address of a file that leads to `url`, signed in."""
    path = (_folder_of_a_snap_browser() or home) / "open-sayso.html"
    write_whole(path, _PAGE.format(escape(f"{url}#key={key}")).encode())
    return path.as_uri()
