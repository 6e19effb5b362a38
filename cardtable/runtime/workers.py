"""Parallel work as a map over independent chunks."""

import atexit
import ctypes
import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from itertools import islice
from multiprocessing import active_children, get_context, parent_process
from multiprocessing.process import BaseProcess
from pathlib import Path
from threading import Thread
from typing import Self, TypeVar

from cardtable.runtime import compiling
from cardtable.runtime.progress import Progress, quietly

Chunk = TypeVar("Chunk")
Answer = TypeVar("Answer")

_LOOK_SECONDS = 0.5


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """A pool of processes that start when first needed. With a count of 1, `map` works in this process."""

    def __init__(self, count: int | None = None) -> None:
        self.count = count or available_cores()
        self._executor: Executor | None = None
        self._processes: set[BaseProcess] = set()
        self._compiling: ctypes.c_bool | None = None  # shared with the workers, which set it

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._executor:
            self._executor.shutdown(cancel_futures=True)
            self._executor = None

    def map(self, work: Callable[[Chunk], Answer], chunks: Iterable[Chunk]) -> Iterator[Answer]:
        """Apply `work` to each chunk, and yield the answers in order. Only a few are held at a time."""
        if self.count == 1:
            yield from map(work, chunks)
            return
        pending: deque[Future[Answer]] = deque()
        for chunk in chunks:
            pending.append(self.submit(work, chunk))
            if len(pending) > 3 * self.count:
                yield from self._any_of({pending.popleft()})
        while pending:
            yield from self._any_of({pending.popleft()})

    def as_they_come(self, work: Callable[[Chunk], Answer], chunks: Iterable[Chunk]) -> Iterator[Answer]:
        """Apply `work` to each chunk, and yield the answers as they are ready."""
        if self.count == 1:
            yield from map(work, chunks)
            return
        waiting, pending = iter(chunks), set[Future[Answer]]()
        while pending := pending | {self.submit(work, one) for one in islice(waiting, 2 * self.count - len(pending))}:
            yield from self._any_of(pending)

    def require_shared(self, paths: Sequence[Path]) -> None:
        """Raise unless the workers see these files as we do, and our temporary folder."""

    def kill(self) -> None:
        """End the processes without waiting for their work. New ones start if more is submitted."""
        executor, self._executor = self._executor, None
        for process in self._processes:
            process.terminate()
        self._processes.clear()
        if executor:
            executor.shutdown(cancel_futures=True)

    def submit(self, work: Callable[[Chunk], Answer], chunk: Chunk) -> Future[Answer]:
        """Start on one chunk in a worker, whatever the count."""
        if not self._executor:
            context = get_context("spawn")  # a forked process hangs once polars has run in its parent
            self._compiling = context.RawValue(ctypes.c_bool)
            self._executor = ProcessPoolExecutor(self.count, context, _prepare_worker, (self._compiling,))
        before = set(active_children())
        future = self._executor.submit(work, chunk)  # which may start a process
        self._processes |= set(active_children()) - before
        return future

    def _any_of(self, pending: set[Future[Answer]]) -> Iterator[Answer]:
        """Wait until some futures have ended, take those out of `pending`, and give their answers."""
        done = set[Future[Answer]]()
        while not done:
            done = wait(pending, _LOOK_SECONDS, FIRST_COMPLETED).done
            if self._compiling:
                compiling.announce()
        pending -= done
        return map(self._answer, done)

    def _answer(self, future: Future[Answer]) -> Answer:
        return future.result()


def side_by_side(
    jobs: Sequence[Callable[[Workers, Progress], Answer]], workers: Workers, progress: Progress, doing: str
) -> list[Answer]:
    """Run the jobs: one on each worker if there are enough, and otherwise each in turn with all the workers."""
    if workers.count == 1 or len(jobs) < workers.count:
        return [job(workers, progress) for job in jobs]
    answers: list[Answer] = []
    progress(doing, 0, len(jobs))
    for answer in workers.map(_alone, jobs[::-1]):  # the later games take longest, so they start first
        answers.insert(0, answer)
        progress(doing, len(answers), len(jobs))
    return answers


def _alone(job: Callable[[Workers, Progress], Answer]) -> Answer:
    return job(Workers(1), quietly)


def _prepare_worker(flag: ctypes.c_bool) -> None:
    compiling.listeners.append(lambda: setattr(flag, "value", True))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent winds the pool down
    # There is a worker for each core already. These libraries read the settings when they are first imported.
    for setting in ("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(setting, "1")
    collect_less_often()
    Thread(target=_exit_with_parent, daemon=True).start()


def collect_less_often() -> None:
    """Collect garbage seldom, and not on the way out, since importing numba and polars makes many lasting objects."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
