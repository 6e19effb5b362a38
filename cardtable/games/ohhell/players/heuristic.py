"""The Oh Hell player whose every choice comes from the parameter file's policy."""

from typing import Annotated, NamedTuple

import numpy as np

from cardtable.games.ohhell.kernels import NO_TRUMPS, Public, beats, leading
from cardtable.games.ohhell.players.baseline import strength
from cardtable.players.schema import TIE, Feature, logistic, weigh
from cardtable.rules.bits import count, has, lowest, suit_bits
from cardtable.rules.cards import DECK, NO_CARD
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, WeightTree

# The cards of its own suit that are higher than each card.
_HIGHER = np.array(
    [
        sum(1 << other for other in range(52) if other // 13 == card // 13 and (other + 12) % 13 > (card + 12) % 13)
        for card in range(52)
    ]
)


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


class Plain(NamedTuple):
    """What can be said of a card without looking at the rest of the hand."""

    lead_strength: Annotated[float, Feature("Times the strength of a card led, from 0 to 1", 1.0, 0.5)]
    beats: Annotated[float, Feature("If the card beats the trick so far", 2.0, 0.7)]
    beating_strength: Annotated[float, Feature("Times the strength of such a card", 1.0, 0.5)]
    losing_strength: Annotated[float, Feature("Times the strength of a card that does not", -1.0, 0.5)]
    lead_trump: Annotated[float, Feature("If the card is a trump and is led", step=0.3)]
    trump: Annotated[float, Feature("If the card is a trump and is not led", step=0.3)]
    beating_last: Annotated[float, Feature("Times the strength of a beating card that ends the trick", step=0.5)]
    lead_ace: Annotated[float, Feature("If the card is an ace and is led", step=0.3)]


class Foresight(NamedTuple):
    win_chance: Annotated[float, Feature("Times the chance that the card takes the trick", step=0.7)]
    suit_length: Annotated[float, Feature("For each card held in its suit", step=0.08)]
    bid_chance: Annotated[float, Feature("Times the chance of making the bid after playing it", step=4.0)]


PLAIN = len(Plain._fields)


@kernel
def plain_features(card: int, trump: int, best: int, to_come: int) -> Plain:
    """`best` is the card that is winning the trick, or NO_CARD for a lead. `to_come` players follow this one."""
    leads, power, is_trump = best == NO_CARD, strength(card, trump) / 25, card // 13 == trump
    ahead = not leads and beats(card, best, trump)
    return Plain(
        lead_strength=power * leads,
        beats=1.0 * ahead,
        beating_strength=power * ahead,
        losing_strength=power * (1 - leads) * (1 - ahead),
        lead_trump=1.0 * is_trump * leads,
        trump=1.0 * is_trump * (1 - leads),
        beating_last=power * ahead * (to_come == 0),
        lead_ace=1.0 * leads * (card % 13 == 0),
    )


@kernel
def play(public: Public, hand: int, allowed: int, policy: WeightTree) -> int:
    """The allowed card with the highest weighted sum of features."""
    if count(allowed) == 1:
        return lowest(allowed)
    need, players = public.bids[public.mover] - public.taken[public.mover], public.rules.players
    weights = policy.seeking if need else policy.ducking
    unseen = DECK & ~(hand | public.played | 1 << public.turned)
    share = count(hand) / count(unseen)  # the chance that a given opponent holds an unseen card
    looks_ahead = weights[PLAIN] != 0 or weights[PLAIN + 1] != 0 or weights[PLAIN + 2] != 0
    outlooks = np.empty((2, 52))
    at_most, at_least = _outlooks(public, hand, unseen, share, policy, outlooks) if looks_ahead else (0.0, 0.0)
    winning = NO_CARD if leading(public) else public.best
    best, best_score = NO_CARD, -np.inf
    while allowed:
        card = lowest(allowed)
        allowed &= allowed - 1
        plain = plain_features(card, public.trump, winning, players - 1 - public.moves % players)
        score = weigh(weights, plain)
        if looks_ahead:
            wins = _win_chance(public, card, unseen, share, policy.appetite) if winning < 0 or plain.beats else 0.0
            most, least, left = at_most - outlooks[0, card], at_least - outlooks[1, card], count(hand) - 1
            makes = (1 - wins) * _reach(need, least, most, left)
            makes += wins * _reach(need - 1, least, most, left) if wins else 0.0
            score += weigh(weights[PLAIN:], Foresight(wins, float(count(hand & suit_bits(card // 13))), makes))
        if score > best_score + TIE:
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
def _outlooks(
    public: Public, hand: int, unseen: int, share: float, policy: WeightTree, chances: Floats
) -> tuple[float, float]:
    """Fill in each card's chance that it can be made to win a trick, and that it cannot help it. Gives their sums."""
    can_win = must_win = 0.0
    held_by_others = share * (public.rules.players - 1)
    ruffing = 0
    for seat in range(public.rules.players):
        if seat != public.mover and public.trump != NO_TRUMPS and not public.voids[seat] & suit_bits(public.trump):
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
        chances[0, card] = logistic(weigh(policy.can_win, outlook))
        chances[1, card] = logistic(weigh(policy.must_win, outlook))
        can_win, must_win = can_win + chances[0, card], must_win + chances[1, card]
    return can_win, must_win


@kernel
def _win_chance(public: Public, card: int, unseen: int, share: float, appetite: Floats) -> float:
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
