"""SQL over the event tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from cardtable.games.registry import GAMES
from cardtable.runtime.errors import UsageError
from logparse.files.spreadsheets import for_spreadsheets
from logparse.tables import schema_of


def query(sql: str, saved: Mapping[str, Sequence[Mapping[str, Path]]]) -> pl.DataFrame:
    """Run a query on saved event tables.

    Tables are named as in `ohhell_bids`. When the logs hold one game, `bids` alone will do.
    """
    tables = {}
    for game in GAMES.values():
        for name, event in game.event_tables.items():
            files = [batch[name] for batch in saved.get(game.name, ())]
            rows = pl.scan_parquet(files, glob=False) if files else pl.LazyFrame(schema=schema_of(event))
            # As text, so that LIKE and comparisons with any string work.
            tables[f"{game.name}_{name}"] = rows = rows.with_columns(_as_text(rows))
            if list(saved) == [game.name]:
                tables[name] = rows
    try:
        return pl.SQLContext(tables).execute(sql).collect(engine="streaming")
    except (pl.exceptions.PolarsError, OSError) as error:
        cause = str(error).split("\n\n")[0]
        hint = f"; the tables are {', '.join(tables)}" if "not found" in cause and "relation" in cause else ""
        raise UsageError(f"the query failed: {cause}{hint}") from None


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
