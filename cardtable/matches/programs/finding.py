"""Which file of a folder is its bot, and how a file is run."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from cardtable.matches.programs.archives import is_zip, unpacked
from cardtable.runtime.errors import UsageError

RUNNERS = {
    ".py": (sys.executable,),
    **dict.fromkeys((".js", ".cjs", ".mjs"), ("node",)),
    ".java": ("java",),
    ".jar": ("java", "-jar"),
    ".sh": ("sh",),
}
SUFFIXES = (*RUNNERS, ".hs")
KINDS = "a .py, .js, .hs, .java, .jar, .sh or .zip file, or an executable with no extension"

_OTHER_SOURCES = (".c", ".cc", ".cpp", ".cs", ".go", ".h", ".hpp", ".kt", ".ml", ".rb", ".rs", ".ts")
_CLUTTER = ("__MACOSX", "__pycache__", "dist-newstyle", "node_modules", "venv")
_CHOOSES = re.compile(rb"^[ \t]+def choose\b", re.MULTILINE)
_SPEAKS = re.compile(rb"""["']protocol\\?["']|\{\s*protocol:""")
_CLASS = re.compile(rb"^class ", re.MULTILINE)
_BIDS = re.compile(rb"^makeBid\b", re.MULTILINE)
_PLAYS_GIN = re.compile(rb"\bclass\s+\w+[^{;]*\b(?:implements|extends)\b[^{;]*GinRummyPlayer")
_MAIN = re.compile(rb"\bvoid\s+main\s*\(")
_ENGINES_OWN = ("SimpleGinRummyPlayer.java", "SimpleFileGinRummyPlayer.java")


def is_clutter(name: str) -> bool:
    """Whether a name is one that editors, archivers and package managers leave beside people's work."""
    return name.startswith(".") or name in _CLUTTER


def is_runnable(file: Path) -> bool:
    return file.suffix in SUFFIXES or (not file.suffix and os.access(file, os.X_OK))


def is_helper(file: Path) -> bool:
    """Whether it is a Python or Haskell file that cannot be a bot."""
    if file.suffix == ".hs":
        return not _BIDS.search(file.read_bytes())
    return file.suffix == ".py" and not (_CLASS.search(text := file.read_bytes()) or _SPEAKS.search(text))


def needs_framework(file: Path) -> bool:
    """Whether a file is to be built for a course's or a contest's framework, and is no program by itself."""
    if file.suffix == ".java":
        return bool(_PLAYS_GIN.search(text := file.read_bytes()) or not _MAIN.search(text))
    return file.suffix == ".hs"


def _is_entry(file: Path) -> bool:
    if file.suffix == ".java":
        return bool(_PLAYS_GIN.search(file.read_bytes()))
    return file.suffix == ".hs" and not is_helper(file)


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        yield from filter(Path.is_file, (Path(parent, name) for name in sorted(names) if not is_clutter(name)))


def sources_in(folder: Path) -> list[Path]:
    """A folder's source files, without what a run.sh might compile from them."""
    return [file for file in _files_in(folder) if file.suffix in (*SUFFIXES, *_OTHER_SOURCES)]


def bot_in(place: Path) -> Path:
    """The file that is the bot of a folder or a zip file.

    The first test that any file passes decides, and then nearness to the top.
    """
    folder = unpacked(place) if is_zip(place) else place
    files = list(filter(is_runnable, _files_in(folder)))
    signs: list[Callable[[Path], object]] = [
        lambda file: file.name == "run.sh",
        lambda file: file.stem.lower() == "bot",
        lambda file: _CHOOSES.search(text := file.read_bytes()) or _SPEAKS.search(text),
        lambda file: file.parts[-2:] == ("staticgame", "Player.hs"),
        lambda file: file.name == "Player.hs",
        lambda file: _is_entry(file) and file.name not in _ENGINES_OWN,
        _is_entry,
        lambda file: not is_helper(file),
    ]
    for sign in signs:
        if found := list(filter(sign, files)):
            top = min(len(file.parts) for file in found)
            first, *others = (file for file in found if len(file.parts) == top)
            if not others:
                return first
            both = " or ".join(str(file.relative_to(folder)) for file in (first, others[0]))
            remedy = "If it holds everyone's bots, give it as --submissions"
            raise UsageError(f"{place} has several bots, such as {both}: name one, or add a run.sh. {remedy}")
    raise UsageError(f"{place} has no bot, which is {KINDS}")


def command_for(file: Path) -> tuple[str, ...] | None:
    """The command that runs a file from its own folder, or None for a Python class, which is no program."""
    if not is_runnable(file):
        raise UsageError(f"{file} is not {KINDS}: say how to run it, as cmd:COMMAND")
    if file.suffix == ".py" and (_CHOOSES.search(text := file.read_bytes()) or not _SPEAKS.search(text)):
        return None
    runner = RUNNERS.get(file.suffix, ())
    if runner and not shutil.which(runner[0]):
        raise UsageError(f"{file} cannot be run: there is no program {runner[0]}")
    return (*runner, f"./{file.name}")
