"""From the paths that a user gives to the files under them."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from cardtable.games.errors import UsageError

STDIN = "-"
STORE_MANIFEST = "kibitz-store.json"

_NEVER_LOGS = {"__MACOSX", "__pycache__", "node_modules"}


@dataclass(frozen=True)
class Found:
    """A file, a store, or something that is passed over for the reason given."""

    path: Path
    named: bool = False
    is_store: bool = False
    skipped: str = ""
    error: str = ""

    @property
    def absolute(self) -> Path:
        # Not resolved: a link's own name is the one that names its players.
        return Path(os.path.abspath(self.path))  # noqa: PTH100


def find(paths: Iterable[str | os.PathLike[str]], leave_out: Iterable[Path] = ()) -> list[Found]:
    """Each file once, in a fixed order. The folders in `leave_out` are not entered unless they are named."""
    visited = {_identity(folder) for folder in leave_out if folder.is_dir()}
    found: dict[Path, Found] = {}
    for path in map(Path, paths):
        if str(path) != STDIN and not os.path.lexists(path):
            raise UsageError(f"{path}: there is no such file or folder")
        is_folder = str(path) != STDIN and os.path.isdir(path)  # noqa: PTH112
        for one in _walk(path, visited) if is_folder else [Found(path, named=True)]:
            found.setdefault(one.absolute, one)
    return list(found.values())


def _identity(folder: Path) -> tuple[int, int]:
    status = folder.stat()
    return status.st_dev, status.st_ino


def _walk(top: Path, visited: set[tuple[int, int]]) -> Iterator[Found]:
    waiting = [top]
    while waiting:
        folder = waiting.pop()
        try:
            if folder is not top and _identity(folder) in visited:
                continue
            visited.add(_identity(folder))
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            yield Found(folder, error=f"the folder cannot be read: {error.strerror}")
            continue
        if any(entry.name == STORE_MANIFEST for entry in entries):
            yield Found(folder, named=folder is top, is_store=True)
            owned = ("transcripts", STORE_MANIFEST)
            entries = [entry for entry in entries if entry.name not in owned and not _is_table_folder(entry)]
        folders = []
        for entry in entries:
            path = folder / entry.name
            try:
                if entry.name.startswith(".") or entry.name in _NEVER_LOGS:
                    yield Found(path, skipped="hidden")
                elif entry.is_dir():
                    folders.append(path)
                elif entry.is_file():
                    yield Found(path)
                else:
                    yield Found(
                        path,
                        skipped="a link that leads nowhere" if entry.is_symlink() else "not a plain file",
                    )
            except OSError as error:
                yield Found(path, skipped=f"a link that cannot be followed: {error.strerror}")
        waiting += reversed(folders)


def _is_table_folder(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir() and any(Path(entry).glob("deals.*"))
