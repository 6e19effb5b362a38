"""The Oh Hell player whose every choice comes from the parameter file's policy."""

from typing import Annotated, NamedTuple

import numpy as np

from cardtable.games.bits import count, has, lowest, suit_bits
from cardtable.games.cards import DECK, NO_CARD
from cardtable.games.jit import Floats, Record, kernel
from cardtable.games.ohhell.kernels import beats, leading
from cardtable.players.ohhell.baseline import strength
from cardtable.players.ohhell.tricks import expected_tricks, size_shares
from cardtable.players.schema import Feature, logistic, weigh

# The cards of its own suit that are higher than each card.
_HIGHER = np.array(
    [
        sum(1 << other for other in range(52) if other // 13 == card // 13 and (other + 12) % 13 > (card + 12) % 13)
        for card in range(52)
    ]
)


class BidLean(NamedTuple):
    small_hands: Annotated[float, Feature("Tricks added to the estimate in small hands", step=0.1)]
    middling_hands: Annotated[float, Feature("The same in middling hands", step=0.1)]
    large_hands: Annotated[float, Feature("The same in large hands", step=0.15)]
    own_surplus: Annotated[float, Feature("Times the estimate above a fair share", step=0.08)]
    earlier_bids: Annotated[float, Feature("Times the earlier bids above their fair shares", step=0.06)]
    first: Annotated[float, Feature("When bidding first, and so leading", step=0.1)]


class CardOutlook(NamedTuple):
    base: Annotated[float, Feature("Added to every card", step=0.5)]
    trump: Annotated[float, Feature("If it is a trump", 2.0, 0.5)]
    higher: Annotated[float, Feature("For each higher card of its suit that the others should hold", -1.0, 0.3)]
    lower: Annotated[float, Feature("For each lower one", step=0.15)]
    trumps_out: Annotated[float, Feature("For each trump that the others should hold, if it is none", step=0.1)]
    guards: Annotated[float, Feature("For each lower card of its suit in my hand", step=0.25)]
    covered: Annotated[float, Feature("For each higher card of its suit in my hand", step=0.25)]
    ruffed: Annotated[float, Feature("If it is no trump and an opponent has shown out of its suit", step=0.4)]


class Appetite(NamedTuple):
    base: Annotated[float, Feature("Added to every opponent", step=0.6)]
    short: Annotated[float, Feature("If the opponent has fewer tricks than it bid", step=0.6)]
    past: Annotated[float, Feature("If the opponent has more tricks than it bid", step=0.6)]


def _play_features(lead: float, wins: float) -> dict[str, Feature]:
    return {
        "lead_strength": Feature("Times the strength of a card led, from 0 to 1", lead, 0.5),
        "beats": Feature("If the card beats the trick so far", wins, 0.7),
        "beating_strength": Feature("Times the strength of such a card", lead, 0.5),
        "losing_strength": Feature("Times the strength of a card that does not", -lead, 0.5),
        "win_chance": Feature("Times the chance that the card takes the trick", step=0.7),
        "trump": Feature("If the card is a trump", step=0.3),
        "suit_length": Feature("For each card held in its suit", step=0.08),
        "bid_chance": Feature("Times the chance of making the bid after playing it", step=4.0),
    }


SEEKING = _play_features(lead=1.0, wins=2.0)
DUCKING = _play_features(lead=-1.0, wins=-2.0)


@kernel
def bid(public: Record, hand: int, allowed: int, policy: Record) -> int:
    """The allowed bid nearest to the estimate."""
    players = public.rules.players
    fair = public.size / players
    tricks = expected_tricks(policy.tricks, hand, public.trump, players)
    earlier = 0.0
    for seat in range(players):
        earlier += public.bids[seat] - fair if public.bids[seat] >= 0 else 0.0
    small, middling, large = size_shares(public.size, players)
    lean = BidLean(small, middling, large, tricks - fair, earlier, 1.0 * (public.mover == public.first))
    tricks += weigh(policy.bid, lean)
    best = lowest(allowed)
    for offer in range(best + 1, public.size + 1):
        if has(allowed, offer) and abs(offer - tricks) < abs(best - tricks) - 1e-9:
            best = offer
    return best


@kernel
def play(public: Record, hand: int, allowed: int, policy: Record) -> int:
    """The allowed card with the highest weighted sum of features."""
    if count(allowed) == 1:
        return lowest(allowed)
    need = public.bids[public.mover] - public.taken[public.mover]
    unseen = DECK & ~(hand | public.played | 1 << public.turned)
    share = count(hand) / count(unseen)  # the chance that a given opponent holds an unseen card
    can_win, must_win = _outlooks(public, hand, unseen, share, policy)
    at_most, at_least = can_win.sum(), must_win.sum()
    best, best_score = NO_CARD, -np.inf
    while allowed:
        card = lowest(allowed)
        allowed &= allowed - 1
        leads = leading(public)
        ahead = not leads and beats(card, public.best, public.trump)
        wins = _win_chance(public, card, unseen, share, policy.appetite) if leads or ahead else 0.0
        most, least, left = at_most - can_win[card], at_least - must_win[card], count(hand) - 1
        makes = wins * _reach(need - 1, least, most, left) + (1 - wins) * _reach(need, least, most, left)
        power = strength(card, public.trump) / 25
        features = (
            power * leads,
            1.0 * ahead,
            power * ahead,
            power * (not leads and not ahead),
            wins,
            1.0 * (card // 13 == public.trump),
            float(count(hand & suit_bits(card // 13))),
            makes,
        )
        score = weigh(policy.seeking if need else policy.ducking, features)
        if score > best_score:
            best, best_score = card, score
    return best


@kernel
def _reach(need: int, least: float, most: float, cards: int) -> float:
    """Roughly, the chance of taking exactly `need` tricks with cards that can be steered between two counts."""
    if need < 0 or need > cards:
        return 0.0
    enough = logistic(3.0 * (most - need + 0.5) / np.sqrt(0.5 + most)) if need else 1.0
    return enough * (logistic(3.0 * (need + 0.5 - least) / np.sqrt(0.5 + least)) if need < cards else 1.0)


@kernel
def _outlooks(public: Record, hand: int, unseen: int, share: float, policy: Record) -> tuple[Floats, Floats]:
    """For each card held, the chance that it can be made to win a trick, and that it cannot help winning one."""
    can_win, must_win = np.zeros(52), np.zeros(52)
    held_by_others = share * (public.rules.players - 1)
    ruffing = 0
    for seat in range(public.rules.players):
        if seat != public.mover and not public.voids[seat] & suit_bits(public.trump):
            ruffing |= public.voids[seat]
    cards = hand
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        side = card // 13 != public.trump
        higher = _HIGHER[card]
        lower = suit_bits(card // 13) & ~higher & ~(1 << card)
        outlook = CardOutlook(
            base=1.0,
            trump=1.0 - side,
            higher=held_by_others * count(unseen & higher),
            lower=held_by_others * count(unseen & lower),
            trumps_out=held_by_others * count(unseen & suit_bits(public.trump)) * side,
            guards=float(count(hand & lower)),
            covered=float(count(hand & higher)),
            ruffed=1.0 * has(ruffing, card),
        )
        can_win[card] = logistic(weigh(policy.can_win, outlook))
        must_win[card] = logistic(weigh(policy.must_win, outlook))
    return can_win, must_win


@kernel
def _win_chance(public: Record, card: int, unseen: int, share: float, appetite: Floats) -> float:
    """The chance that nobody still to play overtakes `card`, be it by choice or for want of a lower card."""
    players = public.rules.players
    led = card // 13 if leading(public) else public.led
    over = _HIGHER[card] | (0 if card // 13 == public.trump else suit_bits(public.trump))
    miss, chance = 1.0 - min(share, 0.99), 1.0
    for later in range(1, players - public.moves % players):
        seat = (public.mover + later) % players
        possible = unseen & ~public.voids[seat]
        following = possible & suit_bits(led)
        none_over, none_under = miss ** count(following & over), miss ** count(following & ~over)
        can = 1 - none_over + none_over * none_under * (1 - miss ** count(possible & over & ~following))
        must = (1 - none_over) * none_under
        need = public.bids[seat] - public.taken[seat]
        wants = logistic(weigh(appetite, Appetite(1.0, 1.0 * (need > 0), 1.0 * (need < 0))))
        chance *= 1 - (wants * can + (1 - wants) * must)
    return chance
