"""What the cards gave in cribbage: the deal against the opponent's, and the starter against the rest of the pack."""

import numpy as np
import polars as pl

from cardtable.games.cribbage.players import discarding
from cardtable.games.cribbage.players.strategy import CribbageStrategy
from cardtable.games.cribbage.scoring import JACK, show_points
from cardtable.rules.bits import count, lowest
from cardtable.rules.cards import DECK
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, Ints, WeightTree
from logparse.tables import EventTables, numbers
from stats.games.cribbage.positions import discards_of
from stats.models.positions import SEAT

USUAL_WORTH = {"dealt": 0.9, "starter": 0.9}


def luck_figures(tables: EventTables, strategy: CribbageStrategy) -> pl.DataFrame:
    """Each seat's figures of luck, less its opponent's, as its result is."""
    rows = discards_of(tables).rows.filter(pl.len().over("hand_id") == 2)
    rows = rows.join(tables["cuts"].select("hand_id", "card"), on="hand_id").sort("hand_id", "role")
    dealt, laid = (numbers(rows[name]).reshape(-1, 2) for name in ("dealt", "laid"))
    found = np.zeros((len(dealt), len(USUAL_WORTH)))
    _judge(dealt, laid, numbers(rows["card"])[::2].copy(), strategy.policy.record(), found)
    by_role = np.stack([-found, found], axis=1).reshape(len(rows), len(USUAL_WORTH))
    rows = rows.select(SEAT).with_columns(**dict(zip(USUAL_WORTH, by_role.T, strict=True)))
    points = pl.col("points")
    return rows.join(tables["results"].select(*SEAT, result=2 * points - points.sum().over("hand_id")), on=SEAT)


@kernel
def _lead(dealer: int, other: int, dealer_lays: int, other_lays: int, starter: int) -> int:
    """The dealer's points in the shows and for heels, less the other's."""
    own = show_points(dealer & ~dealer_lays, starter, False) + show_points(dealer_lays | other_lays, starter, True)
    return own + 2 * (starter % 13 == JACK) - show_points(other & ~other_lays, starter, False)


@kernel
def _mean_lead(dealer: int, other: int, dealer_lays: int, other_lays: int) -> float:
    starters, total = DECK & ~(dealer | other), 0
    while starters:
        total += _lead(dealer, other, dealer_lays, other_lays, lowest(starters))
        starters &= starters - 1
    return total / count(DECK & ~(dealer | other))


@kernel
def _par(dealer: int, other: int, policy: WeightTree) -> float:
    dealer_lays = discarding.pairs_in(dealer)[discarding.discard_scores(dealer, True, policy).argmax()]
    return _mean_lead(
        dealer, other, dealer_lays, discarding.pairs_in(other)[discarding.discard_scores(other, False, policy).argmax()]
    )


@kernel
def _judge(dealt: Ints, laid: Ints, starters: Ints, policy: WeightTree, found: Floats) -> None:
    """The dealer's luck. The deal is set against the same cards the other way round."""
    for row, starter in enumerate(starters):
        other, dealer = dealt[row, 0], dealt[row, 1]
        found[row, 0] = (_par(dealer, other, policy) - _par(other, dealer, policy)) / 2
        found[row, 1] = _lead(dealer, other, laid[row, 1], laid[row, 0], starter)
        found[row, 1] -= _mean_lead(dealer, other, laid[row, 1], laid[row, 0])
