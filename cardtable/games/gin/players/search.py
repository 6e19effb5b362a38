"""Gin's side of the search: each sampled hand is played out, and valued by the chance of then winning the game."""

from collections.abc import Callable

import numpy as np

from cardtable.games.gin import kernels
from cardtable.games.gin.kernels import Public, State
from cardtable.games.gin.melds import deadwood, in_some_meld, unmelded
from cardtable.games.gin.players import baseline, heuristic, sampling
from cardtable.games.gin.players.inference import hand_chances, unknown_cards
from cardtable.games.gin.players.strategy import GinStrategy
from cardtable.games.gin.view import Action, GinView
from cardtable.players.schema import logistic, stacked, weigh
from cardtable.rules.bits import count, has, lowest
from cardtable.rules.cards import members
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Ints, WeightTree
from cardtable.runtime.seeds import below

_DISCARDS_TRIED = 3
_MERIT_RANGE = 8.0  # below the best discard's, in points of deadwood
SWAPS_FIRST, SWAPS_BETWEEN = 600, 30
_LONGEST_PLAY_OUT = 80  # turns


class GinSearcher:
    """Gin's `Searcher`.

    With `by_points`, a move's value is the hand's points, won or lost, whatever they do to the game.
    """

    samples = 600
    caution = 1.0  # the play-outs are rougher than the heuristic, and a gin hand is mostly luck

    def __init__(self, strategy: GinStrategy, by_points: bool = False) -> None:
        self._by_points = by_points
        theirs = strategy.policy_of(strategy.clones().get(strategy.against))
        self._policies = stacked([strategy.policy, theirs])
        self._models = strategy.models.record()
        self._state = kernels.State.zeros()

    def candidates(self, view: GinView, _stream: Ints) -> list[int]:
        public, hand, policy = view.public, view.held, self._policies[0]
        if Action.KNOCK in view.legal:
            if not view.deadwood:
                return [Action.KNOCK]
            return sorted(view.legal, reverse=not heuristic.knocks(public, hand, policy))
        if Action.TAKE in view.legal:
            takes = heuristic.takes(public, hand, policy)
            doubtful = takes or in_some_meld(hand, kernels.upcard(public))
            return sorted(view.legal, reverse=not takes)[: 1 + doubtful]
        chances = hand_chances(public, hand, policy["hand"])
        weighed = members(heuristic.worth_weighing(hand, kernels.legal(public, hand, int(view.just_drawn))))
        scores = {card: heuristic.merit(public, hand, card, chances, policy) for card in weighed}
        ranked = sorted(scores, key=lambda card: -scores[card])[:_DISCARDS_TRIED]
        return [card for card in ranked if scores[card] >= scores[ranked[0]] - _MERIT_RANGE]

    def trials(self, view: GinView, stream: Ints) -> Callable[[Ints, Floats], None]:
        public, hand, weights = view.public, view.held, self._models["whole_hand"]
        chances, evidence = hand_chances(public, hand, self._models["hand"]), sampling.evidence_of(public, hand)
        theirs = sampling.first_hand(evidence, stream)
        theirs = sampling.resample(evidence, theirs, sampling.log_odds(chances), weights, SWAPS_FIRST, stream)

        def run(moves: Ints, values: Floats) -> None:
            nonlocal theirs
            theirs = _try_moves(
                public, hand, theirs, chances, weights, self._policies, self._state, moves, values, stream
            )
            if not self._by_points:
                _to_chances(public, values)

        return run


@kernel
def game_chance(target: int, mine: int, theirs: int) -> float:
    """Roughly, the chance of winning from a score between equal players: a lead counts for more as the end nears."""
    if max(mine, theirs) >= target:
        return 1.0 * (mine >= target)
    return logistic((mine - theirs) / (3.2 * np.sqrt(2 * target - mine - theirs + 20)))


@kernel
def _to_chances(public: Public, values: Floats) -> None:
    mine, theirs = public.totals[public.mover], public.totals[1 - public.mover]
    for row in values:
        for place, points in enumerate(row):
            row[place] = game_chance(public.rules.target, mine + max(int(points), 0), theirs + max(-int(points), 0))


@kernel
def _quick_move(state: State, chances: Floats, policy: WeightTree) -> int:
    """The heuristic without its inference, and taking just the upcards that meld: several times as fast."""
    public = state.public
    hand = state.hands[public.mover]
    allowed = kernels.legal(public, hand, state.drawn)
    if public.phase == kernels.KNOCKING:
        knocks = deadwood(hand) == 0 or weigh(policy.knock, heuristic.knock_case(public, hand, chances)) > 0
        return kernels.KNOCK if knocks else kernels.PLAY_ON
    if public.phase != kernels.DISCARDING:
        card = kernels.upcard(public)
        takes = in_some_meld(hand, card) and count(unmelded(hand | 1 << card)) <= count(unmelded(hand))
        return (
            kernels.TAKE if takes and has(allowed, as_int64(kernels.TAKE)) else lowest(allowed & ~(1 << kernels.TAKE))
        )
    cards, unknown = allowed & unmelded(hand), unknown_cards(public, hand)
    cards = cards if cards else baseline.discards(hand, allowed)
    best, best_score = lowest(cards), -np.inf
    while cards & cards - 1 or (cards and best_score > -np.inf):
        card = lowest(cards)
        cards &= cards - 1
        score = weigh(policy.holding, heuristic.holding(public, hand & ~(1 << card), unknown, chances))
        if score > best_score:
            best, best_score = card, score
    return best


@kernel
def _try_moves(
    public: Public,
    hand: int,
    theirs: int,
    chances: Floats,
    weights: Floats,
    policies: WeightTree,
    state: State,
    moves: Ints,
    values: Floats,
    stream: Ints,
) -> int:
    """Fill in each move's points, won or lost, by sample. Gives the last hand sampled, to go on from."""
    me, table, blind = public.mover, state.public, np.full(52, 0.3)
    evidence, odds = sampling.evidence_of(public, hand), sampling.log_odds(chances)
    for sample in range(len(values)):
        theirs = sampling.resample(evidence, theirs, odds, weights, as_int64(SWAPS_BETWEEN), stream)
        stock = evidence.unknown & ~theirs
        for size in range(count(stock)):
            place = below(stream, size + 1)
            state.stock[size] = state.stock[place]
            state.stock[place] = lowest(stock)
            stock &= stock - 1
        for place in range(len(moves)):
            state.public = public
            state.hands[me], state.hands[1 - me] = hand, theirs
            table.rules.most_turns = min(table.rules.most_turns, public.turns + _LONGEST_PLAY_OUT)
            kernels.apply(state, moves[place])
            while table.phase != kernels.SCORED:
                mine = table.mover == me
                kernels.apply(state, _quick_move(state, chances if mine else blind, policies[0 if mine else 1]))
            values[sample, place] = table.points if table.winner == me else -table.points
    return theirs
