"""The event store: a folder of event tables, which is itself a valid path to read."""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import get_args

import polars as pl

from cardtable.games.registry import GAMES
from cardtable.runtime.ownership import OutputFolder
from cardtable.runtime.writing import NOTICES, refuse_overwriting, remove
from logparse.files.finding import STORE_MANIFEST, TableFormat
from logparse.files.table_files import write_table
from logparse.pipeline.corpus import Corpus
from logparse.store import manifest
from logparse.tables import EventTables

_FORMATS: tuple[TableFormat, ...] = get_args(TableFormat)


@dataclass(frozen=True)
class TableSaver:
    """Puts a batch's tables in a scratch folder, from where they are joined into one file each.

    `labels` renames files in the tables.
    """

    scratch: Path
    needed: bool = True
    labels: Mapping[str, str] = field(default_factory=dict)

    def __call__(self, game: str, tables: EventTables) -> dict[str, Path]:
        files = {name: self.scratch / f"{game}-{name}-{secrets.token_hex(8)}.parquet" for name in tables if self.needed}
        relabelled = [pl.col("file").cast(pl.String).replace(self.labels).cast(pl.Categorical)] if self.labels else []
        for name, path in files.items():
            tables[name].with_columns(relabelled).write_parquet(path, compression="lz4")
        return files


class Store:
    """A store to bring up to date with a corpus. Give `saver` to `corpus.replay`, and its answers to `save`.

    Its tables are written in the format `to`, and in any other that it has them in already.
    """

    def __init__(self, folder: Path, corpus: Corpus, to: TableFormat = "parquet") -> None:
        self.folder, self.corpus = folder, corpus
        for path in self._tables(_FORMATS):
            refuse_overwriting(path, corpus.inputs)
        earlier = manifest.load(folder) if (folder / STORE_MANIFEST).exists() else None
        # Version 1 kept no record of its tables. Until each is written again, its Parquet files are taken for ours.
        self._unrecorded = set(self._tables(_FORMATS)) if earlier and earlier.version == 1 else set()
        self._output = OutputFolder(folder, lambda path: path in self._unrecorded and path.suffix == ".parquet")
        self._formats = [kind for kind in _FORMATS if kind == to or any(map(self._holds, self._tables([kind])))]
        read = [one for one in corpus.sources if one.status == "read"]
        contents = [(one.label, one.origin, one.sha256, one.edition) for one in read]
        self._identity = hashlib.sha256(
            repr((self._formats, contents, corpus.options.aliases, corpus.options.rules)).encode()
        ).hexdigest()
        games = {part.game for part in corpus.parts}
        whole = all(path.exists() for path in self._tables(self._formats) if path.parent.name in games)
        unchanged = earlier and earlier.current and earlier.tables == self._identity and whole
        labels = {one.name: one.label for one in read if one.name != one.label}
        self.saver = TableSaver(corpus.scratch, not unchanged, labels)

    def save(self, saved: Mapping[str, Sequence[Mapping[str, Path]]]) -> None:
        content = manifest.Content(list(self.corpus.sources), list(self.corpus.parts), self.corpus.diagnostics, "")
        if self.saver.needed:
            # Saved first with no claim on the tables, so that after a kill they are known to need writing.
            manifest.save(self.folder, content)
            content = manifest.load(self.folder)
            self._write_tables(saved)
        manifest.save(self.folder, replace(content, tables=self._identity))
        if kept := [source for source in self.corpus.sources if source.just_superseded]:
            others = f" and {len(kept) - 1:,} more" * (len(kept) > 1)
            NOTICES.warning(
                "The store keeps hands that are no longer in their log, as %s%s. --prune drops them.",
                kept[0].name,
                others,
            )

    def _write_tables(self, saved: Mapping[str, Sequence[Mapping[str, Path]]]) -> None:
        tables = [path for path in self._tables(self._formats) if path.parent.name in saved]
        for done, path in enumerate(tables, 1):
            pieces = [files[path.stem] for files in saved[path.parent.name]]
            with self._output.replacing(path) as draft:
                write_table(pl.scan_parquet(pieces, glob=False), draft, path.suffix)
            self.corpus.options.progress("Writing tables", done, len(tables))
        self._output.remove_the_rest()
        for path in self._unrecorded.difference(tables):
            remove(path, self._output.is_ours)

    def _holds(self, table: Path) -> bool:
        return table.exists() and (table in self._unrecorded or self._output.has_written(table))

    def _tables(self, formats: Sequence[TableFormat]) -> list[Path]:
        names = [self.folder / game.name / name for game in GAMES.values() for name in game.event_tables]
        return [name.with_suffix(f".{kind}") for kind in formats for name in names]
