"""A hand of Oh Hell, plainly described."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType

import numpy as np
import polars as pl

from cardtable.games.ohhell import GAME
from cardtable.games.ohhell.kernels import NO_TRUMPS, beats, points
from cardtable.games.ohhell.rules import RulesRecord
from cardtable.rules.cards import Card, Suit
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Ints, RecordArray
from logparse.formats.interface import Transcript, conform
from logparse.games.hand import MOST_POINTS, NUMBERS, Check, Hand, are_cards, flat, within
from logparse.games.ohhell.records import NO_POINTS
from logparse.games.ohhell.transcript import CLAIMS, HANDS
from logparse.tables import lists, numbers

_SEATS = pl.col("seats")
_BY_SEAT = ("bids", "points", "taken", "exact")
_MOST_TRICKS = 53


@dataclass(frozen=True, kw_only=True)
class OhHellHand(Hand):
    """A hand of Oh Hell.

    `players`, `bids` and `points` go round the table in the order of play, and `leader` is a place in them.

    With a `leader`, each trick lists its cards as they were played, and points that are left out are worked out.
    Without one, each trick is in seat order, and the leader is inferred where it can be proved.

    Where the cards are not all known, leave out `tricks`, and give what the log has of the hand's `size`, the tricks
    `taken` by each seat, and whether each bid was `exact`. `trump` is None in a hand without trumps.
    """

    game_name = "ohhell"
    columns = MappingProxyType(
        {
            "trump": pl.Int64(),
            "tricks": pl.List(NUMBERS),
            "bids": NUMBERS,
            "points": NUMBERS,
            "leader": pl.Int64(),
            "turned": pl.Int64(),
            "size": pl.Int64(),
            "taken": NUMBERS,
            "exact": pl.List(pl.Boolean),
        }
    )

    trump: Suit | None = None
    tricks: Sequence[Sequence[Card]] = ()
    bids: Sequence[int | None]
    points: Sequence[int | None] | None = None
    leader: int | None = None
    turned: Card | None = None
    size: int | None = None
    taken: Sequence[int | None] | None = None
    exact: Sequence[bool | None] | None = None

    @classmethod
    def rules_for(cls, rules: str, players: int) -> str:
        return GAME.describe(replace(GAME.rules(rules), players=players))

    @classmethod
    def checks(cls) -> Iterator[Check]:
        tallied = pl.any_horizontal(pl.col("size", "taken", "exact").is_not_null())
        yield Check((pl.col("tricks").list.len() == 0) & ~tallied, pl.lit("this hand has no trick"))
        for name in _BY_SEAT:
            count = pl.col(name).list.len()
            yield Check(count != _SEATS, pl.format(f"expected {{}} {name}, found {{}}", _SEATS, count))
        yield within("bids", pl.col("bids"), 0, MOST_POINTS)
        yield within("points", pl.col("points"), 1 - MOST_POINTS, MOST_POINTS)
        yield within("tricks", pl.col("taken"), 0, _MOST_TRICKS)
        yield within("a hand's size", pl.concat_list("size"), 1, _MOST_TRICKS)
        counts = pl.col("tricks").list.eval(pl.element().list.len().fill_null(0))
        odd = pl.when(counts.list.min() != _SEATS).then(counts.list.arg_min()).otherwise(counts.list.arg_max())
        uneven = (counts.list.min() != _SEATS) | (counts.list.max() != _SEATS)
        found = counts.list.get(odd, null_on_oob=True)
        yield Check(uneven, pl.format("expected {} cards in trick {}, found {}", _SEATS, odd + 1, found))
        yield are_cards(flat(pl.col("tricks")))
        yield are_cards(pl.concat_list("turned").list.drop_nulls())
        yield within("a suit", pl.concat_list("trump"), 0, len(Suit))
        yield within("a leader", pl.concat_list("leader"), 0, _SEATS)

    @classmethod
    def transcript(cls, hands: pl.DataFrame) -> Transcript:
        def by_seat(name: str, dtype: pl.DataType) -> pl.Expr:
            return pl.col(name).fill_null(pl.lit(None, dtype).repeat_by("seats"))

        seats = hands.select(
            "source",
            "hand",
            seat=pl.int_ranges("seats"),
            player="players",
            bid="bids",
            points=by_seat("points", pl.Int64()),
            taken=by_seat("taken", pl.Int64()),
            exact=by_seat("exact", pl.Boolean()),
            unscored=pl.col("points").is_null(),
        ).explode("seat", "player", "bid", *_BY_SEAT[1:], empty_as_null=False)
        names = hands["rules"].unique().to_list()
        rules = RulesRecord.array_of([GAME.rules(name).record() for name in names])
        facts = hands.select(
            "seats",
            pl.col("tricks").list.len(),
            pl.col("trump").fill_null(NO_TRUMPS),
            "leader",
            pl.col("rules").cast(pl.Enum(names)),
        )
        table = np.column_stack([numbers(column) for column in facts])
        cards = numbers(hands.select(flat(pl.col("tricks")).explode(empty_as_null=False)).to_series())
        due = np.full(len(seats), NO_POINTS)
        _follow_the_lead(table, rules, cards, numbers(seats["bid"]), due)
        seats = seats.with_columns(
            points=pl.when("unscored").then(pl.Series(due).replace(NO_POINTS, None)).otherwise("points")
        )
        hands = hands.with_columns(
            lists("cards", pl.Series(cards), table[:, 0] * table[:, 1]),
            order=(pl.int_ranges("seats") + pl.col("leader").fill_null(0)) % _SEATS,
        )
        order = pl.when(pl.col("leader").is_not_null()).then("order")
        return {"hands": conform(hands, HANDS, order=order), "claims": conform(seats, CLAIMS)}


@kernel
def _follow_the_lead(hands: Ints, rules: RecordArray[RulesRecord], cards: Ints, bids: Ints, due: Ints) -> None:
    """Put the tricks of each hand that has a leader into seat order, and fill in the points `due` to each seat."""
    first_card = first_seat = 0
    for players, size, trump, leader, rule_set in hands:
        won = np.zeros(players, np.int64)
        for first in range(first_card, first_card + (size * players if leader >= 0 else 0), players):
            played, best = cards[first : first + players].copy(), 0
            for place in range(players):
                cards[first + (leader + place) % players] = played[place]
                best = place if beats(played[place], played[best], trump) else best
            leader = (leader + best) % players
            won[leader] += 1
        for seat in range(players if leader >= 0 and size and not rules[rule_set].as_logged else 0):
            if bids[first_seat + seat] >= 0:
                due[first_seat + seat] = points(rules[rule_set], bids[first_seat + seat], won[seat])
        first_card, first_seat = first_card + size * players, first_seat + players
