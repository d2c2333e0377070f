"""Reading a slow source while it is still being written."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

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
