"""What a format hands over for gin: each hand as a list of steps. Cards are numbers, and lists of them bit sets."""

from collections.abc import Iterable

import polars as pl

from logparse.formats.interface import conform
from logparse.tables import card_bits

# The kinds of step, and the columns that each uses besides `seat`. Stores hold these numbers: add, never reorder.
(
    DEAL,  # cards and their number; no cards if the log never shows them
    START,
    TURN_UP,  # card
    DECLINE,  # card
    DRAW,  # card; number is 1 for a pickup, 0 for the stock, null if the log does not say
    DISCARD,  # card
    SHOW_HAND,  # cards and their number
    SHOW_UPCARD,  # card
    CALL,  # number is the `Ending`
    MELD,  # cards and their number
    LAY_OFF,  # card
    SHOW_DEADWOOD,  # cards, and their points in number
    AWARD,  # number; no seat if nobody scores
    VOID,
    FORFEIT,
    WIN,  # no seat if the game is drawn
    GAP,  # a line of the hand that could not be read, in a format that has no one else's lines
) = range(17)

# Those that only confirm what is known, or are part of the deal, make no event of their own.
NOT_EVENTS = (START, TURN_UP, SHOW_HAND, SHOW_UPCARD, SHOW_DEADWOOD)

HANDS = pl.Schema(
    {
        "source": pl.Int32(),
        "hand": pl.Int32(),
        "game": pl.Int32(),  # the line that the hand's game starts on
        "rules": pl.Categorical(),
        "time": pl.Int64(),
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
        "line_source": pl.Int32(),  # null unless the line is in another file
        "kind": pl.Int8(),
        "seat": pl.Int8(),
        "card": pl.Int8(),
        "cards": pl.Int64(),
        "number": pl.Int32(),
    }
)

# The lines within hands that could not be read. If a hand then fails, one of them may be why.
UNREAD = pl.Schema(
    {
        "source": pl.Int32(),
        "hand": pl.Int32(),
        "line": pl.Int32(),
        "faulty": pl.Boolean(),  # it starts like a line of the format; otherwise it is someone else's output
        "column": pl.Int32(),
        "message": pl.String(),
    }
)

FRAMES = {"hands": HANDS, "steps": STEPS, "unread": UNREAD}


def steps(kind: int | pl.Expr, rows: pl.DataFrame, *, part: int = 0, **columns: object) -> pl.DataFrame:
    """A step for each row. Steps of one line are ordered by `part`."""
    if isinstance(rows.schema.get("cards"), pl.List) and "cards" not in columns:
        listed = {} if "number" in rows or "number" in columns else {"number": pl.col("cards").list.len()}
        columns |= {"cards": card_bits(pl.col("cards")), **listed}
    return conform(rows, STEPS, kind=kind, **columns).with_columns(part=pl.lit(part, pl.Int8()))


def in_order(parts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(parts).sort("source", "line", "part", maintain_order=True).drop("part")
