"""The parts of scripts/benchmark.py. Each compares two things timed in the same run."""

import resource
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from coach.audio.take import Take
from coach.core.settings import Settings
from scripts.measures import Figures
from speech.audio import Samples


def seconds(work: Callable[[], object], times: int = 1) -> float:
    """The median of that many runs."""
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        taken.append(time.perf_counter() - start)
    return median(taken)


def feed_in_real_time(take: Take, blocks: Iterable[Samples]) -> float:
    """Gives the time at which the recording began."""
    began = time.perf_counter()
    for number, block in enumerate(blocks, 1):
        time.sleep(max(0, began + number / 10 - time.perf_counter()))
        take.feed(block)
        if take.is_over:
            break
    return began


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
