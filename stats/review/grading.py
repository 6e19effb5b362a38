"""What one move costs against another.

The samples that pick the better move are never those that measure it, since whatever is picked for looking best looks
better than it is. So a cost is unbiased, and may come out below zero.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
import polars as pl

from cardtable.players.schema import Strategy
from cardtable.players.search import SEARCHERS, Searcher
from cardtable.rules.cards import cards_of
from cardtable.rules.events import Seat
from cardtable.rules.game import View
from cardtable.runtime.records import Floats
from cardtable.runtime.seeds import derive
from logparse.formats.interface import each
from stats.estimation.estimates import mean_of
from stats.review.coach import COACHES, Coach, Decision
from stats.review.hands import Hand

# A row for each choice. `choice` is its place among its seat's. `gain` is the part of `cost` that adds up over a hand.
# `fault` is empty where the two moves are alike, and `opposite` is what it would be were they the other way round.
GRADES = pl.Schema(
    {
        "game_id": pl.Int64(),
        "hand_id": pl.Int64(),
        "seat": pl.Int64(),
        "choice": pl.Int64(),
        "kind": pl.String(),
        "circumstances": pl.List(pl.String()),
        "played": pl.Int64(),
        "better": pl.Int64(),
        "cost": pl.Float64(),
        "gain": pl.Float64(),
        "fault": pl.String(),
        "opposite": pl.String(),
        "played_name": pl.String(),
        "better_name": pl.String(),
    }
)

Choice: TypeAlias = tuple[int, int, int]  # a hand, a seat, and the place among its choices

_PICKING, _MEASURING, _CONFIRMING, _SAMPLING = range(4)
_RUNS = 8  # of a second measurement. Each starts its sampling afresh, so their spread is an honest one.
_HANDS_SAMPLED, _MOST_ALTERNATIVES = 400, 4
NO_REASON = "no one cause stands out in the samples"


@dataclass(frozen=True)
class Alternative:
    """A move that was weighed, and what it gains on the one called better."""

    move: str
    gain: float


@dataclass(frozen=True)
class Mistake:
    """A move that cost something.

    `cost` lies from `low` to `high` at 95%. The move was made just before the event at `step` of its hand.
    """

    game: str
    file: str
    line: int
    player: str
    hand: str
    played: str
    better: str
    cost: float
    low: float
    high: float
    unit: str
    fault: str
    reason: str
    hand_id: int
    seat: int
    step: int
    alternatives: Sequence[Alternative]  # the best first


class CardChances(NamedTuple):
    """At a choice, the chance that each other seat holds each of the 52 cards; and those that it truly `held`."""

    step: int
    chances: dict[int, list[float]]
    held: dict[int, list[str]]


@dataclass(frozen=True)
class Grader:
    """Grades one game's decisions.

    Its answers follow from the seed and the hand alone, so they do not depend on how work is shared out.
    """

    game: str
    strategy: Strategy
    seed: int

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.game, self.strategy, self.seed)

    @cached_property
    def coach(self) -> Coach:
        return COACHES[self.game](self.strategy)

    def grade(self, seats: Sequence[tuple[Hand, int]], only: Collection[Choice] | None = None) -> pl.DataFrame:
        """Grade each logged move, or `only` some, against the coach's advice."""
        rows: list[tuple[object, ...]] = []
        for hand, seat in seats:
            choices = enumerate(hand.choices(seat))
            chosen = (one for one in choices if only is None or (hand.deal.hand_id, seat, one[0]) in only)
            rows += self.weigh(hand, chosen, self._played_and_advised, advised=True)
        return pl.DataFrame(rows, GRADES, orient="row")

    def _played_and_advised(self, decision: Decision) -> tuple[int, int]:
        return decision.move, self.coach.advise(decision.view, self._seed(decision, _PICKING))

    def weigh(
        self,
        hand: Hand,
        choices: Iterable[tuple[int, Decision]],
        moves: Callable[[Decision], Sequence[int]],
        advised: bool = False,
    ) -> Iterator[tuple[object, ...]]:
        """Rows of `GRADES` for one seat. `moves` gives the move played and its rival.

        Moves are played out by `heuristic`, so what they lose against its own choices adds up to what playing as it
        does would gain. What an `advised` rival gains beyond that is mostly one chance, met again and again until it is
        taken, so it counts once in a hand. So does any rival's chance to end the hand.
        """
        coach, bettered = self.coach, False
        for choice, decision in choices:
            view, (played, better), seed = decision.view, moves(decision), self._seed(decision, _MEASURING)
            cost, gain, faults = 0.0, 0.0, ["", ""]
            if not coach.alike(view, played, better):
                usual = coach.usual_move(view, seed)
                counted = usual if bettered else better
                weighed = list(dict.fromkeys([played, better, counted]))
                means = dict(zip(weighed, self._values(coach.searcher, view, weighed, seed).mean(axis=0), strict=True))
                cost, gain = means[better] - means[played], means[counted] - means[played]
                bettered |= not coach.alike(view, usual, better) and (advised or coach.ending in (played, better))
                faults = [coach.explain(view, *order).fault for order in ((played, better), (better, played))]
            where, names = (hand.deal.game_id, hand.deal.hand_id, decision.seat, choice), (played, better)
            figures = played, better, cost, gain, *faults, *(coach.name(view, move) for move in names)
            yield *where, coach.kind(view), coach.circumstances(view), *figures

    def confirm(
        self, hand: Hand, seat: int, choice: int, played: int, better: int, surely: bool = True
    ) -> Mistake | None:
        """Measure a mistake again. None if it costs nothing, or gave up points for a better chance of the game.

        If it must `surely` be one, its cost must also be clear of the noise.
        """
        coach, decision = self.coach, hand.choices(seat)[choice]
        view, seeds = decision.view, [derive(self._seed(decision, _CONFIRMING), run) for run in range(_RUNS)]
        runs = [self._values(coach.searcher, view, (played, better), seed) for seed in seeds]
        cost = mean_of(np.array(list(map(_gain, runs))))
        if cost.low is None or cost.high is None or cost.value <= 0:
            return None
        if surely and (cost.low <= 0 or cost.value < coach.least_cost):
            return None
        for_the_game = (_gain(self._values(self._for_the_game, view, (played, better), seed)) for seed in seeds[::2])
        if coach.is_a_race and sum(for_the_game) < 0:
            return None
        fault, reason = coach.explain(view, played, better)
        return Mistake(
            game=self.game,
            file=decision.event.file,
            line=decision.event.line,
            player=hand.players[seat],
            hand=" ".join(map(str, view.hand)),
            played=coach.name(view, played),
            better=coach.name(view, better),
            cost=cost.value,
            low=cost.low,
            high=cost.high,
            unit=coach.unit.name,
            fault=fault,
            reason="; ".join(filter(None, [reason, coach.prospects(view, played, better, np.concatenate(runs))]))
            or NO_REASON,
            hand_id=hand.deal.hand_id,
            seat=seat,
            step=decision.step,
            alternatives=self._ranked(view, {played: -cost.value, better: 0.0}, better, seeds),
        )

    def _ranked(self, view: View, gains: dict[int, float], better: int, seeds: Sequence[int]) -> list[Alternative]:
        """The moves whose `gains` on the better one are known, among the others that `search` would weigh."""
        coach, others = self.coach, list[int]()
        for move in coach.searcher.candidates(view, np.array(seeds[:1])):
            others += [move] * (not any(coach.alike(view, move, other) for other in (*gains, *others)))
        if others:
            runs = [self._values(coach.searcher, view, [better, *others], seed) for seed in seeds[:2]]
            first, *means = np.concatenate(runs).mean(axis=0).tolist()
            gains = gains | {move: mean - first for move, mean in zip(others, means, strict=True)}
        ranked = sorted(gains, key=lambda move: -gains[move])
        shown = [move for place, move in enumerate(ranked) if place < _MOST_ALTERNATIVES or move not in others]
        return [Alternative(coach.name(view, move), gains[move]) for move in shown]

    def card_chances(self, hand: Hand, seat: int) -> list[CardChances]:
        found, shown = [], {one.seat: one.cards or () for one in each(Seat, hand.events)}
        for decision in hand.choices(seat):
            stream = np.array([self._seed(decision, _SAMPLING)])
            by_seat = zip(decision.seats, self.coach.card_chances(decision.view, _HANDS_SAMPLED, stream), strict=True)
            chances = {other: row.tolist() for other, row in by_seat if other != seat and row.any()}
            truth = {
                other: cards_of(cards) or shown[other]
                for other, cards in zip(decision.seats, decision.hands, strict=True)
            }
            found.append(
                CardChances(decision.step, chances, {other: list(map(str, truth[other])) for other in chances})
            )
        return found

    @cached_property
    def _for_the_game(self) -> Searcher:
        return SEARCHERS[self.game](self.strategy)

    def _values(self, searcher: Searcher, view: View, moves: Sequence[int], seed: int) -> Floats:
        values = np.empty((self.coach.samples, len(moves)))
        searcher.trials(view, np.array([seed]))(np.array(moves, np.int64), values)
        return values

    def _seed(self, decision: Decision, purpose: int) -> int:
        return derive(
            derive(derive(self.seed, decision.event.hand_id), 2 * decision.step + (decision.move < 52)), purpose
        )


def _gain(values: Floats) -> float:
    return float((values[:, 1] - values[:, 0]).mean())
