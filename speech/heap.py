"""Keep glibc from holding on to freed memory."""

import ctypes
import sys
from contextlib import suppress

_MOST_ARENAS = -8  # mallopt's name for that setting


def _call(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):  # musl has no such calls
            getattr(ctypes.CDLL(None), function)(*arguments)


def share() -> None:
    """Otherwise each thread gets a heap of its own, and each of those keeps its own peak."""
    _call("mallopt", _MOST_ARENAS, 1)


def trim() -> None:
    """It keeps the gaps between live blocks: after a model has loaded, as much again as the model."""
    _call("malloc_trim", 0)
