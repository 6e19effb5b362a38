"""The terminal: results on stdout, progress and problems on stderr. Users' text is never taken for markup."""

import errno
import logging
import os
import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache, wraps
from typing import TYPE_CHECKING, NoReturn

import typer

from cardtable.runtime import compiling
from cardtable.runtime.errors import UsageError

if TYPE_CHECKING:
    from polars import DataFrame

NOTHING_USABLE, WRONG_CALL = 1, 2

_ROWS_SHOWN = 200
_COMPILING = "Compiling for this machine. That can take up to a minute a game, and only the first time."
_QUIET_SECONDS, _LINE_EVERY_SECONDS = 1.0, 5.0


def harmless(text: str) -> str:
    """The text with its control characters spelled out, so that a log cannot drive the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text)


def echo(text: str = "") -> None:
    """Print a line of the result."""
    print(harmless(text))


def echo_wrapped(text: str) -> None:
    """Print sentences of the result, wrapped on a terminal, with a long line's rest under its start."""
    for line in harmless(text).split("\n"):
        if columns := _columns():
            margin = " " * (len(line) - len(line.lstrip(" -")))
            line = textwrap.fill(
                line, columns, subsequent_indent=margin, break_long_words=False, break_on_hyphens=False
            )
        print(line)


def echo_error(text: str) -> None:
    """Print a line on standard error."""
    print(harmless(text), file=sys.stderr)


def fail(message: str, status: int) -> NoReturn:
    echo_error(f"kibitz: {message}")
    raise typer.Exit(status)


def show_json(result: dict[str, object]) -> None:
    from kibitz.cli.json_text import pieces

    sys.stdout.writelines(pieces(result))
    print()


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]], title: str = "", left: int = 1) -> None:
    """Print a table. The first `left` columns are text and the others figures. Piped output is never wrapped."""
    from kibitz.cli.text_tables import print_table

    cells = [[harmless(str(cell)) for cell in row] for row in (headings, *rows)]
    print_table(harmless(title), cells[0], cells[1:], left, _columns())


def show_rows(rows: "DataFrame", csv: bool) -> None:
    """Print a query's result: all of it as CSV, or else its first rows as a table."""
    from kibitz.jobs.querying import as_csv

    if csv:
        sys.stdout.write(as_csv(rows))
        return
    show_table(rows.columns, rows.head(_ROWS_SHOWN).rows(), left=rows.width)
    if len(rows) > _ROWS_SHOWN:
        echo(f"... and {len(rows) - _ROWS_SHOWN:,} more rows, which --csv and --json print")


def _columns() -> int | None:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


class _Notices(logging.Handler):
    """Prints what the library says about the user's files."""

    def emit(self, record: logging.LogRecord) -> None:
        echo_error(record.getMessage())


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """The command, with the failures that are not our fault turned into a message and an exit status."""

    @wraps(command)
    def run(**arguments: object) -> None:
        for stream in (sys.stdout, sys.stderr):
            if reconfigure := getattr(stream, "reconfigure", None):
                reconfigure(errors="backslashreplace")
        notices = logging.getLogger("kibitz.files")
        notices.handlers, notices.propagate = [_Notices()], False
        try:
            command(**arguments)
            sys.stdout.flush()
        except UsageError as error:
            fail(str(error), WRONG_CALL)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except BrokenExecutor:
            fail("a worker process died, perhaps for want of memory: try fewer --workers", NOTHING_USABLE)
        except OSError as error:
            # Every writer of a file names it.
            place = error.filename or ("standard output" if error.errno == errno.ENOSPC else "")
            fail(f"{place}: {error.strerror}" if place else str(error), NOTHING_USABLE)
        finally:
            notices.handlers, notices.propagate = [], True

    return run


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """Show progress: a bar on a terminal, and elsewhere a line now and then."""
    with _bar() if sys.stderr.isatty() else _lines() as update, telling_of_compiling():
        yield update


def telling_of_compiling() -> AbstractContextManager[None]:
    """Explain the wait, once, if this process or a worker has to compile."""
    return compiling.listening(cache(lambda: echo_error(_COMPILING)))


@contextmanager
def _bar() -> Iterator[Callable[[str, int, int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda what, done, total: bar.update(
            task, description=what, completed=done, total=(total or 2 * done + 40) + 0.01
        )


@contextmanager
def _lines() -> Iterator[Callable[[str, int, int], None]]:
    shown, shown_at = "", time.monotonic()

    def update(what: str, done: int, total: int) -> None:
        nonlocal shown, shown_at
        if time.monotonic() - shown_at > (_LINE_EVERY_SECONDS if what == shown else _QUIET_SECONDS):
            echo_error(f"{what}: {done:,} of {total:,}")
            shown, shown_at = what, time.monotonic()

    yield update
