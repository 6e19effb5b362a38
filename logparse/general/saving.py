"""Writing a grammar's tables to a folder, without destroying rows that cannot be made again."""

import hashlib
import json
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from cardtable.runtime.errors import UsageError
from cardtable.runtime.ownership import sha256_of
from cardtable.runtime.writing import locked, refuse_overwriting, replacing, write_text
from logparse.files.blocks import read_part
from logparse.files.finding import STORE_MANIFEST, TABLES_RECORD, TableFormat
from logparse.files.table_files import write_table
from logparse.general.reading import ParsedLogs

_OPENING_BYTES = 1 << 16  # by which a log is known again, once it has grown or been renamed


def save(logs: ParsedLogs, folder: Path, to: TableFormat) -> dict[str, Path]:
    """Write each table as `folder/TABLE.to`, and give the files.

    An earlier table is replaced if it is as kibitz wrote it, and all its logs are among these. Otherwise it is kept.
    """
    if (folder / STORE_MANIFEST).exists():
        raise UsageError(f"{folder} is an event store of card games: choose another folder")
    read = [(log.data, log.size) for log in logs.files if log.data and log.rows]
    files = {name: folder / f"{name}.{to}" for name in logs.schemas}
    for path in files.values():
        refuse_overwriting(path, [data for data, _ in read])
    openings = [[size, _opening(data, size)] for data, size in read]
    with locked(folder):
        record: dict[str, Any] = {}
        with suppress(OSError, ValueError):
            record = json.loads((folder / TABLES_RECORD).read_bytes())
        for path, rows in zip(files.values(), logs.tables(labelled=True).values(), strict=True):
            with replacing(path, partial(_can_be_made_again, record.get(path.name), read, openings)) as draft:
                write_table(rows, draft, path.suffix)
            record[path.name] = {"sha256": sha256_of(path), "logs": openings}
            write_text(folder / TABLES_RECORD, json.dumps(record), is_ours=lambda _: True)
    return files


def _opening(data: Path, size: int) -> str:
    return hashlib.sha256(read_part(data, 0, min(size, _OPENING_BYTES))).hexdigest()


def _can_be_made_again(
    entry: dict[str, Any] | None, read: list[tuple[Path, int]], same: list[Any], table: Path
) -> bool:
    if not entry or entry["sha256"] != sha256_of(table):
        return False
    unchanged = set(map(tuple, same))
    return all(
        any(size >= old_size and _opening(data, old_size) == opening for data, size in read)
        for old_size, opening in entry["logs"]
        if (old_size, opening) not in unchanged
    )
