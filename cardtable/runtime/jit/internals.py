"""Dispatchers that compile and cache no more than is needed. This is the one file that uses numba's internals.

With numba's public `njit(cache=True)`, a first `kibitz stats` on gin takes 1.4 times as long: numba gives every kernel
machine code and a wrapper for Python, though most are only called by other kernels, which take in their LLVM code.
So here a kernel is two dispatchers: `Entry` for Python, and `_Callee` for kernels. Their cache is shared by every
install of one version, and a process waits for another that is compiling the same kernel.
"""

import hashlib
import logging
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding as llvm
from numba.core import event, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from cardtable.runtime import compiling
from cardtable.runtime.errors import UsageError
from cardtable.runtime.user_cache import cache_folder, writable
from cardtable.runtime.writing import replacing

_LONGEST_WAIT_SECONDS = 120


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: llvm.ModuleRef) -> None:
        """Skip the passes over each function, since those over the whole module do all that they would."""
        module.data_layout = self._codegen._data_layout


class _CalleeLibrary(_Library):
    def _optimize_functions(self, module: llvm.ModuleRef) -> None:
        """Simplify the kernel's own code, before that of its callees is linked in."""
        super()._optimize_functions(module)
        passes, builder = self._codegen._module_pass_manager(opt=1, loop_vectorize=False)
        passes.run(module, builder)

    def _optimize_final_module(self) -> None:
        """Leave that to the `Entry` that takes the code in: at each level, it adds a quarter to the compiling."""

    def _finalize_final_module(self) -> None:
        """Stop short of machine code."""
        self._finalize_dynamic_globals()
        self._finalized = True


class _Pipeline(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _library: None, *rest: Any) -> None:
        super().__init__(typing, target, None, *rest)
        flags = self.state.flags
        flags.no_compile = flags.no_cpython_wrapper
        self.state.library = (_CalleeLibrary if flags.no_compile else _Library)(target.codegen(), "kernel")
        self.state.library.enable_object_caching()


class _Cached(CPUDispatcher):  # type: ignore[misc]
    """A dispatcher that looks in the cache before it compiles."""

    def __init__(self, function: Callable[..., Any], folder: str, suffix: str, **options: bool) -> None:
        super().__init__(function, {}, {"nopython": True, "no_cfunc_wrapper": True, **options}, _Pipeline)
        self._cache = KernelCache(folder, function.__name__, suffix)

    def compile(self, arguments: tuple[object, ...]) -> Any:
        with global_compiler_lock:
            if arguments not in self.overloads and not self._load_from_cache(arguments):
                compiling.announce()
                with self._cache.claim(arguments):
                    if not self._load_from_cache(arguments):
                        self._compile_and_cache(arguments)
        return self.get_overload(arguments)

    def _load_from_cache(self, arguments: tuple[object, ...]) -> bool:
        if packed := self._cache.load(arguments):
            self.add_overload(self._unpack(packed))
        return arguments in self.overloads

    def _compile_and_cache(self, arguments: tuple[object, ...]) -> None:
        with event.trigger_event("numba:compile", {"dispatcher": self, "args": arguments, "return_type": None}):
            compiled = self._compiler.compile(arguments, None)
        self.add_overload(compiled)
        if not compiled.library.has_dynamic_globals:  # such code holds addresses in this process
            self._cache.save(arguments, self._pack(compiled))

    def _pack(self, compiled: Any) -> Any:
        raise NotImplementedError

    def _unpack(self, packed: Any) -> Any:
        raise NotImplementedError


class _Callee(_Cached):
    def __init__(self, function: Callable[..., Any], folder: str) -> None:
        super().__init__(function, folder, "callee", no_cpython_wrapper=True)

    def add_overload(self, compiled: Any) -> None:
        # An entry point serves only as the key by which a caller finds the code.
        self.overloads[compiled.signature.args] = compiled._replace(entry_point=compiled.fndesc)
        self.targetctx.insert_user_function(compiled.fndesc, compiled.fndesc, [compiled.library])

    def _pack(self, compiled: Any) -> Any:
        compiled.fndesc.typemap = compiled.fndesc.calltypes = None
        return compiled.library._get_module_for_linking().as_bitcode(), compiled.fndesc, compiled.signature

    def _unpack(self, packed: Any) -> Any:
        bitcode, description, signature = packed
        library = _CalleeLibrary(self.targetctx.codegen(), "kernel")
        library._shared_module, library._finalized = llvm.parse_bitcode(bitcode), True
        blank = CompileResult(**dict.fromkeys(CompileResult._fields))
        return blank._replace(library=library, fndesc=description, signature=signature)


class Entry(_Cached):
    """The dispatcher that Python calls."""

    def __init__(self, function: Callable[..., Any], folder: str) -> None:
        super().__init__(function, folder, "kernel")
        self._folder = folder

    @cached_property
    def _numba_type_(self) -> Any:
        """The numba type that a calling kernel sees."""
        self._callee = _Callee(self.py_func, self._folder)  # the type holds it only weakly
        return types.Dispatcher(self._callee)

    def _pack(self, compiled: Any) -> Any:
        return compiled._replace(type_annotation="")._reduce()

    def _unpack(self, packed: Any) -> Any:
        # numba would load its whole compiler here, though finished code needs only the runtime.
        rtsys.initialize(self.targetctx)
        return CompileResult._rebuild(self.targetctx, *packed)


class KernelCache:
    """One function's compiled forms, by the types of its arguments."""

    def __init__(self, folder: str, name: str, suffix: str) -> None:
        self._folder, self._name, self._suffix = folder, name, suffix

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
