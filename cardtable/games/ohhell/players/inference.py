"""What one seat can work out about another in Oh Hell."""

from typing import Annotated, NamedTuple

import numpy as np

from cardtable.players.schema import Feature
from cardtable.runtime.jit import kernel


class VoidClues(NamedTuple):
    """Log odds that an opponent who has not yet shown out of a suit holds none of it."""

    base: Annotated[float, Feature("Added to every case")]
    by_chance: Annotated[float, Feature("Times the log odds if the unseen cards lay at random", 1.0)]
    trump: Annotated[float, Feature("If the suit is trumps")]
    played: Annotated[float, Feature("For each card of the suit that the opponent has played")]
    trumps_played: Annotated[float, Feature("The same, if the suit is trumps")]
    discarded: Annotated[float, Feature("For each card of the suit that it threw on another suit")]
    others_void: Annotated[float, Feature("For each other opponent who has shown out of the suit")]
    progress: Annotated[float, Feature("Times the share of the hand's tricks already played")]


class RivalClues(NamedTuple):
    """The tricks that an opponent will take, judged once the bids are in."""

    fair_share: Annotated[float, Feature("Times the hand size over the number of players", 1.0)]
    my_surplus: Annotated[float, Feature("Times my expected tricks above a fair share, split among the others")]
    their_bid: Annotated[float, Feature("Times the opponent's bid above a fair share, where it is known")]
    other_bids: Annotated[float, Feature("Times the other opponents' known bids above their fair shares")]


@kernel
def void_log_odds(held: int, in_suit: int, unseen: int) -> float:
    """The log odds that `held` cards, drawn at random from `unseen`, miss all the `in_suit` ones."""
    chance = 1.0
    for drawn in range(held):
        chance *= max(unseen - in_suit - drawn, 0) / max(unseen - drawn, 1)
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return float(np.log(chance / (1 - chance)))
