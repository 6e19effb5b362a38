"""The `kernel` decorator, which compiles a function with numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from cardtable.runtime.jit.folders import folder_name
from cardtable.runtime.user_cache import cache_folder, writable

# The releases of numba that `internals` is tested with. Any other compiles through its public interface.
_KNOWN_RELEASES = ("0.68.",)

# numba compiles a kernel again for each constant or narrow integer that it is given, unless that goes through this.
as_int64 = cast(Callable[[int], int], np.int64)

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, and keep the result in the user's cache folder."""
    if numba.__version__.startswith(_KNOWN_RELEASES):
        from cardtable.runtime.jit.internals import Kernel

        return cast(Function, Kernel(function))
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(writable(cache_folder()) / folder_name(function))
    try:
        return cast(Function, numba.njit(cache=True)(function))
    finally:
        numba.config.CACHE_DIR = usual
