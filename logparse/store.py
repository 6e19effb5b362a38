"""The event store: a folder of event tables, which is itself a valid path to read."""

import hashlib
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

import polars as pl

from cardtable.games.registry import GAMES
from logparse import manifest
from logparse.corpus import Corpus
from logparse.files.finding import STORE_MANIFEST, TableFormat
from logparse.files.writing import replacing
from logparse.ledger import refuse_overwriting
from logparse.tables import Tables


@dataclass(frozen=True)
class TableSaver:
    """Puts a batch's tables in a scratch folder, from where they are joined into one file each."""

    scratch: Path
    needed: bool = True

    def __call__(self, game: str, tables: Tables) -> dict[str, Path]:
        files = {name: self.scratch / f"{game}-{name}-{secrets.token_hex(8)}.parquet" for name in tables if self.needed}
        for name, path in files.items():
            tables[name].write_parquet(path, compression="lz4")
        return files


class Store:
    """Give `saver` to `corpus.replay`, and its answers to `save`."""

    def __init__(self, folder: Path, corpus: Corpus, to: TableFormat = "parquet") -> None:
        self.folder, self.corpus, self.to = folder, corpus, to
        for path in (path for kind in get_args(TableFormat) for path in self._tables(kind)):
            refuse_overwriting(path, corpus.inputs)
        read = [(one.name, str(one.path), one.sha256, one.edition) for one in corpus.sources if one.status == "read"]
        self._identity = hashlib.sha256(repr((to, read, corpus.options.aliases)).encode()).hexdigest()
        self._earlier = manifest.load(folder) if (folder / STORE_MANIFEST).exists() else None
        games = {part.game for part in corpus.parts}
        whole = all(path.exists() for path in self._tables(to) if path.parent.name in games)
        unchanged = self._earlier and self._earlier.current and self._earlier.tables == self._identity and whole
        self.saver = TableSaver(corpus.scratch, needed=not unchanged)

    def save(self, saved: Mapping[str, Sequence[Mapping[str, Path]]]) -> None:
        content = manifest.Content(list(self.corpus.sources), list(self.corpus.parts), self.corpus.findings, "")
        if self.saver.needed:
            # Saved first with no claim on the tables, so that after a kill they are known to need writing.
            manifest.save(self.folder, content)
            content = manifest.load(self.folder)
            tables = [path for path in self._tables(self.to) if path.parent.name in saved]
            for done, path in enumerate(tables, 1):
                pieces = [files[path.stem] for files in saved[path.parent.name]]
                with replacing(path) as draft:
                    _WRITERS[self.to](pl.scan_parquet(pieces, glob=False), draft)
                self.corpus.options.progress("Writing tables", done, len(tables))
            self._remove_leftovers(set(tables))
        manifest.save(self.folder, replace(content, tables=self._identity))

    def _tables(self, kind: str) -> list[Path]:
        return [self.folder / game.name / f"{name}.{kind}" for game in GAMES.values() for name in game.event_tables]

    def _remove_leftovers(self, written: set[Path]) -> None:
        drafts = [*self.folder.glob(".kibitz-draft-*"), *self.folder.glob("*/.kibitz-draft-*")]
        earlier = [path for kind in get_args(TableFormat) for path in self._tables(kind)] if self._earlier else []
        for path in {*drafts, *earlier} - written:
            path.unlink(missing_ok=True)


def for_spreadsheets(rows: pl.LazyFrame) -> pl.LazyFrame:
    """Lists as words with `?` for unknown, and an apostrophe before text that a spreadsheet would run as a formula."""
    columns = []
    for name, dtype in rows.collect_schema().items():
        column = pl.col(name)
        if isinstance(dtype, pl.List):
            column = column.list.eval(pl.element().cast(pl.String).fill_null("?")).list.join(" ")
        if isinstance(dtype, pl.String | pl.Categorical | pl.List):
            column = column.cast(pl.String).str.replace(r"^(\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n])", "'$1")
        columns.append(column)
    return rows.select(columns)


_WRITERS: dict[str, Callable[[pl.LazyFrame, Path], object]] = {
    "parquet": lambda rows, path: rows.sink_parquet(path),
    "jsonl": lambda rows, path: rows.sink_ndjson(path),
    "csv": lambda rows, path: for_spreadsheets(rows).sink_csv(path),
}
