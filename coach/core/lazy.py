"""A lazy attribute that is built once, even when several threads ask at the same time."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class built_once(Generic[T]):  # noqa: N801 (used as a decorator, like functools.cached_property)
    """cached_property has had no lock since Python 3.12, and would load a model twice."""

    def __init__(self, build: Callable[[Any], T]) -> None:
        self._build = build
        self._lock = threading.Lock()

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        name = self._build.__name__
        with self._lock:
            if name not in vars(instance):
                vars(instance)[name] = self._build(instance)
        value: T = vars(instance)[name]
        return value
