"""SQLite's errors, reported as errors about a file."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def naming_database(path: Path) -> Iterator[None]:
    """Report a full disk or a damaged database as an `OSError` about `path`, which SQLite's own message leaves out."""
    try:
        yield
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except sqlite3.DatabaseError as error:
        raise OSError(0, str(error), str(path)) from None
