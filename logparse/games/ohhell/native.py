"""Oh Hell in the `kibitz` format. Every list is in seat order, but for `order` itself."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from cardtable.games.ohhell.events import Bid, Deal, Play, Score
from cardtable.rules.cards import Card, Suit
from cardtable.rules.events import Event, Seat
from logparse.formats import segments
from logparse.formats.interface import PLACE, Transcript, conform, each
from logparse.formats.tokens import CARD, COUNT, SUIT
from logparse.games.ohhell.transcript import CLAIMS, HANDS
from logparse.grammar import Lines, integer, literal, one_of, record
from logparse.native.notation import CARDS, HAND_LINE, TIME, Notation, hands_in, or_unknown
from logparse.pipeline.problems import Cause, Diagnostics


class Hand(NamedTuple):
    size: int | None
    trump: Suit | None
    turned: Card | None
    time: int | None


class Order(NamedTuple):
    values: list[int | None]


class Bids(NamedTuple):
    values: list[int | None]


class Trick(NamedTuple):
    values: list[Card]


class Taken(NamedTuple):
    """In place of the tricks, where the cards are not known."""

    values: list[int | None]


class Exact(NamedTuple):
    """Whether each bid was made, where the tricks taken do not say."""

    values: list[bool | None]


class Points(NamedTuple):
    values: list[int | None]


_COUNTS = or_unknown(COUNT).sep_by(" ", 1)
LINES = Lines[object](
    record(Trick, "trick {values}", values=CARDS),
    record(
        Hand,
        "hand{size} trump {trump}{turned}{time}",
        size=(" size " >> COUNT).optional(),
        trump=SUIT | literal("none"),
        turned=(" turned " >> CARD).optional(),
        time=TIME,
    ),
    record(Order, "order {values}", values=or_unknown(integer("a seat", most_digits=1)).sep_by(" ", 1)),
    record(Bids, "bids {values}", values=_COUNTS),
    record(Points, "points {values}", values=or_unknown(integer(signed=True, most_digits=4)).sep_by(" ", 1)),
    record(Taken, "taken {values}", values=_COUNTS),
    record(Exact, "exact {values}", values=or_unknown(one_of({"yes": True, "no": False})).sep_by(" ", 1)),
    resume=r"\S",
    respell=True,
)

_PLAYING, _CLOSING = 3, 6
_STAGES: dict[type, int | pl.Expr] = {Hand: 0, Order: 1, Bids: 2, Trick: _PLAYING, Taken: 4, Exact: 5, Points: _CLOSING}


def transcribe(lines: pl.DataFrame, games: pl.DataFrame, diagnostics: Diagnostics) -> Transcript:
    parsed = LINES.read(lines.drop("game"))
    records = segments.outline(parsed, _STAGES)
    hands = hands_in(lines, records, games).select(*PLACE, *games.drop("source").columns)
    parts = {kind: segments.placed(parsed[kind], records) for kind in _STAGES}
    unread = segments.place_rejected(parsed.rejected.with_columns(faulty=True), records, _CLOSING)
    unread = segments.explained(unread, LINES)
    segments.report_between_hands(unread, HAND_LINE, diagnostics)

    faults = pl.concat([unread.drop_nulls("hand"), *_faults(hands, parts)], how="diagonal_relaxed")
    faults = faults.unique(PLACE, keep="first", maintain_order=True)
    diagnostics.broken(faults, lambda row: Cause(row["message"], row["column"] or 1))
    tricks = parts[Trick].group_by(PLACE).agg(cards=pl.col("values").explode(), trick_lines="line")
    for part in (
        parts[Hand].drop("line"),
        parts[Order].select(*PLACE, order="values"),
        parts[Bids].select(*PLACE, bid="values", bid_line="line"),
        parts[Points].select(*PLACE, points="values", points_line="line"),
        parts[Taken].select(*PLACE, taken="values"),
        parts[Exact].select(*PLACE, exact="values"),
        tricks,
    ):
        hands = hands.join(part, on=PLACE, how="left", maintain_order="left")
    hands = hands.join(faults, on=PLACE, how="anti", maintain_order="left").with_columns(pl.col("cards").fill_null([]))
    seats = hands.with_columns(seat=pl.int_ranges(pl.col("players").list.len())).explode(
        "seat", "players", "bid", "points"
    )
    seats = seats.with_columns(pl.col("taken", "exact").list.get("seat", null_on_oob=True))
    return {"hands": conform(hands, HANDS), "claims": conform(seats, CLAIMS, player=pl.col("players"))}


def _faults(hands: pl.DataFrame, parts: dict[type, pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """The lines that are missing or repeated, or that have not one entry for each seat."""
    seats = hands.select(*PLACE, seats=pl.col("players").list.len())
    values = pl.col("values")
    for kind, rows in parts.items():
        word = kind.__name__.lower()
        if kind not in (Taken, Exact):
            lacking = seats.join(rows, on=PLACE, how="anti")
            lacking = lacking.join(parts[Taken], on=PLACE, how="anti") if kind is Trick else lacking
            yield lacking.select(*PLACE, line="hand", message=pl.lit(f"this hand has no `{word}` line"))
        if kind is not Trick:
            again = rows.filter(~pl.struct(PLACE).is_first_distinct())
            yield again.select(*PLACE, "line", message=pl.lit(f"this hand already has its `{word}` line"))
        if kind is not Hand:
            uneven = rows.join(seats, on=PLACE).filter(values.list.len() != pl.col("seats"))
            message = pl.format("expected an entry for each of {} seats, found {}", "seats", values.list.len())
            yield uneven.select(*PLACE, "line", message=message)
    sized = parts[Hand].join(parts[Trick].group_by(PLACE).len(), on=PLACE).filter(pl.col("size") != pl.col("len"))
    yield sized.select(*PLACE, "line", message=pl.format("expected {} `trick` lines, found {}", "size", "len"))
    stated = values.list.drop_nulls()
    disordered = (stated.list.n_unique() < stated.list.len()) | (stated.list.max() >= values.list.len())
    yield parts[Order].filter(disordered).select(*PLACE, "line", message=pl.lit("expected each seat at most once"))
    mismatched = parts[Hand].filter(pl.col("turned") // 13 != pl.col("trump").fill_null(-1))
    yield mismatched.select(*PLACE, "line", message=pl.lit("the turned card is not of the trump suit"))


def write(hand: Sequence[Event]) -> Iterator[object]:
    (deal,), scores = each(Deal, hand), each(Score, hand)
    bids = {bid.seat: bid.bid for bid in each(Bid, hand)}
    cards = [play.card for play in sorted(each(Play, hand), key=lambda play: (play.trick, play.seat))]
    yield Hand(deal.size, deal.trump, deal.turned, deal.time)
    yield Order(list(deal.order))
    yield Bids([bids.get(score.seat) for score in scores])
    yield from (Trick(cards[first : first + len(scores)]) for first in range(0, len(cards), len(scores)))
    if not cards:
        yield Taken([score.tricks for score in scores])
        if any(score.tricks is None for score in scores):
            yield Exact([score.exact for score in scores])
    yield Points([score.points for score in scores])


def version(game: Sequence[Event]) -> int:
    """Version 1 has only Monash's scoring, and only hands with trumps and cards."""
    rules, scores = each(Deal, game)[0].rules, each(Score, game)
    name, *options = (part.partition("=")[0] for part in rules.split(","))
    plain = name == "monash" and set(options) <= {"players", "sizes", "hook", "trick_points", "squared"}
    whole = all(deal.trump is not None and 3 <= len(deal.order) <= 7 for deal in each(Deal, game))
    whole &= all(seat.cards for seat in each(Seat, game)) and all((score.points or 0) >= 0 for score in scores)
    return 1 if plain and whole else 2


NOTATION = Notation(LINES, transcribe, write, version=version)
