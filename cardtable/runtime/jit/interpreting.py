"""Running kernels as plain Python, on input so small that loading or compiling them would take longer.

A kernel is tried on copies of its arrays. If it takes far too long, or does something that only numba can, the copies
are dropped and it is compiled after all.

Two habits keep the results the same. A sum of two comparisons goes through `int`, since numpy adds truth values as
`or`. And a narrow integer from a constant array goes through `as_int64` before it is shifted. The arguments need no
such care, as their copies have 64-bit integers.
"""

import logging
import sys
from collections.abc import Callable
from contextvars import ContextVar
from time import perf_counter
from typing import Any, Protocol, TypeVar

import numpy as np

Answer = TypeVar("Answer")

# The time that work may be expected to take as Python, if its kernels have been compiled before and if they have not.
_SECONDS_IF_CACHED, _SECONDS_IF_NOT = 0.6, 3.0
_MOST_SECONDS = 10.0

_LOG = logging.getLogger(__name__)


class _Kernel(Protocol):
    @property
    def function(self) -> Callable[..., Any]: ...

    @property
    def compiled(self) -> Callable[..., Any]: ...

    @property
    def is_cached(self) -> bool: ...


class Trial:
    """One piece of work that is expected to take so many `seconds` as Python."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._deadline, self._within_kernel = seconds, perf_counter() + _MOST_SECONDS, False

    def call(self, kernel: _Kernel, arguments: tuple[object, ...]) -> Any:
        if self._within_kernel:
            if perf_counter() > self._deadline:
                raise TimeoutError
            return kernel.function(*arguments)
        if self.is_quicker(kernel):
            try:
                self._within_kernel = True
                return _on_copies(kernel.function, arguments)
            except Exception:
                _LOG.debug("%s must be compiled", kernel.function.__name__, exc_info=True)
            finally:
                self._within_kernel = False
        return kernel.compiled(*arguments)

    def is_quicker(self, kernel: _Kernel) -> bool:
        if "numba" in sys.modules:
            return False
        return self._seconds <= (_SECONDS_IF_CACHED if kernel.is_cached else _SECONDS_IF_NOT)


TRIAL: ContextVar[Trial | None] = ContextVar("TRIAL", default=None)


def as_python_if_quick(seconds: float, work: Callable[..., Answer], *arguments: object) -> Answer:
    """Do work whose kernels would take about that many `seconds` as Python."""
    token = TRIAL.set(Trial(seconds))
    try:
        return work(*arguments)
    finally:
        TRIAL.reset(token)


def _on_copies(function: Callable[..., Answer], arguments: tuple[object, ...]) -> Answer:
    copies: list[tuple[Any, Any]] = []
    with np.errstate(over="ignore", divide="raise", invalid="raise"):
        answer = function(*(_widened(one, copies) for one in arguments))
    for original, copy in copies:
        original[...] = copy
    return answer


def _widened(value: Any, copies: list[tuple[Any, Any]]) -> Any:
    """A copy of an argument to work on. Each array that must be copied back is added to `copies`."""
    if isinstance(value, tuple):
        parts = [_widened(one, copies) for one in value]
        return type(value)(*parts) if hasattr(value, "_fields") else tuple(parts)
    if not isinstance(value, np.ndarray | np.void):
        return value.item() if isinstance(value, np.generic) else value
    original = np.asarray(value)
    copy = original.astype(_wide(original.dtype))
    if original.flags.writeable:
        if any(np.shares_memory(original, other) for other, _ in copies):
            raise ValueError("a change to one copy would not show in the other")
        copies.append((original, copy))
    return copy[()] if isinstance(value, np.void) else copy


class _Row(np.void):  # type: ignore[misc]
    """A record whose fields are attributes. In numpy's own, a field called `size` is hidden by the array's."""

    def __getattribute__(self, name: str) -> Any:
        return self[name] if name != "dtype" and name[0] != "_" else super().__getattribute__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def _wide(kind: np.dtype[Any]) -> np.dtype[Any]:
    if kind.names:
        return np.dtype((_Row, [(name, _wide(kind[name].base), kind[name].shape) for name in kind.names]))
    return np.dtype(np.int64) if kind.kind in "iu" and kind.itemsize < 8 else kind
