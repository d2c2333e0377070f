"""Give freed memory back to the system."""

import ctypes
import sys
from contextlib import suppress


def trim() -> None:
    """glibc keeps the gaps between live blocks, and over a passage they add up to many megabytes."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # musl has no such call
            ctypes.CDLL(None).malloc_trim(0)
