"""Single key presses. The Windows half is written from Python's documentation, and is untested."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

ENTER = "\n"
_WAKE_SECONDS = 0.2

if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def single_keys() -> Iterator[None]:
        yield

    @contextmanager
    def _watching_for_ctrl_c() -> Iterator[None]:
        yield

    def _read(seconds: float) -> str:
        deadline = time.monotonic() + seconds
        while not msvcrt.kbhit():
            if time.monotonic() >= deadline:
                return ""
            time.sleep(0.02)
        return msvcrt.getwch()

else:
    import select
    import termios
    import tty

    @contextmanager
    def single_keys() -> Iterator[None]:
        """Puts the terminal back as it was, whatever happens inside."""
        if not sys.stdin.isatty():
            yield
            return
        before = termios.tcgetattr(sys.stdin)
        try:
            tty.setcbreak(sys.stdin)
            yield
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSADRAIN, before)

    @contextmanager
    def _watching_for_ctrl_c() -> Iterator[None]:
        """Python acts on a signal only when a wait is broken, so a timer keeps breaking it.

        Otherwise a Ctrl-C that lands just before the wait, or on another thread, is lost.
        """
        before = signal.signal(signal.SIGALRM, lambda *_: None)
        try:
            signal.setitimer(signal.ITIMER_REAL, _WAKE_SECONDS, _WAKE_SECONDS)
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)

    def _read(seconds: float) -> str:
        if not select.select([sys.stdin], [], [], seconds)[0]:
            return ""
        return os.read(sys.stdin.fileno(), 1).decode(errors="ignore").replace("\x04", "q") or "q"


def pressed(seconds: float = 0) -> str:
    """The key pressed within that time, or "". Space counts as Enter. Use within `single_keys`."""
    if not sys.stdin.isatty():
        return ""
    key = _read(seconds).lower()
    return ENTER if key in ("\r", " ") else key


@_watching_for_ctrl_c()
def read_line(prompt: str, draft: str = "") -> str:
    """A line of input, with `draft` ready to edit where the system can do that."""
    if not sys.stdin.isatty():
        if not (line := sys.stdin.readline()):
            raise EOFError
        return line.strip()
    with suppress(ImportError):
        import readline

        readline.set_startup_hook(lambda: readline.insert_text(draft))
    return input(prompt).strip()
