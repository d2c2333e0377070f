"""Work done ahead of need, such as warming a model while the learner reads."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

from coach.errors import EXPECTED

T = TypeVar("T")


def produced_ahead(produce: Callable[[Callable[[T], None]], object]) -> Iterator[T]:
    """Runs `produce` on a thread and yields what it emits. It runs to its end even if unread."""
    items: queue.Queue[tuple[T] | Exception | None] = queue.Queue()

    def run() -> None:
        try:
            produce(lambda item: items.put((item,)))
        except Exception as error:  # raised again in the reader's thread
            items.put(error)
        items.put(None)

    threading.Thread(target=run, daemon=True).start()
    while True:
        try:
            item = items.get(timeout=0.2)  # an endless wait can miss Ctrl-C, and on Windows does
        except queue.Empty:
            continue
        if item is None:
            return
        if isinstance(item, Exception):
            raise item
        yield item[0]


def read_ahead(source: Iterable[T]) -> Iterator[T]:
    return produced_ahead(lambda emit: deque(map(emit, source), maxlen=0))


class Background:
    """Runs jobs in order on one thread. A job that fails is simply done again when needed."""

    def __init__(self) -> None:
        self._jobs: deque[Callable[[], object]] = deque(maxlen=32)
        self._lock = threading.Lock()
        self._is_working = False

    def add(self, job: Callable[[], object]) -> None:
        with self._lock:
            self._jobs.append(job)
            if not self._is_working:
                self._is_working = True
                threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        while job := self._next():
            with suppress(*EXPECTED, OSError):
                job()

    def _next(self) -> Callable[[], object] | None:
        with self._lock:
            if self._jobs:
                return self._jobs.popleft()
            self._is_working = False
            return None
