"""The one way in which kibitz writes and removes a user's files.

A file appears whole or not at all. It replaces another only if nothing is lost: the new one starts with the old, or
the caller shows that kibitz wrote the old one and can make it again. Any other file is kept under another name.
"""

import logging
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import TypeAlias

from cardtable.runtime.errors import UsageError
from cardtable.runtime.scratch import no_room, remove_abandoned, temporary_name

# Whether kibitz wrote the file, as it now is, and can make it again.
IsOurs: TypeAlias = Callable[[Path], bool]

# Tells the user what became of their files. Unless a program sets up logging, Python prints it on standard error.
NOTICES = logging.getLogger("kibitz.files")
PRIVATE = ".kibitz-"  # starts the name of each draft, lock and record

_DRAFT = f"{PRIVATE}draft-"
_CHUNK = 1 << 20


def _never(_: Path) -> bool:
    return False


def write_text(path: Path, text: str, is_ours: IsOurs = _never) -> None:
    """Write UTF-8 text to `path`."""
    with replacing(path, is_ours) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


@contextmanager
def replacing(path: Path, is_ours: IsOurs = _never) -> Iterator[Path]:
    """A draft to write, which becomes `path` if the block ends well."""
    draft = draft_of(path)
    try:
        with naming_failures(path):
            yield draft
        install(draft, path, is_ours)
    finally:
        draft.unlink(missing_ok=True)


def draft_of(path: Path) -> Path:
    """A hidden name beside `path`, or beside the file that it links to. The folder is made if need be."""
    refuse_misplaced(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    folder = path.resolve().parent
    _remove_abandoned_drafts(folder, int(time.monotonic()))
    return folder / temporary_name(_DRAFT)


def install(draft: Path, path: Path, is_ours: IsOurs = _never) -> None:
    """Give a finished draft its name, and the permissions of the file that it replaces."""
    with naming_failures(path):
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        target = path.resolve() if path.is_symlink() else path
        if target.exists():
            shutil.copymode(target, draft)
            if not (starts_with(draft, target) or is_ours(path)):
                _keep_aside(target)
        draft.replace(target)


def remove(path: Path, is_ours: IsOurs) -> None:
    """Clear `path` of a file that no longer belongs there."""
    if path.is_file() and is_ours(path):
        path.unlink()
    elif path.is_file():
        _keep_aside(path)


def starts_with(file: Path, start: Path) -> bool:
    """Whether `file` has all the bytes of `start`, and perhaps more after them."""
    with file.open("rb") as whole, start.open("rb") as part:
        return all(chunk == whole.read(len(chunk)) for chunk in iter(lambda: part.read(_CHUNK), b""))


@contextmanager
def naming_failures(path: Path) -> Iterator[None]:
    """Report a full disk, or a draft that the system refuses, as an `OSError` about `path`."""
    try:
        yield
    except Exception as error:
        if code := no_room(error):
            raise OSError(code, os.strerror(code), str(path)) from None
        if isinstance(error, OSError) and error.errno and (not error.filename or _DRAFT in str(error.filename)):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait until no other command writes to `folder`, and keep others waiting. The lock leaves no trace."""
    from filelock import FileLock, Timeout

    refuse_misplaced(path := folder / f"{PRIVATE}lock")
    missing = [one for one in (folder, *folder.parents) if not one.exists()]
    lock = FileLock(path)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        NOTICES.warning("Waiting for another command that is writing to %s.", folder)
        lock.acquire()
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()
        lock.release()
        with suppress(OSError):
            for made in missing:
                made.rmdir()


def holds_something(path: Path) -> bool:
    """Whether there is a file at `path` that is not empty. Raises if there could be no file."""
    refuse_misplaced(path)
    return path.exists() and path.stat().st_size > 0


def refuse_misplaced(path: Path) -> None:
    """Raise if `path` could not be a plain file."""
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is {'a folder' if path.is_dir() else 'not a plain file'}: give the name of a file")
    nearest = next(parent for parent in path.absolute().parents if parent.exists())
    if not nearest.is_dir():
        raise UsageError(f"{nearest} is not a folder")


def refuse_overwriting(target: Path, inputs: Iterable[Path | str]) -> None:
    """Raise if `target` is one of the command's inputs."""
    if target.exists() and any(Path(one).exists() and target.samefile(one) for one in inputs):
        raise UsageError(f"{target} is one of the inputs, and would be written over: choose another output")


def _keep_aside(path: Path) -> None:
    names = (path.with_stem(f"{path.stem}.old-{number}") for number in count(1))
    kept = path.rename(next(name for name in names if not os.path.lexists(name)))
    NOTICES.warning("%s held something that kibitz cannot make again, and is kept as %s.", path, kept)


@lru_cache
def _remove_abandoned_drafts(folder: Path, _second: int) -> None:
    """Remove killed commands' drafts, at most once a second, as a folder may be getting thousands of files."""
    remove_abandoned(folder, _DRAFT)
