"""The processes in which the server's bots think. A kernel holds the GIL, so a thread would stall every table."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, TypeVar

from cardtable.runtime.workers import prepare_worker

Answer = TypeVar("Answer")


class BotPool:
    def __init__(self, count: int) -> None:
        self._count = count
        self._pool: ProcessPoolExecutor | None = None

    async def run(self, work: Callable[..., Answer], *arguments: Any) -> Answer:
        """Work whose process dies is tried once more."""
        try:
            return await self._attempt(work, *arguments)
        except BrokenExecutor:
            return await self._attempt(work, *arguments)

    async def _attempt(self, work: Callable[..., Answer], *arguments: Any) -> Answer:
        pool = self._pool = self._pool or ProcessPoolExecutor(self._count, get_context("spawn"), _prepare)
        try:
            return await asyncio.wrap_future(pool.submit(work, *arguments))
        except BrokenExecutor:
            self._pool = None if self._pool is pool else self._pool
            raise

    def close(self) -> None:
        if self._pool:
            for process in list(self._pool._processes.values()):  # or a long search would hold up the exit
                process.terminate()
            self._pool.shutdown(cancel_futures=True)


def _prepare() -> None:
    prepare_worker()
    if hasattr(os, "nice"):
        os.nice(5)  # the tables come first
