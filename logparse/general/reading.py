"""From files to a table for each record of a grammar. The rows go to disk a block at a time."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

import polars as pl

from cardtable.runtime.errors import UsageError
from cardtable.runtime.ownership import sha256_of
from cardtable.runtime.progress import Progress, quietly
from cardtable.runtime.user_modules import blame
from cardtable.runtime.workers import Workers
from logparse.files import blocks
from logparse.files.blocks import LONGEST_LINE, Block, blocks_of, without_long_lines
from logparse.files.finding import Found, find, is_document
from logparse.files.unpacking import Plain, Unpacker, printable
from logparse.general.grammar_file import GrammarFile
from logparse.grammar.text import encoding_of, numbered_lines
from logparse.pipeline.problems import MOST_DESCRIBED, Cause, Diagnostic, Problem

_WORTH_SHARING_BYTES = 1 << 20  # for parsy, which reads about as much in the time that a process takes to start
_TOO_LONG = f"this line is longer than {LONGEST_LINE:,} characters, which is the limit"


@dataclass
class LogFile:
    """What became of one file. `label` is its name with no absolute path, and `errors` counts what did not fit."""

    file: str
    label: str
    status: Literal["read", "duplicate", "skipped", "broken"] = "read"
    reason: str = ""
    rows: int = 0
    errors: int = 0
    data: Path | None = None
    size: int = 0
    named: bool = False


class Fault(NamedTuple):
    """The text that did not fit on some lines of a file, or None if it was too long to try."""

    file: int
    lines: list[int]
    text: str | None


@dataclass
class ParsedLogs:
    """Logs that a grammar has read. `rows` counts each table's rows, and `problems` describes each file's first."""

    files: list[LogFile]
    schemas: Mapping[str, pl.Schema]
    pieces: dict[str, list[Path]] = field(default_factory=dict)
    rows: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)

    def tables(self, labelled: bool = False) -> dict[str, pl.LazyFrame]:
        """The tables, whose `file` is each one's name as it was given, or else its label."""
        names = pl.Series([one.label if labelled else one.file for one in self.files], dtype=pl.String)
        return {
            name: (
                pl.scan_ipc(self.pieces[name], glob=False) if name in self.pieces else schema.to_frame().lazy()
            ).with_columns(pl.col("file").replace_strict(range(len(names)), names, return_dtype=pl.String))
            for name, schema in self.schemas.items()
        }

    @property
    def totals(self) -> dict[str, int]:
        statuses = Counter(one.status for one in self.files)
        files = {f"files_{status}": statuses[status] for status in ("read", "duplicate", "skipped", "broken")}
        return files | {"rows": self.rows.total(), "errors": sum(one.errors for one in self.files), "warnings": 0}


def read(
    paths: Iterable[str | os.PathLike[str]],
    grammar: GrammarFile,
    scratch: Path,
    workers: Workers,
    progress: Progress = quietly,
    most_described: int = MOST_DESCRIBED,
) -> ParsedLogs:
    """Read the logs under `paths`. The tables last as long as the folder `scratch` does."""
    reader = grammar.reader
    empty = reader.read(_lines_of(0, "", 1))
    logs = ParsedLogs(_files(find(paths), scratch), {name: empty[kind].schema for name, kind in reader.kinds.items()})
    faults: dict[int, list[Fault]] = {}
    size, done = sum(one.size for one in logs.files if one.status == "read"), 0
    for result in _results(_jobs(logs.files, grammar, scratch, most_described), grammar, size, workers):
        for table, (piece, by_file) in result.tables.items():
            logs.pieces.setdefault(table, []).append(piece)
            logs.rows[table] += by_file.total()
            for file, rows in by_file.items():
                logs.files[file].rows += rows
        for file, errors in result.errors.items():
            logs.files[file].errors += errors
        for fault in result.faults:
            if len(its := faults.setdefault(fault.file, [])) < most_described:
                its.append(fault)
        progress("Parsing logs, in MB", (done := done + result.size) >> 20, size >> 20)
    for number, log in enumerate(logs.files):
        logs.problems += _problems(log, faults.get(number, []), grammar, others_fit=bool(logs.rows))
    return logs


def _files(found: Sequence[Found], scratch: Path) -> list[LogFile]:
    """The files with any archives unpacked. Those that are not text, or are copies, are set aside."""
    files, unpacker = [], Unpacker(scratch)
    for one in found:
        name = printable(str(one.path))
        aside = "an event store" if one.is_store else one.skipped
        plains = [Plain(name, one.path, None, aside, one.error)] if aside or one.error else unpacker.unpack(one)
        for plain in plains:
            label = printable(one.label) + plain.name.removeprefix(name) if plain.name.startswith(name) else plain.name
            files.append(log := LogFile(plain.name, label, data=plain.data, named=one.named and len(plains) == 1))
            if plain.data is None:
                log.status, log.reason = ("broken", plain.error) if plain.error else ("skipped", plain.skipped)
            elif is_document(plain.path) and not log.named:
                log.status, log.reason = "skipped", "a document or a program"
            elif not (plain.start and encoding_of(plain.start)):
                log.status, log.reason = "skipped", "not text" if plain.start else "empty"
            else:
                log.size = plain.data.stat().st_size
    sizes, originals = Counter(log.size for log in files), dict[str, LogFile]()
    for log in files:
        original = (
            originals.setdefault(sha256_of(log.data), log) if log.data and log.size and sizes[log.size] > 1 else log
        )
        if original is not log:
            log.status, log.reason = "duplicate", f"a copy of {original.label}"
    return files


