"""What a format hands over for Oh Hell. Cards and suits are numbers."""

import polars as pl

# One row for each hand in each file.
HANDS = pl.Schema(
    {
        "source": pl.Int32(),
        "hand": pl.Int32(),
        "game": pl.Int32(),  # the line that the hand's game starts on
        "rules": pl.Categorical(),
        "time": pl.Int64(),  # with the cards, the hand's identity
        "size": pl.Int8(),  # of a hand with no cards, if the log gives it
        "trump": pl.Int8(),  # null if there are no trumps, or no cards and the log does not say
        "turned": pl.Int8(),
        "cards": pl.List(pl.Int8()),  # trick by trick, each in seat order; empty if they are not all known
        "trick_lines": pl.List(pl.Int32()),  # null if all are on the hand's line
        "order": pl.List(pl.Int8()),  # the seats from the first bidder on, as far as the log says
        "hint": pl.Int8(),  # a leader that is believed only if the hints of the whole game fit
    }
)

# One row for each seat that the file says something about.
CLAIMS = pl.Schema(
    {
        "source": pl.Int32(),
        "hand": pl.Int32(),
        "seat": pl.Int8(),
        "player": pl.Categorical(),
        "bid": pl.Int16(),
        "points": pl.Int16(),
        "taken": pl.Int16(),  # these two are for a hand with no cards
        "exact": pl.Boolean(),
        "seat_line": pl.Int32(),  # these three are null if on the hand's line
        "bid_line": pl.Int32(),
        "points_line": pl.Int32(),
    }
)

FRAMES = {"hands": HANDS, "claims": CLAIMS}
