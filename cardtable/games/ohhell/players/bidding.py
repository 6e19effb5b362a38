"""The `heuristic` player's bid: the one that the rules pay best for, given the tricks that it expects."""

from typing import Annotated, NamedTuple

import numpy as np

from cardtable.games.ohhell.kernels import NO_TRUMPS, Public, beats, height, points
from cardtable.games.ohhell.players.tricks import expected_tricks, size_shares
from cardtable.players.schema import TIE, Feature, logistic, weigh
from cardtable.rules.bits import has, lowest
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, WeightTree


class BidLean(NamedTuple):
    small_hands: Annotated[float, Feature("Tricks added to the estimate in small hands", step=0.1)]
    middling_hands: Annotated[float, Feature("The same in middling hands", step=0.1)]
    large_hands: Annotated[float, Feature("The same in large hands", step=0.15)]
    own_surplus: Annotated[float, Feature("Times the estimate above a fair share", step=0.08)]
    earlier_bids: Annotated[float, Feature("Times the earlier bids above their fair shares", step=0.06)]
    first: Annotated[float, Feature("When bidding first, and so leading", step=0.1)]
    later_bidders: Annotated[float, Feature("Times the share of the others who bid after me", step=0.08)]
    earlier_in_small_hands: Annotated[
        float, Feature("Times the earlier bids above their shares, in small hands", step=0.06)
    ]


class Doubt(NamedTuple):
    """How the tricks taken lie about the estimate. With a `spread` of 0, the nearest allowed bid is made."""

    spread: Annotated[float, Feature("Their standard deviation, where none is expected", step=0.05)]
    growth: Annotated[float, Feature("Added to it, times the square root of the estimate", step=0.05)]
    steering: Annotated[float, Feature("The log of how much likelier play makes the number that was bid", step=0.3)]


class OneCardTell(NamedTuple):
    """Log odds that an opponent bids 1 with a single card."""

    base: Annotated[float, Feature("Added to every card", -3.0)]
    trump: Annotated[float, Feature("If it is a trump", 5.0)]
    ace: Annotated[float, Feature("If it is another ace", 3.5)]
    high_lead: Annotated[float, Feature("If it is another card from the jack up, and will be led", 1.5)]


SPREAD, GROWTH, STEERING = range(3)


@kernel
def estimate(public: Public, hand: int, policy: WeightTree) -> float:
    """The tricks to expect, from the cards, the place in the bidding and the earlier bids."""
    players = public.rules.players
    fair, earlier = public.size / players, 0.0
    tricks = expected_tricks(policy.tricks, hand, public.trump, players)
    for seat in range(players):
        earlier += public.bids[seat] - fair if public.bids[seat] >= 0 else 0.0
    small, middling, large = size_shares(public.size, players)
    later = (public.first - public.mover - 1) % players / (players - 1)
    first = 1.0 * (public.mover == public.first)
    return tricks + weigh(
        policy.bid, BidLean(small, middling, large, tricks - fair, earlier, first, later, earlier * small)
    )


@kernel
def sure_tricks(public: Public, hand: int) -> int:
    """The number of trumps that no other card can beat."""
    sure = 0
    for place in range(13 if public.trump != NO_TRUMPS else 0):
        card = 13 * public.trump + (13 - place) % 13
        if not has(hand, card) and card != public.turned:
            break
        sure += has(hand, card)
    return sure


@kernel
def one_card_chance(public: Public, mine: int, tells: Floats) -> float:
    """The chance that a single card takes the trick. Each earlier bid says something of that player's card."""
    chance = 1.0
    for seat in range(public.rules.players):
        leads, beaten, total = seat == public.first, 0.0, 0.0
        for card in range(52 if seat != public.mover else 0):
            if card not in (mine, public.turned):
                trump, rank = card // 13 == public.trump, height(card)
                tell = OneCardTell(1.0, 1.0 * trump, (1.0 - trump) * (rank == 12), (1.0 - trump) * leads * (rank > 8))
                bids_one = logistic(weigh(tells, tell))
                weight = 1.0 if public.bids[seat] < 0 else bids_one if public.bids[seat] else 1 - bids_one
                total += weight
                beaten += weight * (beats(mine, card, public.trump) if leads else not beats(card, mine, public.trump))
        chance *= beaten / total if total else 1.0
    return chance


@kernel
def trick_odds(public: Public, hand: int, policy: WeightTree) -> Floats:
    """For each number of tricks, the odds of taking just so many."""
    odds = np.zeros(public.size + 1)
    if public.size == 1:
        odds[1] = one_card_chance(public, lowest(hand), policy.tells)
        odds[0] = 1 - odds[1]
        return odds
    sure = sure_tricks(public, hand)
    expected = min(max(estimate(public, hand, policy), sure - 1.0), public.size + 1.0)
    spread = max(policy.doubt[SPREAD] + policy.doubt[GROWTH] * np.sqrt(max(expected, 0.0)), 0.2)
    for tricks in range(sure, public.size + 1):
        odds[tricks] = np.exp(-(((tricks - expected) / spread) ** 2) / 2)
    return odds


@kernel
def bid(public: Public, hand: int, allowed: int, policy: WeightTree) -> int:
    """The allowed bid with the most points to expect or, under a policy with no doubt, the nearest to the estimate."""
    in_doubt, tricks = policy.doubt[SPREAD] > 0, estimate(public, hand, policy)
    odds = trick_odds(public, hand, policy) if in_doubt else np.zeros(0)
    steered = np.exp(policy.doubt[STEERING] * (public.size > 1))
    best, best_worth = -1, -np.inf
    for offer in range(public.size + 1):
        total = won = 0.0
        for taken in range(public.size + 1 if in_doubt else 0):
            weight = odds[taken] * (steered if taken == offer else 1.0)
            total, won = total + weight, won + weight * points(public.rules, offer, taken)
        worth = won / total - 1e-6 * abs(offer - tricks) if in_doubt else -abs(offer - tricks)
        if has(allowed, offer) and worth > best_worth + TIE:
            best, best_worth = offer, worth
    return best
