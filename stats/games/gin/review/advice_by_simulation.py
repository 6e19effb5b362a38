"""Common advice about what to do in gin, tested by playing with and without each habit against `baseline`."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from cardtable.games.gin import GAME, kernels
from cardtable.games.gin.engine import tally
from cardtable.games.gin.kernels import Public, State
from cardtable.games.gin.melds import above, below, deadwood, in_some_meld, unmelded
from cardtable.games.gin.players import baseline, ladder
from cardtable.games.gin.players.choose import BASELINE, HEURISTIC, LADDER, choose
from cardtable.games.gin.players.strategy import GinStrategy
from cardtable.games.gin.table import new_state
from cardtable.matches.seating import deal_seed, fresh_memories
from cardtable.players.roster import MEMORY_SIZE
from cardtable.rules.bits import count, has, lowest, pick, rank_bits
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Ints, RecordArray, WeightTree
from cardtable.runtime.workers import Workers
from stats.estimation.estimates import Measure, mean_of
from stats.review.advice import Claim, ClaimResult

AS_USUAL, KNOCKS, WAITS, LOW_AFTER_TWO, TAKES_PARTNERS, TAKES_LOW, THROWS_KINGS, UNLOADS, ONE_CLASS = range(9)

_GAMES_A_SECOND = 400  # for each of the players tried
_SLOWER = 5  # times, is the heuristic


class Player(NamedTuple):
    kind: int
    habit: int = AS_USUAL


def _claim(saying: str, meaning: str) -> Claim:
    return Claim(saying, "simulation", Measure("More wins in 100 games", meaning, "mean", digits=1), worthwhile=1.0)


# Each with the player who follows it, and the one who does not.
TRIALS = (
    (
        _claim("Knock as soon as you can; waiting for gin loses.", "`ladder` knocking at once, or only with gin."),
        Player(LADDER, KNOCKS),
        Player(LADDER, WAITS),
    ),
    (
        _claim("The same, for a strong player.", "`heuristic` knocking at once, or only with gin."),
        Player(HEURISTIC, KNOCKS),
        Player(HEURISTIC, WAITS),
    ),
    (
        _claim("Aim for two melds and low cards.", "`ladder`, if with two melds it just throws its highest card."),
        Player(LADDER, LOW_AFTER_TWO),
        Player(LADDER),
    ),
    (
        _claim("Take the upcard only to complete a meld.", "`ladder`, against also taking a loose card's partner."),
        Player(LADDER),
        Player(LADDER, TAKES_PARTNERS),
    ),
    (
        _claim("But do take an ace or a two.", "`ladder`, if it also takes those."),
        Player(LADDER, TAKES_LOW),
        Player(LADDER),
    ),
    (
        _claim("With no clue, throw a king.", "`baseline`, if it breaks its ties for a king."),
        Player(BASELINE, THROWS_KINGS),
        Player(BASELINE),
    ),
    (
        _claim(
            "After two pickups by the opponent, unload high cards.", "`ladder`, if it then just throws its highest."
        ),
        Player(LADDER, UNLOADS),
        Player(LADDER),
    ),
    (
        _claim(
            "`ladder` would do better with two-card runs and pairs as one class.", "`ladder` with and without that."
        ),
        Player(LADDER, ONE_CLASS),
        Player(LADDER),
    ),
)


def rulings(rules: str, strategy: GinStrategy, seconds: float, seed: int, workers: Workers) -> Iterator[ClaimResult]:
    players = sorted({player for _, *pair in TRIALS for player in pair}, reverse=True)
    deals = max(int(seconds * _GAMES_A_SECOND / 2), 2 * _SLOWER)
    wins = dict(zip(players, workers.map(partial(_wins, rules, strategy, deals, seed), players), strict=True))
    for claim, follower, other in TRIALS:
        yield ClaimResult(claim, mean_of(100 * (wins[follower] - wins[other])))


def _wins(rules: str, strategy: GinStrategy, deals: int, seed: int, player: Player) -> Floats:
    """The share of each deal's two games."""
    wins = np.empty(2 * (deals // _SLOWER if player.kind == HEURISTIC else deals))
    _play(
        kernels.State.array_of([new_state(GAME.rules(rules))] * len(wins)),
        *player,
        strategy.policy.record(),
        seed,
        wins,
    )
    return wins.reshape(-1, 2).mean(axis=1)  # type: ignore[no-any-return]


@kernel
def _play(states: RecordArray[State], kind: int, habit: int, policy: WeightTree, seed: int, wins: Floats) -> None:
    for index, state in enumerate(states):
        public, memories = state.public, fresh_memories(seed, index, as_int64(2), as_int64(MEMORY_SIZE))
        while not public.over:
            kernels.deal(state, deal_seed(seed, index, as_int64(2)))
            while public.phase != kernels.SCORED:
                hand, memory, tried = state.hands[public.mover], memories[public.mover], public.mover == index % 2
                move = (
                    _out_of_habit(habit, public, hand, kernels.legal(public, hand, state.drawn), memory)
                    if tried
                    else -1
                )
                if move < 0:
                    move = choose(kind if tried else BASELINE, public, hand, state.drawn, policy, memory)
                kernels.apply(state, move)
        wins[index] = tally(public, index % 2)[0]


@kernel
def _out_of_habit(habit: int, public: Public, hand: int, allowed: int, memory: Ints) -> int:
    """The move that the habit asks for, or -1 if it has nothing to say."""
    loose = unmelded(hand)
    if public.phase == kernels.KNOCKING:
        waits = habit == WAITS and deadwood(hand) > 0
        return -1 if habit not in (KNOCKS, WAITS) else kernels.PLAY_ON if waits else kernels.KNOCK
    if public.phase != kernels.DISCARDING:
        card = kernels.upcard(public)
        partners = loose & (rank_bits(card % 13) | above(1 << card) | below(1 << card))
        wanted = (habit == TAKES_LOW and card % 13 < 2) or (habit == TAKES_PARTNERS and partners != 0)
        return kernels.TAKE if wanted and has(allowed, as_int64(kernels.TAKE)) and not in_some_meld(hand, card) else -1
    highest, kings = baseline.discards(hand, allowed), rank_bits(as_int64(12))
    if (habit == LOW_AFTER_TWO and count(loose) <= 5) or (
        habit == UNLOADS and count(public.picked[1 - public.mover]) > 1
    ):
        return pick(memory, highest)
    if habit == ONE_CLASS:
        return pick(memory, ladder.discards(hand, allowed, public.piled, as_int64(ladder.TWO_CARD_RUN)))
    return lowest(highest & kings) if habit == THROWS_KINGS and highest & kings else -1
