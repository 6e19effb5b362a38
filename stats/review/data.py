"""One game's logs, as the parts of a review need them."""

from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from cardtable.players.schema import Profile, Strategy
from logparse.tables import EventTables
from stats.logged_rules import rules_of
from stats.models.positions import SEAT
from stats.review.grading import Grader
from stats.review.hands import usable_seats
from stats.review.options import ReviewOptions
from stats.summary.selection import only
from stats.tuning.method import TUNING_METHODS

RIVALS = "(rivals)"
_MOST_HANDS_CLONED = 8  # times the fewest that a clone takes


@dataclass(frozen=True)
class ReviewData:
    """One game's event tables, with the graders that the steps of a review share."""

    game: str
    tables: EventTables
    options: ReviewOptions
    _graders: dict[str | None, Grader] = field(default_factory=dict)

    @cached_property
    def seats(self) -> pl.DataFrame:
        return usable_seats(self.game, self.tables, self.options.seed)

    def grader(self, player: str | None = None) -> Grader:
        """A grader that expects a clone of the player's opponents, or of everyone."""
        if player not in self._graders:
            self._graders[player] = Grader(self.game, self._expecting_rivals_of(player), self.options.seed)
        return self._graders[player]

    def _expecting_rivals_of(self, player: str | None) -> Strategy:
        strategy, cloning, seats = (
            self.options.parameters[self.game],
            TUNING_METHODS[self.game].cloning,
            self.tables["seats"],
        )
        hands = (seats if player is None else seats.filter(player=player))["hand_id"].unique().sort()
        commonest = rules_of(self.game, self.tables, players=[] if player is None else [player]).hands
        if len(alike := hands.filter(hands.is_in(commonest.implode()))) >= cloning.fewest_hands:
            hands = alike  # since play differs with the rules
        hands = hands.gather_every(max(len(hands) // (_MOST_HANDS_CLONED * cloning.fewest_hands), 1))
        theirs = cloning.decisions(only(self.tables, hands)).where(pl.col("player").ne_missing(player))
        if (seen := theirs.rows.select(SEAT).n_unique()) < cloning.fewest_hands:
            return strategy
        rivals = Profile(hands=seen, clone=cloning.fit(theirs, strategy))
        return strategy.model_copy(update={"opponents": {RIVALS: rivals}, "against": RIVALS})
