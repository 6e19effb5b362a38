"""club_sheets.py in bulk: `kibitz stats examples/club_night.txt --plugin examples/club_columns.py`."""

import polars as pl

from logparse.grammar import Grammar, Records, chars_except, integer, one_of, record
from logparse.plugins import CARD, OhHellHand, Suit, column_format

NAME = chars_except(" ,", "a name")
BID: Grammar[object] = record(dict, "{player} {tricks}", player=NAME, tricks=integer("a bid", most_digits=2))
SHEET: Grammar[object] = record(
    dict,
    "Table {table}, {trump} are trumps\nBids: {bids}\n{leader} leads\n{tricks}\nEnd",
    table=integer("a table's number"),
    trump=one_of({suit.name.lower(): suit for suit in Suit}, "a suit such as hearts"),
    bids=BID.sep_by(", ", 1),
    leader=NAME,
    tricks=("  " >> CARD.sep_by(" ", 1).context("a trick")).sep_by("\n", 1),
)


def describe(sheets: pl.DataFrame) -> pl.DataFrame:
    players = pl.col("bids").list.eval(pl.element().struct["player"])
    return sheets.select(
        "trump",
        "tricks",
        players=players,
        game="table",
        bids=pl.col("bids").list.eval(pl.element().struct["tricks"]),
        leader=pl.concat_list("leader", players)
        .list.eval(pl.element().slice(1) == pl.element().first())
        .list.arg_max(),
        error=pl.when(~players.list.contains(pl.col("leader"))).then(pl.col("leader") + " leads, but has not bid"),
    )


FORMAT = column_format("club-columns", "The club's score sheets", OhHellHand, Records(SHEET, start="Table "), describe)
