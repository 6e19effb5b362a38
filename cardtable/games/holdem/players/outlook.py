"""How a hand stands against the opponents' ranges: its strength, its potential, and what a bet might win at once."""

from typing import NamedTuple

import numpy as np

from cardtable.games.holdem.betting import FOLD, RAISE, Public
from cardtable.games.holdem.players import habits
from cardtable.games.holdem.players.habits import BettingHistory
from cardtable.games.holdem.players.holdings import HOLDING_COUNT, HOLDINGS, MATCHUPS, Small
from cardtable.games.holdem.players.opponents import blind_chances
from cardtable.games.holdem.players.reading import BotState, advance, choice_for, range_weight_of
from cardtable.games.holdem.ranking import strength, suit_ranks
from cardtable.rules.bits import count, has, lowest, rank_bits, suit_bits
from cardtable.rules.cards import DECK
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Ints, WeightTree
from cardtable.runtime.seeds import below, uniform

_RUN_OUTS = 4  # for each card that may come next


class Outlook(NamedTuple):
    strength: float  # the chance of being ahead of every live opponent now
    positive: float  # if behind, of being ahead when all the cards are out
    negative: float  # if ahead, of being behind by then
    fold_chance: float  # that everyone folds to a bet or raise
    scare: float


@kernel
def win_chance(outlook: Outlook) -> float:
    return outlook.strength * (1 - outlook.negative) + (1 - outlook.strength) * outlook.positive


@kernel
def share_beaten(mine: int, values: Small, weights: Floats) -> float:
    """The share of a range that the value `mine` beats. A tie counts as a half."""
    beaten, total = 0.0, 1e-300
    for place in range(len(values)):
        beaten += weights[place] * ((values[place] < mine) + (values[place] <= mine))
        total += 2 * weights[place]
    return beaten / total


@kernel
def hand_strength(mine: int, rivals: int, values: Small, ranges: Floats) -> float:
    chance = 1.0
    while rivals:
        chance *= share_beaten(mine, values, ranges[lowest(rivals)])
        rivals &= rivals - 1
    return chance


@kernel
def starting_potential(mine: int, rivals: int, grades: Small, ranges: Floats, ahead: float) -> tuple[float, float]:
    """Positive and negative potential before the flop, for the grade `mine` that is `ahead` so often."""
    against = against_if_ahead = 0.0
    while rivals:
        weights, wins, total, holds, led = ranges[lowest(rivals)], 1e-12, 2e-12, 1e-12, 2e-12
        rivals &= rivals - 1
        for place in range(len(grades)):
            weight, share = weights[place], MATCHUPS[mine, grades[place]]
            wins, total = wins + weight * share, total + weight
            holds, led = holds + weight * share * (share >= 0.5), led + weight * (share >= 0.5)
        against, against_if_ahead = against + total / wins - 1, against_if_ahead + led / holds - 1
    holding = 1 / (1 + against_if_ahead)
    return min(max((1 / (1 + against) - ahead * holding) / (1 - ahead + 1e-9), 0.0), 1.0), 1 - holding


@kernel
def prepare_draws(state: BotState, rivals: int) -> None:
    for seat in range(state.table.rules.players):
        if has(rivals, seat):
            weights, running, total = state.ranges[seat], state.running[seat], 0.0
            for place in range(HOLDING_COUNT):
                total += weights[place]
                running[place] = total


@kernel
def holding_at(running: Floats, share: float) -> int:
    """The holding that lies the given share of the way through a range."""
    wanted, low, span = share % 1 * running[-1], 0, len(running)
    while span > 1:
        low += span // 2 * (running[low + span // 2 - 1] <= wanted)
        span -= span // 2
    return low


@kernel
def potential(state: BotState, rivals: int, mine: int, stream: Ints) -> tuple[float, float]:
    """Positive and negative potential, on the flop or turn. Every next card is tried, against samples of the ranges."""
    board, cards = state.table.board, np.empty(52, np.int64)
    unseen = DECK & ~board & ~state.held
    left = count(unseen)
    for place in range(left):
        cards[place] = lowest(unseen)
        unseen &= unseen - 1
    prepare_draws(state, rivals)
    # One imagined case of each keeps a handful of samples from saying too much.
    behind, rises, ahead, falls, spread = 1.0, 0.1, 1.0, 0.1, uniform(stream)
    for trial in range(_RUN_OUTS * left):
        full = board | 1 << cards[trial % left]
        while count(full) < 5:
            full |= 1 << cards[below(stream, left)]
        best_now, best_then, seats, spread = 0, 0, rivals, spread + 0.6180339887
        while seats:
            share = spread if seats == rivals else uniform(stream)
            place = holding_at(state.running[lowest(seats)], share)
            if HOLDINGS[place] & full:
                break
            best_now, best_then = max(best_now, state.values[place]), max(best_then, strength(HOLDINGS[place] | full))
            seats &= seats - 1
        if seats == 0:
            final = strength(state.held | full)
            now, then = ((mine > best_now) + (mine >= best_now)) / 2, ((final > best_then) + (final >= best_then)) / 2
            behind, rises = behind + 1 - now, rises + max(then - now, 0)
            ahead, falls = ahead + now, falls + max(now - then, 0)
    return rises / behind, falls / ahead


@kernel
def fold_chance(
    state: BotState, policy: WeightTree, table: Public, history: BettingHistory, grades: Small, ranges: Floats
) -> float:
    """The chance that the mover takes the pot with a bet or raise. `grades` has a row for each seat, or one for all."""
    me, street, chance = table.mover, table.street, 1.0
    state.spare_table, state.spare_history = table, history
    table, history = state.spare_table, state.spare_history
    advance(table, history, as_int64(RAISE))
    while table.street == street and chance > 0.01:
        seat = table.mover
        choice, range_weight = (
            choice_for(state, policy.expected[:], table, history, seat),
            range_weight_of(state, policy, seat),
        )
        predicted = habits.predict_moves(choice, state.card_odds[:], grades[seat % len(grades)], ranges[seat])[FOLD]
        chance *= range_weight * predicted + (1 - range_weight) * blind_chances(state, seat, choice)[FOLD]
        advance(table, history, as_int64(FOLD))
    return chance if table.live == 1 << me else 0.0


@kernel
def scare(board: int, latest: int) -> float:
    """From 0 to 1, how much the `latest` cards lend a bluff: an ace or king, a pair, or a third to a flush or run."""
    clubs, diamonds, hearts, spades = suit_ranks(board)
    ranks, earlier = clubs | diamonds | hearts | spades, board & ~latest
    high = latest & (rank_bits(as_int64(0)) | rank_bits(as_int64(12))) != 0
    paired = count(board) - count(ranks) > 0 and (earlier == 0 or earlier & rank_bits(lowest(latest) % 13) != 0)
    flush = latest != 0 and count(board & suit_bits(lowest(latest) // 13)) >= 3
    run = ranks & ranks >> 1 & (ranks >> 2 | ranks >> 3 | ranks << 2) != 0
    return min((high + paired + flush + run) / 2, 1.0)
