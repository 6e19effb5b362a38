"""Workers on other machines, through Dask distributed."""

import os
import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from cardtable.runtime.errors import UsageError
from cardtable.runtime.scratch import scratch_folder
from cardtable.runtime.workers import Answer, Chunk, Workers

_CONNECT_SECONDS, _FIRST_WORKER_SECONDS = 10, 60


class Cluster(Workers):
    """The workers of a Dask scheduler. The scheduler gives a dead worker's chunks to the others."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise UsageError('--cluster needs Dask: pip install "kibitz[cluster]"') from None
        self._address, self._killed, self._cut_off = address, distributed.KilledWorker, distributed.comm.CommClosedError
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except ValueError as error:
            raise UsageError(f"{address} is not an address such as tcp://HOST:8786: {error}") from None
        except OSError:
            raise OSError(f"no Dask scheduler answers at {address}") from None
        try:
            self._client.wait_for_workers(1, _FIRST_WORKER_SECONDS)
        except TimeoutError:
            self._client.close()
            raise OSError(f"the Dask scheduler at {address} has no workers") from None
        super().__init__(max(sum(self._client.nthreads().values()), 2))

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def require_shared(self, paths: Sequence[Path]) -> None:
        with scratch_folder() as scratch, self._naming_a_loss():
            wanted = [*(path.absolute() for path in paths if path.exists()), scratch]
            for worker, missing in self._client.run(pickle.loads, _packed(_missing, wanted)).items():
                if lacks := pickle.loads(missing):
                    what = f"our temporary folder {lacks[0].parent}" if lacks[0] == wanted[-1] else lacks[0]
                    need = (
                        "to read logs on a cluster, keep them and TMPDIR on a file system that all its machines share"
                    )
                    raise UsageError(f"the worker at {worker} cannot see {what}: {need}")

    def submit(self, work: Callable[[Chunk], Answer], chunk: Chunk) -> Future[Any]:
        ended = Future[Any]()
        with self._naming_a_loss():
            self._client.submit(pickle.loads, _packed(work, chunk), pure=False).add_done_callback(ended.set_result)
            if self._client.status != "running":
                raise CancelledError  # a client that is closing takes work, and may never call back
        return ended

    def _answer(self, future: Future[Any]) -> Any:
        try:
            with self._naming_a_loss():
                return pickle.loads(future.result().result())
        except self._killed:
            raise OSError("the same work killed several of the cluster's workers, perhaps for want of memory") from None
        except ModuleNotFoundError as error:
            raise UsageError(f"a worker cannot import {error.name}: install kibitz wherever workers run") from None

    @contextmanager
    def _naming_a_loss(self) -> Iterator[None]:
        """Report a lost scheduler as an `OSError`, whichever exception Dask happens to raise for it."""
        try:
            yield
        except Exception as error:
            if isinstance(error, CancelledError | self._cut_off) or self._client.status != "running":
                raise OSError(f"the Dask scheduler at {self._address} was lost") from None
            raise


def workers_for(wanted: int | str | None) -> Workers:
    """Make that many local workers, or connect to the Dask scheduler at that address."""
    return Cluster(wanted) if isinstance(wanted, str) else Workers(wanted)


class _Call:
    """A call that is made by unpickling it, so that Dask sees only bytes and its scheduler needs no kibitz."""

    def __init__(self, *arguments: object) -> None:
        self._arguments = arguments

    def __reduce__(self) -> tuple[object, ...]:
        return _run, self._arguments


def _packed(work: Callable[[Chunk], object], chunk: Chunk) -> bytes:
    return pickle.dumps(_Call(_version(), str(Path.cwd()), pickle.dumps((work, chunk))))


def _run(wanted: str, folder: str, task: bytes) -> bytes:
    if wanted != _version():
        raise UsageError(f"a worker has kibitz {_version()}, and this is {wanted}: install the same on every machine")
    with suppress(OSError):  # work that names no file needs no folder
        os.chdir(folder)
    work, chunk = pickle.loads(task)
    return pickle.dumps(work(chunk))


def _missing(paths: Sequence[Path]) -> list[Path]:
    return [path for path in paths if not path.exists()]


@cache
def _version() -> str:
    return version("kibitz")
