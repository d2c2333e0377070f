"""The home's privacy: who may open it, its key, and that no work in progress is left lying."""

import os
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from speech.files import make_private_folder, write_whole

_OPEN_TO_OTHERS = stat.S_IRWXG | stat.S_IRWXO
_SIGNS_OF_A_HOME = {"sayso.db", "settings.toml", "voice-cache", "idioms", "questions", "key"}
_WORK = ".sayso-work-"


def make_private(home: Path) -> None:
    """A folder that every account shares, or one that holds only other things, is left as it is."""
    with suppress(OSError):  # there is no home yet, or it is another account's
        mode = home.stat().st_mode
        if os.name == "nt" or not mode & _OPEN_TO_OTHERS or mode & stat.S_ISVTX:
            return
        if not (names := {one.name for one in home.iterdir()}) or names & _SIGNS_OF_A_HOME:
            for path in (*home.glob("sayso.db*"), home):
                path.chmod(path.stat().st_mode & ~_OPEN_TO_OTHERS)


def key_of_home(home: Path) -> str:
    """What the server asks of every request. It is made on first use."""
    make_private_folder(home)
    with FileLock(home / ".key.lock"):
        with suppress(FileNotFoundError):
            if key := (home / "key").read_text(encoding="utf-8").strip():
                return key
        write_whole(home / "key", (key := secrets.token_hex(32)).encode())
        return key


def sweep(folder: Path) -> None:
    """Removes the work folders of any Sayso that was killed."""
    for work in folder.glob(f"{_WORK}*"):
        with suppress(Timeout, OSError):
            with FileLock(work / "lock", timeout=0):
                pass
            shutil.rmtree(work)


def sweep_home(home: Path) -> None:
    sweep(home)
    # Homes from before format 5 may hold work folders with no lock.
    for database in home.glob("tmp????????/sayso.db*"):
        shutil.rmtree(database.parent, ignore_errors=True)


@contextmanager
def work_folder(within: Path | None = None) -> Iterator[Path]:
    """Only this account can open it. If Sayso is killed, the next `sweep` of `within` removes it."""
    make_private_folder(within := within or Path(tempfile.gettempdir()))
    sweep(within)
    with (
        tempfile.TemporaryDirectory(prefix=_WORK, dir=within) as name,
        FileLock(Path(name, "lock"), thread_local=False),
    ):
        (inside := Path(name, "work")).mkdir()
        yield inside
