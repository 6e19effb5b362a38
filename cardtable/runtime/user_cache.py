"""The user's cache folder, for what is slow to make and safe to delete."""

import os
import stat
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("KIBITZ_CACHE") or user_cache_path("kibitz"))


def writable(folder: Path) -> Path:
    """The folder if it can be written, or else a private one among the temporary files, or failing that the folder."""
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    with suppress(OSError):
        user = os.getuid() if hasattr(os, "getuid") else None  # Windows gives each user their own temporary folder
        spare = Path(tempfile.gettempdir(), f"kibitz-cache-{user or 0}")
        spare.mkdir(stat.S_IRWXU, exist_ok=True)
        # What it holds is run, so nobody else may have made it or be able to add to it.
        found = spare.lstat()
        if user is None or (found.st_uid == user and stat.S_ISDIR(found.st_mode) and not found.st_mode & 0o077):
            return spare
    return folder


def made_once(key: str, make: Callable[[Path], None]) -> Path:
    """The cache's folder of that name, once `make` has filled it. Processes that ask at the same time take turns."""
    from filelock import FileLock

    folder = writable(cache_folder()).absolute() / key
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "done").exists():
            make(folder)
            (folder / "done").touch()
    return folder
