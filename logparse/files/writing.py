"""Writing files so that a reader, or a crash, finds the old one or the new one and never half of either."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cardtable.games.errors import UsageError


def refuse_misplaced(path: Path) -> None:
    """Raise if `path` could not be a plain file."""
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is {'a folder' if path.is_dir() else 'not a plain file'}: give the name of a file")
    nearest = next(parent for parent in path.absolute().parents if parent.exists())
    if not nearest.is_dir():
        raise UsageError(f"{nearest} is not a folder")


def draft_of(path: Path) -> Path:
    """A hidden name beside `path`, whose folder is made if need be."""
    refuse_misplaced(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".kibitz-draft-{secrets.token_hex(6)}")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which becomes `path` if the block ends well."""
    draft = draft_of(path)
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")
