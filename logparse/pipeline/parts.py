"""Transcripts on disk, a few megabytes of log at a time, so that memory does not grow with the input."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import NamedTuple

import polars as pl

from logparse.files import blocks
from logparse.files.blocks import LONGEST_LINE, Block, without_long_lines
from logparse.files.log_text import LogText
from logparse.formats.interface import GAME_LOGS, Transcript
from logparse.formats.registry import Formats
from logparse.pipeline.joined import may_be_joined
from logparse.pipeline.problems import Cause, Diagnostics
from logparse.pipeline.sources import Source
from logparse.pipeline.strays import warn_of_unread_hands


@dataclass(frozen=True)
class Part:
    """A transcript on disk.

    `sources` maps the source numbers in the part's files to today's. Rows of any other source are dead.
    """

    game: str
    files: Mapping[str, Path]
    hands: int
    sources: Mapping[int, int]
    has_dead_rows: bool = False

    def frame(self, name: str) -> pl.LazyFrame:
        path, schema = self.files.get(name), GAME_LOGS[self.game].stored_frames[name]
        # An earlier release's store may lack a frame or a column.
        if path is None:
            rows = schema.to_frame().lazy()
        elif path.suffix == ".parquet":
            rows = pl.scan_parquet(path, glob=False, schema=schema, missing_columns="insert", extra_columns="ignore")
        else:
            rows = pl.scan_ipc(path, glob=False)
        if not self.has_dead_rows and all(old == new for old, new in self.sources.items()):
            return rows
        renumbered = pl.col("^(line_)?source$").replace_strict(self.sources, default=None, return_dtype=pl.Int32)
        return rows.with_columns(renumbered).drop_nulls("source")

    def load(self) -> Transcript:
        return {name: self.frame(name).collect() for name in GAME_LOGS[self.game].stored_frames}

    def keeping(self, numbers: Mapping[int, int]) -> "Part":
        """The part with only the sources in `numbers`, renumbered by it."""
        kept = {stored: numbers[source] for stored, source in self.sources.items() if source in numbers}
        return Part(self.game, self.files, self.hands, kept, self.has_dead_rows or len(kept) < len(self.sources))

    def filtered(self, condition: pl.Expr, stem: Path) -> "Part":
        """A new part with only the rows that fit, in files whose names start with `stem`."""
        transcript = {name: rows.filter(condition) for name, rows in self.load().items()}
        return Part.written(self.game, transcript, self.sources.values(), stem)

    @classmethod
    def written(cls, game: str, transcript: Transcript, sources: Iterable[int], stem: Path) -> "Part":
        frames = GAME_LOGS[game].stored_frames
        files = {name: stem.with_name(f"{stem.name}-{game}-{name}.arrow") for name in frames}
        for name, path in files.items():
            transcript.get(name, frames[name].to_frame()).write_ipc(path)
        return cls(game, files, len(transcript["hands"]), {source: source for source in sources})


class SourceBlock(NamedTuple):
    """A block, with the number, the path and the first lines of its source."""

    source: int
    path: PurePath
    head: str
    block: Block


@dataclass(frozen=True)
class Job:
    """A task for a worker: to parse blocks of one format."""

    formats: Formats
    format: str
    blocks: Sequence[SourceBlock]
    stem: Path

    @property
    def size(self) -> int:
        return sum(block.size for *_, block in self.blocks)

    def run(self) -> "Parsed":
        diagnostics = Diagnostics()
        logs = [
            log for piece in self.blocks for log in _load(*piece, self.formats[self.format].long_lines, diagnostics)
        ]
        transcripts = self.formats[self.format].transcribe(logs, diagnostics) if logs else {}
        untidy = {source for (source, what), count in diagnostics.counts.items() if count and what != "duplicate"}
        joined = may_be_joined([log for log in logs if log.source in untidy], self.format, self.formats)
        warn_of_unread_hands(logs, transcripts.values(), diagnostics)
        parts = [Part.written(game, its, (log.source for log in logs), self.stem) for game, its in transcripts.items()]
        return Parsed([part for part in parts if part.hands], diagnostics, joined)


class Parsed(NamedTuple):
    """What a job gives. `joined` has the sources that may hold more than one format or layout."""

    parts: list[Part]
    diagnostics: Diagnostics
    joined: set[int]


def plan_jobs(sources: Iterable[tuple[int, Source]], formats: Formats, stem: Path) -> list[Job]:
    """Jobs that write to files named after `stem`. Small logs share a job, and the two of a pair always do."""
    by_format: dict[str, list[tuple[int, Source]]] = {}
    for number, source in sources:
        by_format.setdefault(source.format, []).append((number, source))
    groups = [
        (name, group)
        for name, its_sources in by_format.items()
        for group in _filled(its_sources, formats[name].blocks_at_once)
    ]
    return [Job(formats, name, group, Path(f"{stem}-{number}")) for number, (name, group) in enumerate(groups)]


def _filled(sources: list[tuple[int, Source]], at_once: int) -> Iterator[list[SourceBlock]]:
    units: dict[tuple[object, int], list[SourceBlock]] = {}
    for number, source in sources:
        owner = min(source.path, source.companion) if source.companion else number
        for place, block in enumerate(source.blocks):
            units.setdefault((owner, place), []).append(SourceBlock(number, source.path, source.head, block))
    group: list[SourceBlock] = []
    size = 0
    for (_, place), unit in units.items():
        if group and ((place and at_once == 1) or size + unit[0].block.size > at_once * blocks.BLOCK_SIZE):
            yield group
            group, size = [], 0
        group += unit
        size += sum(block.size for *_, block in unit)
    yield group


def _load(
    source: int, path: PurePath, head: str, block: Block, long_lines: bool, diagnostics: Diagnostics
) -> Iterator[LogText]:
    try:
        text, too_long = (block.text(), []) if long_lines else without_long_lines(block.text())
    except OSError as error:
        diagnostics.add(source, block.first_line, "error", Cause(f"the file cannot be read: {error.strerror}"))
        return
    for line in too_long:
        cause = Cause(f"this line is longer than {LONGEST_LINE:,} characters, which is the limit")
        diagnostics.add(source, block.first_line + line, "error", cause)
    yield LogText(source, path, text, block.first_line, head or text[:20_000])
