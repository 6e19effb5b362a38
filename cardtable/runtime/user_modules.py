"""Running a user's Python file: a bot, a format or a grammar."""

import sys
import sysconfig
import traceback
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from cardtable.runtime.file_labels import label_of

_OURS = Path(__file__).parents[2]
_NOT_THEIRS = (str(_OURS / "logparse"), str(_OURS / "cardtable"), "<")
_LIBRARIES = tuple(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib"))


def run_as_module(path: Path, name: str) -> ModuleType:
    """Run a file as a fresh module. An import would leave bytecode beside it, and could miss a quick edit."""
    module = sys.modules[name] = module_from_spec(ModuleSpec(name, SourceFileLoader(name, str(path))))
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def blame(error: Exception) -> str:
    """The error, with the last line of the user's code that it passed through."""
    frames = [one for one in traceback.extract_tb(error.__traceback__) if not one.filename.startswith(_NOT_THEIRS)]
    # Installed code of theirs lies among the libraries, and comes before any that it calls.
    frames = [one for one in frames if not one.filename.startswith(_LIBRARIES)] or frames[:1]
    if isinstance(error, SyntaxError) and error.filename:
        return f"{label_of(error.filename)}:{error.lineno}: SyntaxError: {error.msg}"
    place = f"{label_of(frames[-1].filename)}:{frames[-1].lineno}: " if frames else ""
    return f"{place}{type(error).__name__}: {error}"
