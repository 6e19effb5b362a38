"""The `kernel` decorator, which compiles a function with numba when that is worth the wait."""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast

import numpy as np

from cardtable.runtime.jit import interpreting
from cardtable.runtime.jit.folders import folder_name
from cardtable.runtime.user_cache import cache_folder

# numba compiles a kernel again for each constant or narrow integer that it is given, unless that goes through this.
as_int64 = cast(Callable[[int], int], np.int64)

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, and keep the result in the user's cache folder."""
    return cast(Function, Kernel(function))


class Kernel:
    """A function that numba can compile. numba is slow to import, so it is left alone until then."""

    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        # The folder is named now, while the files are still the ones that were imported.
        self.function, self.folder = function, folder_name(function)

    def __call__(self, *arguments: object, **named: object) -> Any:
        if (trial := interpreting.TRIAL.get()) and not named:
            return trial.call(self, arguments)
        return self.compiled(*arguments, **named)

    def __reduce__(self) -> str:
        """Pickle by name, as a function is."""
        return self.function.__qualname__

    @cached_property
    def compiled(self) -> Callable[..., Any]:
        from cardtable.runtime.jit.compiler import dispatcher

        return dispatcher(self.function, self.folder)

    @cached_property
    def is_cached(self) -> bool:
        return any((cache_folder() / self.folder).glob(f"{self.function.__name__}-*.kernel"))

    @property
    def _numba_type_(self) -> Any:
        """The type that a calling kernel sees."""
        from numba import typeof

        return typeof(self.compiled)
