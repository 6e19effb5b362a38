"""What the two formats share: neither names its players, and both may have other output among their lines."""

import polars as pl

from cardtable.games.cribbage.events import Reason
from logparse.formats import segments
from logparse.formats.interface import LINE, conform
from logparse.games.cribbage.transcript import UNREAD
from logparse.grammar import Lines
from logparse.pipeline.problems import Diagnostics

# Each author spells the reasons in their own way. The first pattern that a label has in it counts.
_LABELS = {
    "heel|nibs|^start|^cut": Reason.HEELS,
    "thirty|31": Reason.THIRTY_ONE,
    "fifteen|15": Reason.FIFTEEN,
    "pair|kind|trip": Reason.PAIR,
    "flush": Reason.FLUSH,
    "run|straight|sequence": Reason.RUN,
    "nob|jack": Reason.NOBS,
    r"^go\b|^last": Reason.GO,
}


def reason_of(label: pl.Expr) -> pl.Expr:
    return pl.coalesce(pl.when(label.str.contains(f"(?i){words}")).then(int(why)) for words, why in _LABELS.items())


def unread(
    rejected: pl.DataFrame,
    whole: pl.DataFrame,
    own: str,
    hands: pl.DataFrame,
    lines: Lines[object],
    diagnostics: Diagnostics,
) -> pl.DataFrame:
    """The rejected lines that start like the format's `own`, each in the hand before it. The others are stray.

    Each may be a piece of its `whole` line.
    """
    rejected = rejected.with_columns(faulty=pl.col("text").str.contains(own))
    diagnostics.stray(rejected.filter(~pl.col("faulty")))
    starts = hands.select("source", "hand", line="hand")
    placed = rejected.filter("faulty").join_asof(starts, on="line", by="source", check_sortedness=False)
    placed = segments.explained(placed, lines)
    placed = placed.join(whole.select("source", "line", whole="text"), on=LINE, maintain_order="left")
    placed = placed.with_columns(pl.col("column") + pl.col("whole").str.find(pl.col("text"), literal=True).fill_null(0))
    segments.report_between_hands(placed, pl.lit(False), diagnostics)
    return conform(placed.drop_nulls("hand"), UNREAD)
