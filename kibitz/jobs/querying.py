"""SQL over tables."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from cardtable.runtime.errors import UsageError
from logparse.files.table_files import for_spreadsheets


def query(sql: str, tables: Mapping[str, pl.LazyFrame]) -> pl.DataFrame:
    # SQL takes a bare `user` for a function that polars lacks, and many logs have such a field.
    sql = re.sub(r"""'[^']*'|"[^"]*"|\b(user)\b""", lambda found: '"user"' if found[1] else found[0], sql)
    try:
        return pl.SQLContext(tables).execute(sql).collect(engine="streaming")
    except (pl.exceptions.PolarsError, OSError) as error:
        cause = str(error).split("\n\n")[0]
        hint = f"; the tables are {', '.join(tables)}" if "not found" in cause and "relation" in cause else ""
        raise UsageError(f"the query failed: {cause}{hint}") from None


def words_in(sql: str) -> set[str] | None:
    """The words of a query, among which are all the columns that it uses. None if it may use others too."""
    sql = re.sub(r"(?i)count\s*\(\s*\*\s*\)", "", sql)
    words = set(re.findall(r"\w+", sql))
    unnamed = "*" in sql or '"^' in sql or {"columns", "natural", "table"} & set(map(str.lower, words))
    return None if unnamed else words | {word.removesuffix("_") for word in words}


def event_tables(saved: Mapping[str, Sequence[Mapping[str, Path]]]) -> dict[str, pl.LazyFrame]:
    """Saved event tables, named as in `ohhell_bids`. When the logs hold one game, `bids` alone will do."""
    from cardtable.games.registry import GAMES
    from logparse.tables import schema_of

    tables = {}
    for game in GAMES.values():
        for name, event in game.event_tables.items():
            files = [batch[name] for batch in saved.get(game.name, ())]
            rows = pl.scan_parquet(files, glob=False) if files else pl.LazyFrame(schema=schema_of(event))
            # As text, so that LIKE and comparisons with any string work.
            tables[f"{game.name}_{name}"] = rows = rows.with_columns(_as_text(rows))
            if list(saved) == [game.name]:
                tables[name] = rows
    return tables


def as_csv(rows: pl.DataFrame) -> str:
    try:
        return for_spreadsheets(rows.lazy()).collect().write_csv()
    except pl.exceptions.PolarsError as error:
        raise UsageError(f"CSV cannot hold this result ({str(error).splitlines()[0]}): use --json") from None


def _as_text(rows: pl.LazyFrame) -> list[pl.Expr]:
    return [
        pl.col(name).cast(pl.List(pl.String) if isinstance(dtype, pl.List) else pl.String)
        for name, dtype in rows.collect_schema().items()
        if isinstance(dtype.inner if isinstance(dtype, pl.List) else dtype, pl.Enum | pl.Categorical)
    ]
