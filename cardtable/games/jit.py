"""The `kernel` decorator: numba compilation with a disk cache that cannot go stale.

numba notices a change only in the file of the kernel itself, not in the kernels and constants that it uses.
So each module's cache folder is named by a hash of all the source of ours that the module imports.
"""

import hashlib
import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
# A numpy structured scalar: kernels read its fields as attributes, Python as items.
Record: TypeAlias = Any

# numba compiles a kernel again for each constant or narrow integer that it is given, unless that goes through this.
wide = cast(Callable[[int], int], np.int64)

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).resolve().parents[2]
_OUR_IMPORT = re.compile(r"^from ((?:cardtable|logparse|stats)[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, and keep the machine code in the user's cache folder."""
    folder = _cache_folder(Path(function.__code__.co_filename))
    # numba reads the setting while it decorates, so other users of numba keep their own.
    their_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        return cast(Function, numba.njit(cache=folder is not None, no_cfunc_wrapper=True)(function))
    finally:
        numba.config.CACHE_DIR = their_folder


def new_record(dtype: np.dtype[np.void]) -> Record:
    return np.zeros(1, dtype)[0]


def source_hash(module: Path, root: Path = _ROOT) -> str:
    """A hash of `module` and of every module of ours that it imports, directly or not."""
    found, waiting = {module}, [module]
    while waiting:
        fresh = _imported_by(waiting.pop(), root) - found
        found |= fresh
        waiting.extend(fresh)
    sources = b"\0".join(path.read_bytes() for path in sorted(found))
    return hashlib.sha256(sources + numba.__version__.encode()).hexdigest()[:16]


@cache
def _imported_by(module: Path, root: Path) -> frozenset[Path]:
    candidates = []
    for package, names in _OUR_IMPORT.findall(module.read_text(encoding="utf-8")):
        base = root.joinpath(*package.split("."))
        candidates += [base.with_suffix(".py"), base / "__init__.py"]
        candidates += [base / f"{name}.py" for name in re.findall(r"\w+", names)]
    return frozenset(path for path in candidates if path.is_file())


@cache
def _cache_folder(module: Path) -> Path | None:
    """Where the module's kernels are kept, or None if nowhere can be written."""
    home = Path(os.environ.get("KIBITZ_CACHE") or user_cache_path("kibitz"))
    try:
        folder = home / f"{module.stem}-{source_hash(module)}"
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None
