"""The options of a review: how much work it does, and where."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import call
from typing import TypeVar

from cardtable.games.registry import GAMES
from cardtable.players.parameters import Parameters
from cardtable.runtime.progress import Progress, quietly
from cardtable.runtime.workers import Workers
from stats.logged_rules import AskedRules

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class ReviewOptions:
    """The options of a review.

    `budget` is for each game, in about seconds of one core. It buys a fixed amount of work, so one seed gives one
    review. `top` is the most mistakes to list for a player. Each decision is graded under its own hand's rules, and
    `rules` are for what is simulated from the deal.
    """

    parameters: Parameters
    budget: float
    top: int
    seed: int = 0
    workers: Workers = field(default_factory=lambda: Workers(1))
    progress: Progress = quietly
    rules: AskedRules = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "seed", self.seed % 2**63)

    def tell(self, game: str, doing: str, done: int = 0, total: int = 1) -> None:
        self.progress(f"{GAMES[game].title}: {doing}", done, total)

    def run(self, game: str, doing: str, jobs: Sequence[Callable[[], Answer]]) -> list[Answer]:
        """Run the jobs. The first is done here, so that the workers find its kernels compiled."""
        self.tell(game, doing, 0, len(jobs) or 1)
        answers = [job() for job in jobs[:1]]
        for answer in self.workers.map(call, jobs[1:]) if len(jobs) > 2 else map(call, jobs[1:]):
            answers.append(answer)
            self.tell(game, doing, len(answers), len(jobs))
        return answers
