"""From the paths that a user gives to the files under them."""

import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from cardtable.games.registry import GAMES
from cardtable.runtime.errors import UsageError
from cardtable.runtime.file_labels import label
from cardtable.runtime.writing import PRIVATE

STDIN = "-"
STORE_MANIFEST, TRANSCRIPTS = "kibitz-store.json", "transcripts"
TableFormat: TypeAlias = Literal["parquet", "jsonl", "csv"]

_NEVER_LOGS = {"__MACOSX", "__pycache__", "node_modules"}


@dataclass(frozen=True)
class Found:
    """A file, a store, or something that is passed over for the reason given."""

    path: Path
    argument: Path  # the path that it was found under
    named: bool = False
    is_store: bool = False
    skipped: str = ""
    error: str = ""

    @cached_property
    def absolute(self) -> str:
        # Not resolved: a link's own name is the one that names its players.
        return os.path.abspath(self.path)  # noqa: PTH100

    @property
    def label(self) -> str:
        return label(self.path, self.argument)

    @cached_property
    def status(self) -> os.stat_result | None:
        try:
            return self.path.stat()
        except OSError:
            return None

    @property
    def is_file(self) -> bool:
        return bool(self.status and stat.S_ISREG(self.status.st_mode))


def find(paths: Iterable[str | os.PathLike[str]]) -> list[Found]:
    """The files under the paths, each once, in a fixed order."""
    visited: set[tuple[int, int]] = set()
    found: dict[str, Found] = {}
    for path in map(Path, paths):
        if str(path) != STDIN and not os.path.lexists(path):
            raise UsageError(f"{path}: there is no such file or folder")
        is_folder = str(path) != STDIN and os.path.isdir(path)  # noqa: PTH112
        for one in _walk(path, visited) if is_folder else [Found(path, path, named=True)]:
            found.setdefault(one.absolute, one)
    return list(found.values())


def _identity(folder: Path) -> tuple[int, int]:
    status = folder.stat()
    return status.st_dev, status.st_ino


def _walk(top: Path, visited: set[tuple[int, int]]) -> Iterator[Found]:
    waiting, stores = [top], set()
    while waiting:
        folder = waiting.pop()
        try:
            if folder is not top and _identity(folder) in visited:
                continue
            visited.add(_identity(folder))
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            yield Found(folder, top, error=f"the folder cannot be read: {error.strerror}")
            continue
        if any(entry.name == STORE_MANIFEST for entry in entries):
            yield Found(folder, top, named=folder is top, is_store=True)
            stores.add(folder)
            entries = [entry for entry in entries if entry.name not in (TRANSCRIPTS, STORE_MANIFEST)]
        elif folder.parent in stores and folder.name in GAMES:
            # Logs may lie beside a store's tables.
            tables = {f"{name}.{kind}" for name in GAMES[folder.name].event_tables for kind in get_args(TableFormat)}
            entries = [entry for entry in entries if entry.name not in tables]
        folders = []
        for entry in (entry for entry in entries if not entry.name.startswith(PRIVATE)):
            path = folder / entry.name
            try:
                if entry.name.startswith(".") or entry.name in _NEVER_LOGS:
                    yield Found(path, top, skipped="hidden")
                elif entry.is_dir():
                    folders.append(path)
                elif entry.is_file():
                    yield Found(path, top)
                else:
                    kind = "a link that leads nowhere" if entry.is_symlink() else "not a plain file"
                    yield Found(path, top, skipped=kind)
            except OSError as error:
                yield Found(path, top, skipped=f"a link that cannot be followed: {error.strerror}")
        waiting += reversed(folders)
