"""Where compiled kernels are kept: a file for each, named by all that went into it.

numba's own cache misses a change in a kernel's callees, starts afresh for each install,
and lets two processes that compile one kernel for different types overwrite each other.
"""

import hashlib
import logging
import pickle
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import types
from numba.core.registry import cpu_target
from numba.core.serialize import dumps

from cardtable.runtime.errors import UsageError
from cardtable.runtime.jit.folders import cache_folder, writable
from cardtable.runtime.writing import replacing

_ROOT = Path(__file__).resolve().parents[3]
_OUR_IMPORT = re.compile(r"^from ((?:cardtable|logparse|stats)[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_LONGEST_WAIT_SECONDS = 120


class KernelCache:
    """One function's compiled forms, by the types of its arguments."""

    def __init__(self, function: Callable[..., Any], suffix: str) -> None:
        # Hashed now, while the files are still the ones that were imported.
        self._folder = f"{function.__module__}-{source_hash(Path(function.__code__.co_filename))}"
        self._name, self._suffix = function.__name__, suffix

    def load(self, arguments: tuple[object, ...]) -> Any:
        """The compiled code for these argument types, or None if it is missing or damaged."""
        name = self._file(arguments)
        return _unpickled(cache_folder() / name) or _unpickled(writable(cache_folder()) / name)

    def save(self, arguments: tuple[object, ...], compiled: Any) -> None:
        path = writable(cache_folder()) / self._file(arguments)
        try:
            with replacing(path, is_ours=lambda _: True) as draft:
                draft.write_bytes(dumps(compiled))
        except (OSError, UsageError) as error:
            _warn_once(getattr(error, "strerror", "it is not a folder"))

    @contextmanager
    def claim(self, arguments: tuple[object, ...]) -> Iterator[None]:
        """Wait for any other process that is compiling this. Kernels never recurse, so no two wait for each other."""
        from filelock import FileLock

        lock = writable(cache_folder()) / self._file(arguments).with_suffix(".lock")
        with ExitStack() as held:
            with suppress(OSError, NotImplementedError):  # without the lock, the work is only done twice
                held.enter_context(FileLock(lock, _LONGEST_WAIT_SECONDS))
            yield

    def _file(self, arguments: tuple[object, ...]) -> Path:
        machine = sys.implementation.cache_tag, numba.__version__, cpu_target.target_context.codegen().magic_tuple()
        digest = hashlib.sha256(repr((machine, [*map(_in_full, arguments)])).encode()).hexdigest()[:16]
        return Path(self._folder, f"{self._name}-{digest}.{self._suffix}")


def _unpickled(path: Path) -> Any:
    try:
        return pickle.loads(path.read_bytes())
    except (OSError, EOFError, pickle.UnpicklingError):
        return None


def _in_full(kind: Any) -> Any:
    """A description of a numba type that, unlike its name, has a named tuple's module and fields."""
    if not isinstance(kind, types.BaseTuple):
        return str(kind)
    return repr(getattr(kind, "instance_class", None)), getattr(kind, "fields", ()), [*map(_in_full, kind)]


@cache
def _warn_once(cause: str | None) -> None:
    logging.getLogger("kibitz").warning(
        "kibitz: cannot write to %s (%s), so each run must compile again. Set KIBITZ_CACHE to another folder.",
        cache_folder(),
        cause,
    )


@cache
def source_hash(module: Path, root: Path = _ROOT) -> str:
    """A hash of `module` and of every module of ours that it imports, directly or not."""
    found, waiting = {module}, [module]
    while waiting:
        fresh = _read(waiting.pop(), root)[1] - found
        found |= fresh
        waiting.extend(fresh)
    return hashlib.sha256(b"".join(sorted(_read(path, root)[0] for path in found))).hexdigest()[:16]


@cache
def _read(module: Path, root: Path) -> tuple[bytes, frozenset[Path]]:
    """The module's own hash, and the modules that it imports."""
    source, imported = module.read_text(encoding="utf-8"), set[Path]()
    for package, names in _OUR_IMPORT.findall(source):
        base = root.joinpath(*package.split("."))
        imported |= {_home_of(name, base) for name in re.findall(r"\w+", names)}
    return hashlib.sha256(source.encode()).digest(), frozenset(path for path in imported if path.is_file())


def _home_of(name: str, base: Path) -> Path:
    """The file that gives `from base import name` its meaning."""
    if not base.is_dir():
        return base.with_suffix(".py")
    homes = (base / f"{name}.py", base / name / "__init__.py")
    return next(filter(Path.is_file, homes), base / "__init__.py")
