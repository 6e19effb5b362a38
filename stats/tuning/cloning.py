"""A playable clone of each player with enough hands, and of all of them pooled."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from cardtable.players.schema import POOLED, Section, Strategy
from stats.estimation.estimates import Estimate, Measure, estimate_of
from stats.tuning.fitting import held_out
from stats.tuning.method import Cloning, Decisions

MOST_CLONES = 30  # in each game, of the players with the most hands

AGREEMENT = Measure("Agreement", "Of the player's real choices in games not fitted on, those that are made again.")


@dataclass(frozen=True)
class CloneCheck:
    """How often the clone, and `baseline`, pick the player's real move. None with too few games to hold any out."""

    player: str
    hands: int
    clone: Estimate | None
    baseline: Estimate | None

    @property
    def is_poor(self) -> bool:
        """Whether `baseline` is shown to pick more of the real moves than the clone does."""
        return bool(self.clone and self.baseline and self.baseline.above(self.clone))


def fit_clones(
    cloning: Cloning, everyone: Decisions, strategy: Strategy, preferred: pl.Series
) -> Iterator[tuple[Section, CloneCheck]]:
    """Fit the pooled clone, and then one for each of the players with the most of the `preferred` hands.

    A clone is fitted to those hands alone if they are enough, since play differs with the rules.
    """
    seat, wanted = pl.struct("hand_id", "seat"), pl.col("hand_id").is_in(preferred.implode())
    hands = everyone.rows.group_by("player").agg(wanted=seat.filter(wanted).n_unique(), hands=seat.n_unique())
    hands = hands.cast({"player": pl.String}).sort("wanted", "hands", "player", descending=[True, True, False])
    named = hands.filter(pl.col("player") != POOLED, pl.col("hands") >= cloning.fewest_hands).head(MOST_CLONES)
    for player, of_wanted, count in [(POOLED, hands["wanted"].sum(), hands["hands"].sum()), *named.rows()]:
        if count >= cloning.fewest_hands:
            theirs = everyone if player == POOLED else everyone.where(pl.col("player") == player)
            if cloning.fewest_hands <= of_wanted < count:
                theirs, count = theirs.where(wanted), of_wanted
            check = CloneCheck(player, int(count), *_agreements(cloning, theirs, strategy))
            yield cloning.fit(theirs, strategy), check


def _agreements(cloning: Cloning, decisions: Decisions, strategy: Strategy) -> list[Estimate | None]:
    held = pl.col("game_id").is_in(held_out(decisions.rows["game_id"].to_numpy()).tolist())
    unseen = decisions.where(held)
    if unseen.rows.is_empty():
        return [None, None]
    clones = cloning.fit(decisions.where(~held), strategy), None
    checks = (cloning.agreement(unseen, strategy.policy_of(clone)) for clone in clones)
    return [estimate_of(one, "agrees", "rate") for one in checks]