class _Result(NamedTuple):
    tables: dict[str, tuple[Path, Counter[int]]]  # a piece of each, and its rows from each file
    errors: Counter[int]
    faults: list[Fault]
    size: int


@dataclass(frozen=True)
class _Job:
    """A task for a worker: to read some blocks, each with its file's number, into files named after `stem`."""

    grammar: GrammarFile
    blocks: Sequence[tuple[int, Block]]
    stem: Path
    most_described: int

    def run(self) -> _Result:
        frames, faults = [], []
        for file, block in self.blocks:
            text, too_long = without_long_lines(block.text())
            frames.append(_lines_of(file, text, block.first_line))
            faults += [Fault(file, [block.first_line + line], None) for line in too_long]
        reader, tables = self.grammar.reader, {}
        try:
            parsed = reader.read(pl.concat(frames, rechunk=True))
        except Exception as error:
            raise UsageError(f"the grammar failed: {blame(error)}") from None
        for place, (table, kind) in enumerate(reader.kinds.items()):
            if len(rows := parsed[kind]):
                rows.write_ipc(piece := self.stem.with_suffix(f".{place}.arrow"))
                tables[table] = piece, _by_file(rows)
        errors = _by_file(parsed.rejected) + Counter(fault.file for fault in faults)
        first = parsed.rejected.filter(pl.int_range(pl.len()).over("file") < self.most_described)
        numbers = "_lines" if "_lines" in first else pl.concat_list("line")
        faults += map(Fault._make, first.select("file", numbers, "text").rows())
        return _Result(
            tables, errors, sorted(faults, key=lambda one: one[:2]), sum(block.size for _, block in self.blocks)
        )


def _lines_of(file: int, text: str, first_line: int) -> pl.DataFrame:
    return numbered_lines(text, first_line).select(pl.lit(file, pl.Int32).alias("file"), "line", "text")


def _by_file(rows: pl.DataFrame) -> Counter[int]:
    return Counter({file: count for count, file in rows["file"].rle().struct.unnest().rows()})


def _jobs(files: Sequence[LogFile], grammar: GrammarFile, scratch: Path, most_described: int) -> Iterator[_Job]:
    """A job for each block of a long file. Small files share one."""
    group: list[tuple[int, Block]] = []
    size = 0
    for number, log in enumerate(files):
        if log.data and log.status == "read":
            for block in blocks_of(Block(log.data, 0, log.size, 1), [grammar.reader.cut], scratch / f"plain-{number}"):
                group.append((number, block))
                if (size := size + block.size) > blocks.BLOCK_SIZE // 2:
                    yield _Job(grammar, group, scratch / f"rows-{number}-{block.start}", most_described)
                    group, size = [], 0
    if group:
        yield _Job(grammar, group, scratch / "rows", most_described)


def _results(jobs: Iterator[_Job], grammar: GrammarFile, size: int, workers: Workers) -> Iterator[_Result]:
    """Each job's result in turn. polars needs only threads, which start at once, and parsy needs processes."""
    reader = grammar.reader
    if size <= _WORTH_SHARING_BYTES:
        yield from map(_Job.run, jobs)
    elif type(workers) is not Workers or not reader.lines.is_all_in_bulk:
        yield from workers.map(_Job.run, jobs)
    else:
        threads = ThreadPoolExecutor(workers.count)
        try:
            yield from threads.map(_Job.run, jobs)
        finally:
            threads.shutdown(cancel_futures=True)


def _problems(log: LogFile, faults: list[Fault], grammar: GrammarFile, others_fit: bool) -> list[Problem]:
    """The file's problems. One that was merely found, and of which nothing fits, is skipped as another kind of file."""
    if log.status == "broken":
        log.errors = 1
        return [Problem(log.file, 1, 1, "error", log.reason)]
    is_foreign = log.errors and not log.rows and not log.named and others_fit
    problems = []
    for _, lines, text in faults[:1] if is_foreign else faults:
        failed = None if text is None else grammar.reader.failure(text, lines)
        line, cause = (failed.line, Cause(failed.cause, failed.column)) if failed else (lines[0], Cause(_TOO_LONG))
        problems.append(Diagnostic(0, line, "error", cause).as_problem(log.file, failed.excerpt if failed else "", str))
    if is_foreign:
        log.status, log.errors = "skipped", 0
        log.reason = f"no line of it fits; on line {problems[0].line}, {problems[0].message}"
    return [] if is_foreign else problems


class CauseGroup(NamedTuple):
    """The problems that have one cause, and the first of them."""

    cause: str
    lines: int
    example: Problem


def by_cause(problems: Sequence[Problem]) -> list[CauseGroup]:
    """The problems grouped by what was expected, the commonest first."""
    groups: dict[str, list[Problem]] = {}
    for problem in problems:
        groups.setdefault(problem.message.rpartition(", found ")[0] or problem.message, []).append(problem)
    return sorted((CauseGroup(cause, len(its), its[0]) for cause, its in groups.items()), key=lambda one: -one.lines)
