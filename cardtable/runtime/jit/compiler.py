"""numba's part in a kernel: its dispatcher, and the machine instructions that stand for two Python functions."""

from collections.abc import Callable
from typing import Any

import numba
from numba import types
from numba.extending import lower_builtin, type_callable

from cardtable.runtime.jit.instructions import count_ones, trailing_zeros
from cardtable.runtime.user_cache import cache_folder, writable

# The releases of numba that `internals` is tested with. Any other compiles through its public interface.
_KNOWN_RELEASES = ("0.68.",)


def dispatcher(function: Callable[..., Any], folder: str) -> Callable[..., Any]:
    """The compiled form of `function`, which is cached in that `folder` of the user's cache."""
    if numba.__version__.startswith(_KNOWN_RELEASES):
        from cardtable.runtime.jit.internals import Entry

        return Entry(function, folder)
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(writable(cache_folder()) / folder)
    try:
        compiled: Callable[..., Any] = numba.njit(cache=True)(function)
        return compiled
    finally:
        numba.config.CACHE_DIR = usual


def _define(function: Callable[[int], int], emit: Callable[[Any, Any, Any], Any]) -> None:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return emit(context, builder, context.cast(builder, arguments[0], signature.args[0], types.int64))

    type_callable(function)(lambda _: lambda bits: types.int64)
    lower_builtin(function, types.Integer)(lower)


_define(count_ones, lambda _, builder, bits: builder.ctpop(bits))
_define(trailing_zeros, lambda context, builder, bits: builder.cttz(bits, context.get_constant(types.boolean, False)))
