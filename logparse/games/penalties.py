"""Penalties, from a transcript to their table. They need no replay, and so are read alike in every game."""

import polars as pl

from cardtable.games.penalties import Penalty
from logparse.tables import event_table, schema_of

FRAME = pl.Schema(
    {
        "source": pl.Int32(),
        "hand": pl.Int32(),
        "line": pl.Int32(),
        "step": pl.Int32(),
        "seat": pl.Int8(),
        "fault": pl.Int8(),
        "reason": pl.String(),
    }
)


def tabulate(penalties: pl.DataFrame, deals: pl.DataFrame, files: pl.Series) -> pl.DataFrame:
    """The penalties of the hands that passed their replay."""
    if penalties.is_empty():
        return pl.DataFrame(schema=schema_of(Penalty))
    rows = penalties.with_columns(file=files.gather(penalties["source"]))
    rows = rows.join(deals.select("hand_id", "file", hand="line"), on=["file", "hand"])
    return event_table(Penalty, rows.sort("hand_id", "step", "line"), files)
