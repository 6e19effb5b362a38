"""What the cards gave in gin: the deal against the opponent's, and each draw against the rest of the stock."""

import numpy as np
import polars as pl

from cardtable.games.gin.melds import points, unmelded, would_meld
from cardtable.games.gin.players.strategy import GinStrategy
from cardtable.rules.bits import count, lowest
from cardtable.rules.cards import DECK
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, Ints
from logparse.tables import EventTables, card_bits, numbers
from stats.models.positions import SEAT

USUAL_WORTH = {
    "dealt_deadwood": -0.4,
    "dealt_loose": -1.0,
    "dealt_outs": 0.7,
    "drawn_deadwood": -0.4,
    "drawn_loose": -1.0,
    "drawn_outs": 0.7,
    "drawn_knock": 5.0,
    "drawn_gin": 15.0,
    "drawn_late_loose": -1.0,
}
_DEALT = 3


def luck_figures(tables: EventTables, _: GinStrategy) -> pl.DataFrame:
    """Each seat's figures of luck, less its opponent's, as its result is."""
    seats = tables["seats"].select(*SEAT, held=card_bits(pl.col("cards")))
    seats = seats.filter(pl.col("held").is_not_null().all().over("hand_id")).sort(SEAT)
    deals = tables["deals"].join(seats, on="hand_id", how="semi").with_row_index("deal")
    turns = tables["draws"].join(deals.select("hand_id", "deal"), on="hand_id", maintain_order="left")
    thrown = tables["discards"].select("hand_id", "turn", thrown="card")
    turns = turns.join(thrown, on=["hand_id", "turn"], how="left", maintain_order="left")
    hands = np.column_stack(
        [numbers(seats["held"]).reshape(-1, 2), *(numbers(deals[one]) for one in ("upcard", "knock_limit"))]
    )
    found = np.zeros((len(deals), len(USUAL_WORTH)))
    _add_up(
        hands, np.column_stack([numbers(turns[one]) for one in ("deal", "seat", "card", "pickup", "thrown")]), found
    )
    by_seat = np.stack([found, -found], axis=1).reshape(len(seats), len(USUAL_WORTH))
    rows = seats.with_columns(**dict(zip(USUAL_WORTH, by_seat.T, strict=True)))
    rows = rows.join(tables["results"].select("hand_id", "winner", "points"), on="hand_id")
    result = pl.when(pl.col("winner") == pl.col("seat")).then("points").otherwise(-pl.col("points"))
    return rows.select(*SEAT, *USUAL_WORTH, result=result)


@kernel
def _worth(hand: int, unseen: int, limit: int, late: float) -> tuple[float, ...]:
    """The worth of ten cards, or of eleven before the highest loose one goes."""
    loose, spare = unmelded(hand), 0
    cards = loose * (count(hand) > 10)
    while cards:
        spare = cards & -cards if points(cards & -cards) > points(spare) else spare
        cards &= cards - 1
    loose &= ~spare
    left, outs = points(loose), count(would_meld(loose) & unseen & ~hand)
    return 1.0 * left, 1.0 * count(loose), 1.0 * outs, 1.0 * (left <= limit), 1.0 * (left == 0), late * count(loose)


@kernel
def _add_up(hands: Ints, turns: Ints, found: Floats) -> None:
    """Seat 0's luck. `hands` is played through."""
    stocks, made = np.empty(len(hands), np.int64), np.zeros(len(hands))
    for deal in range(len(hands)):
        stocks[deal] = DECK & ~(hands[deal, 0] | hands[deal, 1] | 1 << hands[deal, 2])
        for seat in range(2):
            worth = _worth(hands[deal, seat], stocks[deal], hands[deal, 3], 0.0)
            for column in range(_DEALT):
                found[deal, column] += (1 - 2 * seat) * worth[column]
    for row in range(len(turns)):
        deal, seat, drawn, thrown = turns[row, 0], turns[row, 1], turns[row, 2], turns[row, 4]
        cards, late = stocks[deal] * (1 - turns[row, 3]), made[deal] / (made[deal] + 12)
        while cards:
            card, cards = lowest(cards), cards & cards - 1
            share = (1 - 2 * seat) * ((card == drawn) - 1 / count(stocks[deal]))
            worth = _worth(hands[deal, seat] | 1 << card, stocks[deal], hands[deal, 3], late)
            for column in range(len(worth)):
                found[deal, _DEALT + column] += share * worth[column]
        stocks[deal], made[deal] = stocks[deal] & ~(1 << drawn), made[deal] + 1
        hands[deal, seat] = (hands[deal, seat] | 1 << drawn) & ~(1 << thrown if thrown >= 0 else 0)
