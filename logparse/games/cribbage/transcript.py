"""What a format hands over for cribbage: each hand as a list of steps. Cards are numbers, and their lists bit sets."""

from collections.abc import Iterable

import polars as pl

from logparse.formats.interface import conform
from logparse.tables import card_bits

# The kinds of step, and the columns that each uses besides `seat`. Stores hold these numbers: add, never reorder.
(
    DEAL,  # cards and their number
    DISCARD,  # cards and their number; no seat if the log's is not one
    CUT,  # card
    PLAY,  # card; number is the count, if given
    SHOW,  # cards, which may include the starter; card is the starter, if given; number is 1 for the crib, if known
    CLAIM,  # points in number, the new total, or both; the reason and cards, if given
    SHOW_TOTAL,  # total is the sum of the show's claims
    TOTAL,  # total is the seat's score
    LOGGED,  # number is all the seat's points in the hand, as the first log of it gave them
    WIN,
    UNITEMISED,  # the log does not list its points, so each is taken as claimed
) = range(11)

HANDS = pl.Schema(
    {
        "source": pl.Int32(),
        "hand": pl.Int32(),
        "game": pl.Int32(),  # the line that the hand's game starts on
        "rules": pl.Categorical(),
        "time": pl.Int64(),
        "dealer": pl.Int8(),  # null if the hand's first line is lost
        "total_0": pl.Int32(),  # the scores as the hand starts
        "total_1": pl.Int32(),
        "player_0": pl.Categorical(),
        "player_1": pl.Categorical(),
    }
)

# In order, hand by hand.
STEPS = pl.Schema(
    {
        "source": pl.Int32(),
        "hand": pl.Int32(),
        "line": pl.Int32(),
        "kind": pl.Int8(),
        "seat": pl.Int8(),
        "card": pl.Int8(),
        "cards": pl.Int64(),
        "number": pl.Int32(),
        "total": pl.Int32(),
        "reason": pl.Int8(),
    }
)

# The lines within hands that start like the format's own and could not be read.
UNREAD = pl.Schema(
    {"source": pl.Int32(), "hand": pl.Int32(), "line": pl.Int32(), "column": pl.Int32(), "message": pl.String()}
)

FRAMES = {"hands": HANDS, "steps": STEPS, "unread": UNREAD}


def steps(kind: int, rows: pl.DataFrame, **columns: object) -> pl.DataFrame:
    """A step for each row. Rows may have a `part`, which orders the steps of one line."""
    if "cards" in rows:
        listed = {"number": pl.col("cards").list.len()} if kind in (DEAL, DISCARD) else {}
        columns |= {"cards": card_bits(pl.col("cards").list.unique()), **listed}
    return conform(rows, pl.Schema(STEPS | {"part": pl.Int32()}), kind=kind, **columns)


def in_order(parts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(parts).sort("source", "line", "part", maintain_order=True)
