"""The processes in which the server's bots think. A kernel holds the GIL, so a thread would stall every table."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import TypeVar

from cardtable.runtime.workers import Workers

Answer = TypeVar("Answer")

_NICENESS = 5


class BotPool:
    """`Workers` for the server's event loop, at a lower priority than the tables."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._workers = Workers(count)

    async def run(self, work: Callable[[], Answer]) -> Answer:
        """Do the work in a process. If that dies, it is tried once more in a new one."""
        workers = self._workers
        try:
            return await asyncio.wrap_future(workers.submit(_at_low_priority, work))
        except BrokenExecutor:
            self._workers = Workers(self._count) if self._workers is workers else self._workers
            return await asyncio.wrap_future(self._workers.submit(_at_low_priority, work))

    def close(self) -> None:
        self._workers.kill()  # or a long search would hold up the exit


def _at_low_priority(work: Callable[[], Answer]) -> Answer:
    if hasattr(os, "nice"):
        os.nice(max(_NICENESS - os.nice(0), 0))
    return work()
