"""`Coach`: what a game must provide for its decisions to be reviewed."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple

import numpy as np
import polars as pl
from typing_extensions import TypeVar

from cardtable.games.registry import PerGame
from cardtable.players.schema import Section, Strategy
from cardtable.players.search import SearchBot, Searcher
from cardtable.rules.events import Event
from cardtable.rules.game import View
from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.records import Floats, Ints
from cardtable.runtime.workers import Workers
from logparse.tables import EventTables
from stats.estimation.estimates import Estimate
from stats.review.advice import ClaimResult

SeatView = TypeVar("SeatView", bound=View, default=View)


@dataclass(frozen=True)
class Decision(Generic[SeatView]):
    """A logged choice, with what its player could see. It was made just before the event at `step`.

    `hands` is the truth by the view's seats, with 0 for cards that the log never shows; no grade may read it.
    `seats` gives the log's number for each of the view's seats. A view that is not `whole` lacks facts that the
    player had.
    """

    rules: RuleSet
    view: SeatView
    move: int
    event: Event
    step: int
    hands: tuple[int, ...]
    seats: tuple[int, ...]
    whole: bool = True

    @property
    def seat(self) -> int:
        return self.seats[self.view.seat]


class Explanation(NamedTuple):
    """Why one move is worse than another: the `fault` names the habit, and the `reason` is about this position.

    A reason has only facts that favour the better move, and is empty if none does.
    """

    fault: str
    reason: str


class RuleToTry(NamedTuple):
    """A rule of thumb that may mend some `faults`. `applied` gives a clone's policy with the rule followed."""

    text: str
    faults: Sequence[str]
    applied: Callable[[Any], Section]


def replacing(**tables: Mapping[str, float]) -> Callable[[Section], Section]:
    """The change to a policy that sets those tables of weights. A weight that is not named becomes 0."""

    def applied(policy: Section) -> Section:
        for name, weights in tables.items():
            table = getattr(policy, name)
            policy = policy.model_copy(update={name: type(table)(**{key: 0.0 for key, _ in table} | dict(weights))})
        return policy

    return applied


class Unit(NamedTuple):
    """The unit of a game's values, and the unit in which a game's worth of them is shown."""

    name: str = "points"
    rate: str = "points a game"
    games: int = 1

    def shown(self, a_game: Estimate) -> Estimate:
        low, high = (None if end is None else end * self.games for end in (a_game.low, a_game.high))
        return Estimate(a_game.n, a_game.value * self.games, low, high)


class Coach(ABC, Generic[SeatView]):
    """A game's side of the review.

    `searcher` values moves in the game's `unit`. A cost below `least_cost` is within the error of its models.

    A second of budget buys `graded_a_second` decisions, which are each judged on `samples` samples; or
    `checked_a_second` for the test of peeking; or the luck of `weighed_a_second` hands.
    """

    unit: ClassVar[Unit] = Unit()
    scope: ClassVar[str]  # the hands that can be graded
    samples: ClassVar[int]
    least_cost: ClassVar[float]
    graded_a_second: ClassVar[int]
    checked_a_second: ClassVar[int]
    weighed_a_second: ClassVar[int]
    moves_a_game: ClassVar[int]  # of all seats, roughly
    # The share of a peeker's gain that is put down to inferring better than our models do.
    allowance: ClassVar[float] = 0.25
    ending: ClassVar[int | None] = None  # the move by which a player ends its hand
    is_a_race: ClassVar[bool] = False  # so that `search` plays for the game, and may give up points for it
    winner_takes_all: ClassVar[bool] = False  # in a race in which only one side scores in a hand
    # Whether moves are graded against `heuristic`, among sound opponents. What `search` would gain against those in the
    # logs is then found apart.
    expects_sound_play: ClassVar[bool] = False
    rules_to_try: ClassVar[Sequence[RuleToTry]] = ()
    usual_worth: ClassVar[dict[str, float]]  # of each figure of luck. The first is of the cards dealt.

    searcher: Searcher[SeatView]

    def __init__(self, strategy: Strategy) -> None:
        self.strategy = strategy

    @staticmethod
    @abstractmethod
    def seats(tables: EventTables) -> pl.DataFrame:
        """The seats whose views can be rebuilt, each with about how many `moves` it made.

        It is `whole` if the log has all that the seat saw, and `open` if it also has the cards that it did not.
        """

    @staticmethod
    def totals(tables: EventTables) -> pl.DataFrame | None:
        """Each seat's `total` as the hand starts, if the deal does not say and it matters."""
        return None

    @staticmethod
    @abstractmethod
    def decisions(hand: Sequence[Event], totals: Sequence[int], /) -> Iterator[Decision[SeatView]]:
        """A hand's moves in order, as far as they can be rebuilt. Forced ones may be among them."""

    @staticmethod
    @abstractmethod
    def luck_figures(tables: EventTables, strategy: Any, /) -> pl.DataFrame:
        """Each seat's `result` and figures of luck, each with a mean of zero on a fair deal however anyone plays."""

    @staticmethod
    @abstractmethod
    def kind(view: SeatView) -> str:
        """What is being decided, as a plural: `bids`."""

    @staticmethod
    def name(view: SeatView, move: int) -> str:
        return str(view.legal[view.legal.index(move)])

    @staticmethod
    def alike(view: SeatView, move: int, other: int) -> bool:
        return move == other

    @staticmethod
    def peeking_would_help(view: SeatView) -> bool:
        """Whether a look at the other hands would help."""
        return True

    @staticmethod
    def advice(
        tables: EventTables, rules: str, strategy: Any, seconds: float, seed: int, workers: Workers
    ) -> list[ClaimResult]:
        return []

    @abstractmethod
    def circumstances(self, view: SeatView) -> Sequence[str]:
        """Phrases that are true of the position, and could follow a fault: `in hands of 10 to 12 cards`."""

    @abstractmethod
    def explain(self, view: SeatView, played: int, better: int) -> Explanation: ...

    def advise(self, view: SeatView, seed: int) -> int:
        """The move that a logged one is graded against."""
        return SearchBot(self.searcher, seed, self.samples, np.inf).choose(view)

    def usual_move(self, view: SeatView, seed: int) -> int:
        """The move of the player by which moves are played out."""
        return self.searcher.candidates(view, np.array([seed]))[0]

    @staticmethod
    def prospects(view: SeatView, played: int, better: int, values: Floats, /) -> str:
        """What made the better move better in the samples, if anything stands out. `values` has a column for each."""
        return ""

    @abstractmethod
    def sample_hidden_hands(self, view: SeatView, samples: int, stream: Ints) -> Ints:
        """By sample and seat, hands as likely as the view makes them."""

    def card_chances(self, view: SeatView, samples: int, stream: Ints) -> Floats:
        """By seat and card, the chance that the seat holds the card."""
        chances: Floats = (self.sample_hidden_hands(view, samples, stream)[:, :, None] >> np.arange(52) & 1).mean(
            axis=0
        )
        return chances

    @abstractmethod
    def hindsight(self, view: SeatView, moves: Ints, hands: Ints) -> Floats:
        """By sample and move, a quick guide to how the move fares if the cards lie so."""


COACHES = PerGame[type[Coach]](lambda parts: parts.coach, Coach, "review")
