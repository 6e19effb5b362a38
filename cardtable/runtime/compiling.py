"""Telling the progress display that a kernel is being compiled. It imports nothing heavy."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

listeners: list[Callable[[], None]] = []


def announce() -> None:
    for listener in listeners:
        listener()


@contextmanager
def listening(listener: Callable[[], None]) -> Iterator[None]:
    listeners.append(listener)
    try:
        yield
    finally:
        listeners.remove(listener)
