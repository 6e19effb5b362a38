"""The `kernel` decorator, which compiles a function with numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from cardtable.runtime.jit.dispatchers import Kernel

# numba compiles a kernel again for each constant or narrow integer that it is given, unless that goes through this.
as_int64 = cast(Callable[[int], int], np.int64)

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, and keep the result in the user's cache folder."""
    return cast(Function, Kernel(function))
