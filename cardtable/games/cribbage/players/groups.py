"""The features of a few cards together: the four that are kept, or the two that are laid away."""

from typing import Annotated, NamedTuple

from cardtable.games.cribbage.scoring import above_lowest, combinations, copies, lowest_rank, pips
from cardtable.players.schema import Feature, copy_into, weigh
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, WeightTree


class Shape(NamedTuple):
    fifteens: Annotated[float, Feature("Each point that they score for fifteens", step=0.05)]
    pairs: Annotated[float, Feature("Each point that they score for pairs", step=0.05)]
    runs: Annotated[float, Feature("Each point that they score for runs", step=0.05)]
    barren: Annotated[float, Feature("They score nothing", step=0.1)]
    touching: Annotated[float, Feature("Each two ranks that are next to each other", step=0.1)]
    gaps: Annotated[float, Feature("Each two ranks with one between them", step=0.1)]
    fives: Annotated[float, Feature("Each two ranks that add up to 5", step=0.1)]
    elevens: Annotated[float, Feature("Each two ranks that add up to 11", step=0.1)]


# A table of a group's weights has one for each rank, and then the shape's.
WIDTH = 13 + len(Shape._fields)


@kernel
def shape_of(ranks: int) -> Shape:
    fifteens, pairs, runs = combinations(ranks)
    touching, gaps, fives, elevens = 0.0, 0.0, 0.0, 0.0
    while ranks:
        low, ranks = lowest_rank(ranks), above_lowest(ranks)
        others = ranks
        while others:
            high, others = lowest_rank(others), above_lowest(others)
            touching += high - low == 1
            gaps += high - low == 2
            fives += pips(low) + pips(high) == 5
            elevens += pips(low) + pips(high) == 11
    barren = 1.0 * (fifteens + pairs + runs == 0)
    return Shape(1.0 * fifteens, 1.0 * pairs, 1.0 * runs, barren, touching, gaps, fives, elevens)


@kernel
def group_features(ranks: int, dealing: bool, row: Floats) -> None:
    """Fills a row for both roles' weights, the non-dealer's first."""
    row[:] = 0
    for rank in range(13):
        row[WIDTH * dealing + rank] = copies(ranks, rank)
    copy_into(row[WIDTH * dealing + 13 :], shape_of(ranks))


@kernel
def group_weight(by_role: WeightTree, dealing: bool, ranks: int) -> float:
    weights = by_role.dealer if dealing else by_role.non_dealer
    total = weigh(weights[13:], shape_of(ranks))
    while ranks:
        total += weights[lowest_rank(ranks)] * copies(ranks, lowest_rank(ranks))
        ranks = above_lowest(ranks)
    return total
