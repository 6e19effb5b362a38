"""A card club's Oh Hell score sheets: `kibitz stats examples/club_night.txt --plugin examples/club_sheets.py`."""

from typing import NamedTuple

from logparse.grammar import Records, chars_except, integer, one_of, record
from logparse.plugins import CARD, Card, OhHellHand, Suit, hand_format


class Bid(NamedTuple):
    player: str
    tricks: int


class Sheet(NamedTuple):
    table: int
    trump: Suit
    bids: list[Bid]
    leader: str
    tricks: list[list[Card]]


NAME = chars_except(" ,", "a name")
BID = record(Bid, "{player} {tricks}", player=NAME, tricks=integer("a bid"))
SHEET = record(
    Sheet,
    "Table {table}, {trump} are trumps\nBids: {bids}\n{leader} leads\n{tricks}\nEnd",
    table=integer("a table's number"),
    trump=one_of({suit.name.lower(): suit for suit in Suit}, "a suit such as hearts"),
    bids=BID.sep_by(", ", 1),
    leader=NAME,
    tricks=("  " >> CARD.sep_by(" ", 1).context("a trick")).sep_by("\n", 1),
)


def describe(sheet: Sheet) -> OhHellHand:
    players = [bid.player for bid in sheet.bids]
    if sheet.leader not in players:
        raise ValueError(f"{sheet.leader} leads, but has not bid")
    return OhHellHand(
        players=players,
        game=sheet.table,
        trump=sheet.trump,
        bids=[bid.tricks for bid in sheet.bids],
        leader=players.index(sheet.leader),
        tricks=sheet.tricks,
    )


FORMAT = hand_format("club-sheets", "The club's score sheets", OhHellHand, Records(SHEET, start="Table "), describe)
