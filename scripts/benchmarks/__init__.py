"""The parts of scripts/benchmark.py. Each compares two things timed in the same run."""

import time
from collections.abc import Callable
from statistics import median


def seconds(work: Callable[[], object], times: int = 1) -> float:
    """The median of that many runs."""
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        taken.append(time.perf_counter() - start)
    return median(taken)
