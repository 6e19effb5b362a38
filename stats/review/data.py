"""One game's logs, as the parts of a review need them."""

from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from cardtable.players.schema import Profile
from logparse.tables import EventTables
from stats.logged_rules import rules_of
from stats.models.positions import SEAT
from stats.review.coach import COACHES
from stats.review.grading import Grader
from stats.review.hands import usable_seats
from stats.review.options import ReviewOptions
from stats.summary.selection import only
from stats.tuning.method import TUNING_METHODS

RIVALS = "(rivals)"
_MOST_HANDS_CLONED = 8  # times the fewest that a clone takes


@dataclass(frozen=True)
class ReviewData:
    """One game's event tables, with the clones that the steps of a review share."""

    game: str
    tables: EventTables
    options: ReviewOptions
    _clones: dict[tuple[str | None, bool], Profile | None] = field(default_factory=dict)

    @cached_property
    def seats(self) -> pl.DataFrame:
        return usable_seats(self.game, self.tables, self.options.seed)

    def grader(self, player: str | None = None) -> Grader:
        """A grader that expects a clone of the player's opponents, or of everyone, if there are hands enough."""
        strategy = self.options.parameters[self.game]
        if rivals := self.clone(player):
            strategy = strategy.model_copy(update={"opponents": {RIVALS: rivals}, "against": RIVALS})
        return Grader(self.game, strategy, self.options.seed)

    def judge(self, player: str) -> Grader:
        """The grader that a player's mistakes are found by."""
        if not COACHES[self.game].expects_sound_play:
            return self.grader(player)
        return Grader(self.game, self.options.parameters[self.game], self.options.seed)

    def clone(self, player: str | None, itself: bool = False) -> Profile | None:
        """A clone of the player's opponents, or of the player `itself`."""
        if (player, itself) not in self._clones:
            self._clones[player, itself] = self._fitted(player, itself)
        return self._clones[player, itself]

    def _fitted(self, player: str | None, itself: bool) -> Profile | None:
        cloning, seats = TUNING_METHODS[self.game].cloning, self.tables["seats"]
        hands = (seats if player is None else seats.filter(player=player))["hand_id"].unique().sort()
        commonest = rules_of(self.game, self.tables, players=[] if player is None else [player]).hands
        if len(alike := hands.filter(hands.is_in(commonest.implode()))) >= cloning.fewest_hands:
            hands = alike  # since play differs with the rules
        hands = hands.gather_every(max(len(hands) // (_MOST_HANDS_CLONED * cloning.fewest_hands), 1))
        theirs = cloning.decisions(only(self.tables, hands)).where(pl.col("player").eq_missing(player) == itself)
        if (seen := theirs.rows.select(SEAT).n_unique()) < cloning.fewest_hands:
            return None
        return Profile(hands=seen, clone=cloning.fit(theirs, self.options.parameters[self.game]))
