"""Sampling the other Oh Hell hands, each deal as often as it would explain the bids and plays so far.

A Metropolis chain swaps cards between the opponents and the undealt pack. The mover's place in `hands` holds the pack.
"""

import numpy as np

from cardtable.games.ohhell.kernels import Public, beats, playable
from cardtable.games.ohhell.players.heuristic import plain_features
from cardtable.games.ohhell.players.tricks import expected_tricks
from cardtable.players.schema import weigh
from cardtable.rules.bits import count, has, lowest, pick
from cardtable.rules.cards import DECK, NO_CARD
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Ints, WeightTree
from cardtable.runtime.seeds import below, uniform

# The chance that an opponent does something that its clone never would. It keeps a wrong clone from misleading.
_SURPRISE = 0.03
_LEAST_SPREAD = 0.3
_PER_REVOKE = -30.0


@kernel
def play_odds(public: Public, clone: WeightTree) -> Floats:
    """For each card played so far, the odds that its player would have given to each of the 52."""
    players, odds = public.rules.players, np.empty((public.moves, 52))
    taken, best, winner = np.zeros(players, np.int64), NO_CARD, 0
    for move in range(public.moves):
        seat, to_come = public.seats[move], players - 1 - move % players
        weights = clone.seeking if taken[seat] != public.bids[seat] else clone.ducking
        for card in range(52):
            odds[move, card] = np.exp(
                min(max(weigh(weights, plain_features(card, public.trump, best, to_come)), -300), 300)
            )
        if best == NO_CARD or beats(as_int64(public.cards[move]), best, public.trump):
            best, winner = as_int64(public.cards[move]), seat
        if to_come == 0:
            taken[winner], best = taken[winner] + 1, NO_CARD
    return odds


@kernel
def _log_likelihood(public: Public, seat: int, hand: int, odds: Floats, clone: WeightTree) -> float:
    """The log likelihood of a seat's bid and plays, if it now holds `hand`."""
    players, chance = public.rules.players, 1.0
    revokes = count(hand & public.voids[seat])
    for move in range(public.moves - 1, -1, -1):
        if public.seats[move] == seat:
            hand |= 1 << public.cards[move]
            options = playable(hand, public.cards[move - move % players] // 13) if move % players else hand
            choices, total = count(options), 0.0
            while options:
                total += odds[move, lowest(options)]
                options &= options - 1
            chance *= (1 - _SURPRISE) * min(odds[move, public.cards[move]] / total, 1.0) + _SURPRISE / choices
    if public.bids[seat] >= 0:
        hooked = public.rules.hook and (seat + 1) % players == public.first
        spread = max(clone.spread[0], _LEAST_SPREAD) + 0.25 * hooked
        miss = (public.bids[seat] - expected_tricks(clone.tricks, hand, public.trump, players)) / spread
        chance *= np.exp(-miss * miss / 2) + _SURPRISE / (1 + miss * miss)
    return float(np.log(chance) + _PER_REVOKE * revokes)


@kernel
def fit(public: Public, odds: Floats, hands: Ints, clone: WeightTree) -> float:
    """The log likelihood of the opponents' bids and plays in one deal, by which clones can be compared."""
    total = 0.0
    for seat in range(public.rules.players):
        if seat != public.mover:
            total += _log_likelihood(public, seat, hands[seat], odds, clone)
            total -= np.log(max(clone.spread[0], _LEAST_SPREAD))
    return total


@kernel
def first_deal(public: Public, hand: int, stream: Ints) -> Ints:
    """Any deal with the right numbers of cards, to start from. The chain soon mends contradicted voids."""
    players, hands = public.rules.players, np.zeros(public.rules.players, np.int64)
    pack = DECK & ~(hand | public.played | 1 << public.turned)
    for seat in range(players):
        lacking = 0 if seat == public.mover else public.size
        for move in range(public.moves):
            lacking -= public.seats[move] == seat
        for _ in range(lacking):
            fitting = pack & ~public.voids[seat]
            card = pick(stream, fitting if fitting else pack)
            hands[seat], pack = hands[seat] | 1 << card, pack & ~(1 << card)
    hands[public.mover] = pack
    return hands


@kernel
def resample(public: Public, hands: Ints, odds: Floats, clone: WeightTree, swaps: int, stream: Ints) -> None:
    players, me = public.rules.players, public.mover
    fits, unseen = np.zeros(players), 0
    for seat in range(players):
        unseen |= hands[seat]
        if seat != me:
            fits[seat] = _log_likelihood(public, seat, hands[seat], odds, clone)
    for _ in range(swaps):
        seat = (me + 1 + below(stream, players - 1)) % players
        if not hands[seat] or hands[seat] == unseen:
            continue
        given, got, other = pick(stream, hands[seat]), pick(stream, unseen & ~hands[seat]), 0
        while not has(hands[other], got):
            other += 1
        swap = 1 << given | 1 << got
        mine = _log_likelihood(public, seat, hands[seat] ^ swap, odds, clone)
        theirs = _log_likelihood(public, other, hands[other] ^ swap, odds, clone) if other != me else 0.0
        if uniform(stream) < np.exp(min(mine + theirs - fits[seat] - fits[other], 0.0)):
            hands[seat], hands[other], fits[seat], fits[other] = hands[seat] ^ swap, hands[other] ^ swap, mine, theirs
