"""Temporary files and folders. Each is named after its process, so that what a killed one left can be removed."""

import errno
import os
import platform
import re
import secrets
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = "kibitz-scratch-"
_MACHINE = f"{zlib.crc32(platform.node().encode()):08x}"  # a cluster's machines share their temporary folder
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private temporary folder, which is removed when the block ends, or by the next command after a kill."""
    parent = Path(tempfile.gettempdir())
    remove_abandoned(parent, _PREFIX)
    with tempfile.TemporaryDirectory(prefix=temporary_name(_PREFIX)) as folder:
        try:
            yield Path(folder)
        except Exception as error:
            named = getattr(error, "filename", None)
            if (code := no_room(error)) and (not named or Path(named).is_relative_to(folder)):
                cause = f"{os.strerror(code)} for temporary files: set TMPDIR to a folder with more room"
                raise OSError(code, cause, str(parent)) from None
            raise


def temporary_name(prefix: str) -> str:
    """A new name, which `remove_abandoned` leaves alone as long as this process lives."""
    return f"{prefix}{_MACHINE}-{os.getpid()}-{secrets.token_hex(4)}"


def remove_abandoned(folder: Path, prefix: str) -> None:
    """Remove what has a `temporary_name` in `folder`, if its process has ended."""
    for path in folder.glob(f"{prefix}{_MACHINE}-*"):
        if (owner := re.search(rf"{_MACHINE}-(\d{{1,9}})-", path.name)) and not _is_running(int(owner[1])):
            with suppress(OSError):  # it is another user's, or another command has just removed it
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def remove_own() -> None:
    """Remove this process's scratch folders, for when it is about to end without unwinding."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}{_MACHINE}-{os.getpid()}-*"):
        shutil.rmtree(folder, ignore_errors=True)


def no_room(error: Exception) -> int | None:
    """The error's number, if it says that the disk is full. polars gives the number only in its message."""
    found = re.search(r"\(os error (\d+)\)", str(error))
    code = getattr(error, "errno", None) or (int(found[1]) if found else None)
    return code if code in _NO_ROOM else None


def _is_running(process: int) -> bool:
    import psutil

    try:
        return bool(psutil.Process(process).status() != psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return not isinstance(error, psutil.NoSuchProcess)
