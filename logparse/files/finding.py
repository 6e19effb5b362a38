"""From the paths that a user gives to the files under them."""

import json
import os
import re
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import Literal, TypeAlias, get_args

from cardtable.runtime.errors import UsageError
from cardtable.runtime.file_labels import label
from cardtable.runtime.writing import PRIVATE

STDIN = "-"
STORE_MANIFEST, TRANSCRIPTS = "kibitz-store.json", "transcripts"
TABLES_RECORD = f"{PRIVATE}tables"  # lists the tables that a grammar has given in its folder
TableFormat: TypeAlias = Literal["parquet", "jsonl", "csv"]

_KEPT_ASIDE = re.compile(r"\.old-\d+")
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


def is_document(path: PurePath) -> bool:
    """Whether a file is of a kind that may quote a log without being one. In a folder, those are passed over."""
    # The IRC database names each player's file after them, as in `pdb.java`.
    return path.stem != "pdb" and path.suffix.lower() in (
        ".md",
        ".rst",
        ".html",
        ".htm",
        ".py",
        ".java",
        ".hs",
        ".ipynb",
    )


def _tables_of(game: str) -> set[str]:
    from cardtable.games.registry import GAMES

    tables = GAMES[game].event_tables if game in GAMES else ()
    return {f"{name}.{kind}" for name in tables for kind in get_args(TableFormat)}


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
        elif folder.parent in stores:
            tables = _tables_of(folder.name)  # logs may lie beside them
            entries = [entry for entry in entries if entry.name not in tables]
        if any(entry.name == TABLES_RECORD for entry in entries):
            written = (folder / TABLES_RECORD).read_text(encoding="utf-8", errors="replace")
            entries = [entry for entry in entries if json.dumps(_KEPT_ASIDE.sub("", entry.name)) not in written]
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
