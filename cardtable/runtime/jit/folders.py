"""The name of the folder that a kernel's compiled code is kept in."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[3]
# A docstring or a comment, or else a string, which is matched so that a # inside it is not taken for a comment.
_REMARK = re.compile(r'''(?<=\n) *"""[^"]*(?:"(?!"")[^"]*)*"""|#.*|("[^"\n]*"|'[^'\n]*')''')
_OUR_IMPORT = re.compile(r"^from ((?:cardtable|logparse|stats)[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def folder_name(function: Callable[..., object]) -> str:
    """The name of a kernel's folder. It changes with the source of the kernel's callees, which numba would miss."""
    return f"{function.__module__}-{source_hash(Path(function.__code__.co_filename))}"


@cache
def source_hash(module: Path, root: Path = _ROOT) -> str:
    """A hash of `module` and of every module of ours that it imports, directly or not."""
    found, waiting = {module}, [module]
    while waiting:
        fresh = _read(waiting.pop(), root)[1] - found
        found |= fresh
        waiting.extend(fresh)
    return hashlib.sha256(b"".join(sorted(_read(path, root)[0] for path in found))).hexdigest()[:16]


@cache
def _read(module: Path, root: Path) -> tuple[bytes, frozenset[Path]]:
    """A hash of the module's code, without its comments, and the modules that it imports."""
    source, imported = module.read_text(encoding="utf-8"), set[Path]()
    for package, names in _OUR_IMPORT.findall(source):
        base = root.joinpath(*package.split("."))
        imported |= {_home_of(name, base) for name in re.findall(r"\w+", names)}
    lines = _REMARK.sub(lambda found: found[1] or "", "\n" + source).splitlines()
    code = "\n".join(filter(None, map(str.rstrip, lines)))
    return hashlib.sha256(code.encode()).digest(), frozenset(path for path in imported if path.is_file())


def _home_of(name: str, base: Path) -> Path:
    """The file that gives `from base import name` its meaning."""
    if not base.is_dir():
        return base.with_suffix(".py")
    homes = (base / f"{name}.py", base / name / "__init__.py")
    return next(filter(Path.is_file, homes), base / "__init__.py")
