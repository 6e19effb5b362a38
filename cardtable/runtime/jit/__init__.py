"""The `kernel` decorator, and the types that kernels share."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from cardtable.runtime.jit.dispatchers import Kernel

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
# A numpy structured scalar: kernels read its fields as attributes, Python as items.
Record: TypeAlias = Any

# numba compiles a kernel again for each constant or narrow integer that it is given, unless that goes through this.
as_int64 = cast(Callable[[int], int], np.int64)

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, and keep the result in the user's cache folder."""
    return cast(Function, Kernel(function))


def new_record(dtype: np.dtype[np.void]) -> Record:
    return np.zeros(1, dtype)[0]
