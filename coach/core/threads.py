"""Work on other threads: a slow source that is read as it is written, and many items at once."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Ahead(Iterator[T]):
    """Runs `produce` on a thread and gives what it emits. It runs to its end even if unread."""

    def __init__(self, produce: Callable[[Callable[[T], None]], object]) -> None:
        self._items: queue.Queue[tuple[T] | Exception] = queue.Queue()
        self.is_spent = False
        threading.Thread(target=self._run, args=(produce,), daemon=True).start()

    def _run(self, produce: Callable[[Callable[[T], None]], object]) -> None:
        try:
            produce(lambda item: self._items.put((item,)))
        except Exception as error:  # raised again in the reader's thread
            self._items.put(error)
        else:
            self._items.put(StopIteration())

    @property
    def is_ready(self) -> bool:
        """Whether `next` would return, or raise, at once."""
        return self.is_spent or not self._items.empty()

    def __next__(self) -> T:
        while not self.is_spent:
            try:
                item = self._items.get(timeout=0.2)  # an endless wait can miss Ctrl-C
            except queue.Empty:
                continue
            if isinstance(item, Exception):
                self.is_spent = True
                raise item
            return item[0]
        raise StopIteration


def read_ahead(source: Iterable[T]) -> Ahead[T]:
    return Ahead(lambda emit: deque(map(emit, source), maxlen=0))


def in_lanes(work: Callable[[T], R], items: Iterable[T], lanes: int) -> Iterator[R]:
    """`map`, with that many items at a time. The results keep their order, and few wait to be read."""
    pool, waiting = ThreadPoolExecutor(lanes), deque[Future[R]]()
    try:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 4 * lanes:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
