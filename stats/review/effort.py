"""How much work a review does, and where."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from operator import call
from typing import Any, Self, TypeVar

import polars as pl

from cardtable.games.registry import GAMES
from cardtable.matches.workers import Workers
from cardtable.players.parameters import Parameters
from cardtable.players.schema import Profile
from logparse.corpus import Progress
from logparse.tables import Tables
from stats.registry import ANALYSES
from stats.review.grading import Grader
from stats.selection import only
from stats.sharing import quietly

Answer = TypeVar("Answer")

RIVALS = "(rivals)"
_MOST_HANDS_CLONED = 8  # times the fewest that a clone takes


@dataclass(frozen=True)
class Effort:
    """`budget` is for each game, in about seconds of one core. It buys a fixed amount of work, so one seed gives one
    review. `top` is the most mistakes to list for a player."""

    parameters: Parameters
    budget: float
    top: int
    seed: int = 0
    workers: Workers = field(default_factory=lambda: Workers(1))
    progress: Progress = quietly

    def __post_init__(self) -> None:
        object.__setattr__(self, "seed", self.seed % 2**63)

    def share(self, part: float) -> Self:
        return replace(self, budget=part * self.budget)

    def tell(self, game: str, doing: str, done: int = 0, total: int = 1) -> None:
        self.progress(f"{GAMES[game].title}: {doing}", done, total)

    def run(self, game: str, doing: str, jobs: Sequence[Callable[[], Answer]]) -> list[Answer]:
        """The first is done here, so that the workers find its kernels compiled."""
        self.tell(game, doing, 0, len(jobs) or 1)
        answers = [job() for job in jobs[:1]]
        for answer in self.workers.map(call, jobs[1:]) if len(jobs) > 2 else map(call, jobs[1:]):
            answers.append(answer)
            self.tell(game, doing, len(answers), len(jobs))
        return answers

    def grader(self, game: str, tables: Tables, player: str | None = None) -> Grader:
        """A move's worth depends on who answers it, so this expects a clone of the player's opponents, or of all."""
        strategy, cloning, seats = self.parameters[game], ANALYSES[game].cloning, tables["seats"]
        hands = (seats if player is None else seats.filter(player=player))["hand_id"].unique().sort()
        hands = hands.gather_every(max(len(hands) // (_MOST_HANDS_CLONED * cloning.fewest_hands), 1))
        theirs: Any = cloning.decisions(only(tables, hands)).where(pl.col("player").ne_missing(player))
        if (seen := theirs.rows.select("hand_id", "seat").n_unique()) >= cloning.fewest_hands:
            rivals = Profile(hands=seen, clone=cloning.fit(theirs, strategy))
            strategy = strategy.model_copy(update={"opponents": {RIVALS: rivals}, "against": RIVALS})
        return Grader(game, strategy, self.seed)
