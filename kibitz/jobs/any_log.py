"""The jobs on a log that a user's grammar describes. They import no card game."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from cardtable.runtime.cluster import workers_for
from cardtable.runtime.progress import Progress, quietly
from cardtable.runtime.scratch import scratch_folder
from cardtable.runtime.writing import refuse_overwriting
from kibitz.jobs import querying, report_file
from logparse.general import reading
from logparse.general.grammar_file import GrammarFile
from logparse.general.reading import LogFile, ParsedLogs
from logparse.pipeline.problems import MOST_DESCRIBED, Problem


@dataclass(frozen=True)
class LogTables:
    """Logs that a grammar has read into memory: a polars table for each of its records, by name."""

    tables: dict[str, pl.DataFrame]
    totals: dict[str, int]
    files: Sequence[LogFile]
    problems: Sequence[Problem]


def read_with_grammar(
    *paths: str | os.PathLike[str], grammar: str | os.PathLike[str], workers: int | str = 1
) -> LogTables:
    """Read any logs by the records that the Python file `grammar` defines."""
    with parsed(list(map(Path, paths)), Path(grammar), workers) as logs:
        tables = {name: rows.collect() for name, rows in logs.tables().items()}
    return LogTables(tables, logs.totals, logs.files, logs.problems)


@contextmanager
def parsed(
    paths: Sequence[Path],
    grammar: Path,
    workers: int | str | None,
    progress: Progress = quietly,
    fields: Collection[str] | None = None,
    most_described: int = MOST_DESCRIBED,
) -> Iterator[ParsedLogs]:
    """Read logs into tables on disk, which last until the block ends. `fields` are the only ones that are wanted."""
    with workers_for(workers) as pool, scratch_folder() as scratch:
        pool.require_shared([*paths, grammar])
        yield reading.read(paths, GrammarFile(grammar, fields), scratch, pool, progress, most_described)


def fields_for(sql: str, grammar: Path) -> set[str] | None:
    """The fields that a query needs, or None for all. Raises `UsageError`, before any reading, if it cannot run."""
    with parsed([], grammar, 1) as nothing:
        querying.query(sql, nothing.tables())
    return querying.words_in(sql)


def write_report(logs: ParsedLogs, path: Path, grammar: Path) -> None:
    from reports.pages.log_report import render  # altair is slow to import

    refuse_overwriting(path, [grammar, *(one.file for one in logs.files if one.rows)])
    report_file.write_report(path, render(logs))
