"""The parts of scripts/benchmark.py. Each compares two things timed in the same run."""

import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from coach.core.settings import Settings
from scripts.measures import Figures


def seconds(work: Callable[[], object], times: int = 1) -> float:
    """The median of that many runs."""
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        taken.append(time.perf_counter() - start)
    return median(taken)


def peak_memory() -> float:
    """Of this process so far, in GB."""
    return (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        * (1 if sys.platform == "darwin" else 1024)
        / 1e9
    )


def in_a_fresh_process(
    work: Callable[[Settings, Path], Figures], settings: Settings, data: Path
) -> Figures:
    """So that its peak memory is its own; a spawned process would start at its parent's."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as fresh:
        return fresh.submit(work, settings, data).result()
