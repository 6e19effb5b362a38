"""Common advice about what happens in gin, tested on the logs."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from cardtable.games.gin.melds import deadwood
from cardtable.games.gin.players.inference import hand_chances
from cardtable.games.gin.players.strategy import GinStrategy
from cardtable.rules.bits import count, rank_bits
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, RecordArray
from logparse.tables import EventTables
from stats.estimation.estimates import Estimate, Measure, MeasureKind, estimate_of
from stats.games.gin.positions import Position, positions_of
from stats.review.advice import Claim, ClaimResult

_FEWEST_CASES = 20
_FACTS = ("their_deadwood", "their_pickups", "unseen_ranks", "paired_ranks", "named")
_SIXTH_DRAW, _TWELFTH_DRAW = 12, 24  # turns after which the opponent has drawn so often


def _fewer_pickups(saying: str, cases: str, others: str = "unrelated discards") -> Claim:
    meaning = f"Pickups in 100 {others}, less those in 100 {cases}."
    return Claim(saying, "logs", Measure("Fewer pickups in 100", meaning, "mean", digits=1), worthwhile=1.0)


NEIGHBOURS = _fewer_pickups(
    "What the opponent threw or passed over marks equal ranks and suit neighbours as low risk.", "such discards"
)
OFF_SUIT = _fewer_pickups("A rank away from their discard, off suit, is somewhat safe too.", "such discards")
KINGS = _fewer_pickups("With no such clue, a king is the safest card.", "unrelated kings", "other unrelated discards")
MELDED = Claim(
    "A pickup means a completed meld.",
    "logs",
    Measure("Pickups that meld", "Discards taken that were in the taker's best melds after that turn. The bar is 80%."),
    0.8,
)
NEAR = Claim(
    "After two pickups the opponent is near knocking.",
    "logs",
    Measure("Less deadwood", "How far its deadwood is below that of others at the same turn.", "mean", digits=1),
    worthwhile=2.0,
)
PAIRS = Claim(
    "If no card of a high rank has shown in six draws and you hold none, the opponent holds a pair of it.",
    "logs",
    Measure(
        "Ranks paired", "Of such ranks from ten to king, those of which it held two. The bar is half.", "rate", "w"
    ),
    0.5,
)
NAMED = Claim(
    "After a dozen draws the opponent's hand can be named.",
    "logs",
    Measure("Cards named", "Of the ten likeliest by the hand model, those held. The bar is 8.", "mean", digits=1),
    8.0,
)


def rulings(tables: EventTables, strategy: GinStrategy) -> Iterator[ClaimResult]:
    positions = positions_of(tables)
    _facts(positions.records, strategy.models.hand.record(), found := np.zeros((len(positions.rows), len(_FACTS))))
    rows = positions.rows.with_columns(**dict(zip(_FACTS, found.T, strict=True)))
    relation, seen, turn = pl.col("relation"), rows.filter("visible"), pl.col("turn")
    thrown = rows.drop_nulls("picked_up").with_columns(y=100.0 * pl.col("picked_up"))
    unrelated = relation == 5
    yield ClaimResult(NEIGHBOURS, _shortfall(thrown.filter(relation.is_in([1, 2, 3, 5])), ~unrelated))
    yield ClaimResult(OFF_SUIT, _shortfall(thrown.filter(relation >= 4), ~unrelated))
    yield ClaimResult(KINGS, _shortfall(thrown.filter(unrelated), pl.col("card").to_physical() % 13 == 12))
    yield ClaimResult(MELDED, _mean(thrown.filter("picked_up"), "fed_meld", "rate"))
    at_that_turn = seen.with_columns(y=pl.col("their_deadwood") - pl.col("their_deadwood").mean().over("turn"))
    yield ClaimResult(NEAR, _shortfall(at_that_turn, pl.col("their_pickups") >= 2))
    sixth = seen.filter(turn.is_in([_SIXTH_DRAW, _SIXTH_DRAW + 1]), pl.col("unseen_ranks") > 0)
    yield ClaimResult(PAIRS, _mean(sixth, "paired_ranks", "rate", "unseen_ranks"))
    yield ClaimResult(NAMED, _mean(seen.filter(turn.is_in([_TWELFTH_DRAW, _TWELFTH_DRAW + 1])), "named"))


def _mean(rows: pl.DataFrame, column: str, kind: MeasureKind = "mean", weights: str | None = None) -> Estimate | None:
    return estimate_of(rows, column, kind, weights) if len(rows) >= _FEWEST_CASES else None


def _shortfall(rows: pl.DataFrame, chosen: pl.Expr) -> Estimate | None:
    """The other rows' mean `y` less that of the chosen ones. Each row is replaced by its influence on that."""
    rows = rows.with_columns(sign=1 - 2 * chosen.cast(pl.Int8))
    if min((rows["sign"] == sign).sum() for sign in (1, -1)) < _FEWEST_CASES:
        return None
    y, sign = pl.col("y"), pl.col("sign")
    difference = y.filter(sign == 1).mean() - y.filter(sign == -1).mean()
    influence = sign * (y - y.mean().over("sign")) * pl.len() / pl.len().over("sign")
    return _mean(rows.with_columns(y=difference + influence), "y")


@kernel
def _facts(positions: RecordArray[Position], model: Floats, found: Floats) -> None:
    for row, position in enumerate(positions):
        public, theirs = position.public, position.theirs
        found[row, 0], found[row, 1] = deadwood(theirs), count(public.picked[1 - public.mover])
        shown = position.hand | public.piled | public.picked[0] | public.picked[1]
        for rank in range(9, 13):
            found[row, 2] += not shown & rank_bits(rank)
            found[row, 3] += not shown & rank_bits(rank) and count(theirs & rank_bits(rank)) > 1
        if public.turns + 1 >= _TWELFTH_DRAW:
            chances = hand_chances(public, position.hand, model)
            for _ in range(10):
                likeliest = chances.argmax()
                found[row, 4], chances[likeliest] = found[row, 4] + (theirs >> likeliest & 1), -1.0
