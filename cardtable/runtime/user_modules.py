"""Running a user's Python file: a bot, or a format."""

import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType


def run_as_module(path: Path, name: str) -> ModuleType:
    """Run a file as a fresh module. An import would leave bytecode beside it, and could miss a quick edit."""
    module = sys.modules[name] = module_from_spec(ModuleSpec(name, SourceFileLoader(name, str(path))))
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
