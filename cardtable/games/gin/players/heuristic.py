"""The gin player whose every choice comes from the parameter file's policy."""

from typing import Annotated, NamedTuple

import numpy as np

from cardtable.games.gin.kernels import Public, upcard
from cardtable.games.gin.melds import deadwood, highest_value, in_some_meld, points, unmelded, value, would_meld
from cardtable.games.gin.players import baseline
from cardtable.games.gin.players.inference import hand_chances, lateness, pickup_chance, unknown_cards, waiting_share
from cardtable.players.schema import TIE, Feature, logistic, weigh
from cardtable.rules.bits import count, lowest
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, WeightTree


class Holding(NamedTuple):
    """The features of ten cards. An out is an unknown card that would lessen their deadwood by melding."""

    deadwood: Annotated[float, Feature("For each point of deadwood", -1.0)]
    deadwood_late: Annotated[float, Feature("The same, times lateness", step=0.4)]
    loose_cards: Annotated[float, Feature("For each card outside a meld", step=1.5)]
    outs: Annotated[float, Feature("For each out, times the chance that it is in the stock", step=1.2)]
    outs_late: Annotated[float, Feature("The same, times lateness", step=1.5)]
    saving: Annotated[float, Feature("For each point of deadwood that those outs would save", step=0.08)]
    gin_outs: Annotated[float, Feature("For each out that would give gin", step=1.5)]
    can_knock: Annotated[float, Feature("If the deadwood allows a knock", step=1.5)]
    deadwood_racing: Annotated[
        float, Feature("For each point of deadwood, times how far the rules make it a race", step=0.4)
    ]
    gin_outs_racing: Annotated[float, Feature("For each out that would give gin, times that", step=2.0)]
    can_knock_racing: Annotated[float, Feature("If the deadwood allows a knock, times that", step=3.0)]
    outs_racing: Annotated[float, Feature("For each out, times its chance and that", step=1.5)]
    loose_racing: Annotated[float, Feature("For each card outside a meld, times that", step=2.0)]
    knock_outs: Annotated[float, Feature("For each out that would allow a knock, times its chance", step=1.5)]
    knock_outs_racing: Annotated[float, Feature("The same, times how far the rules make it a race", step=2.5)]


class Danger(NamedTuple):
    pickup: Annotated[float, Feature("Times the chance that the opponent takes the discard", step=4.0)]
    pickup_value: Annotated[float, Feature("The same, times its value from 0.1 to 1", step=4.0)]
    pickup_late: Annotated[float, Feature("The same, times lateness", step=4.0)]
    pickup_racing: Annotated[float, Feature("The same, times how far the rules make it a race", step=6.0)]


class Upcard(NamedTuple):
    base: Annotated[float, Feature("Added to every upcard", -5.0, 2.0)]
    melds: Annotated[float, Feature("If it would be in some meld", 10.0, 3.0)]
    stays_melded: Annotated[float, Feature("If it would be in the best melds", step=3.0)]
    gain: Annotated[float, Feature("Times the rise in the holding's merit after the best discard", step=0.4)]
    late: Annotated[float, Feature("Times lateness", step=3.0)]
    racing: Annotated[float, Feature("Times how far the rules make it a race", step=4.0)]
    knock_racing: Annotated[float, Feature("The same, if it allows a knock that was not allowed", step=8.0)]


class KnockCase(NamedTuple):
    base: Annotated[float, Feature("Added to every case", 1.0, 1.5)]
    deadwood: Annotated[float, Feature("For each point of deadwood", step=0.2)]
    late: Annotated[float, Feature("Times lateness", step=3.0)]
    loose_cards: Annotated[float, Feature("For each card outside a meld", step=0.5)]
    gin_outs: Annotated[float, Feature("For each out that would give gin", step=0.5)]
    their_pickups: Annotated[float, Feature("For each pickup that the opponent holds", step=0.4)]
    last_draws: Annotated[float, Feature("If at most three stock cards can still be drawn", step=1.0)]
    nearly_home: Annotated[float, Feature("Times how near I am to winning, from 0 at 25 points away to 1", step=1.5)]
    no_layoffs: Annotated[float, Feature("If the rules allow no layoffs", step=0.5)]
    gain: Annotated[float, Feature("For each ten points that a knock should win", step=1.0)]
    loss: Annotated[float, Feature("For each ten points that it should lose, by an undercut", step=1.5)]
    gin_gain: Annotated[float, Feature("For each ten points that gin on the next draw should win", step=3.0)]
    undercut_gain: Annotated[float, Feature("For each ten points that undercutting their knock should win", step=1.0)]
    wins_game: Annotated[float, Feature("Times the chance that a knock wins the game", step=2.0)]
    loses_game: Annotated[float, Feature("Times the chance that it loses the game", step=3.0)]
    racing: Annotated[float, Feature("Times how far the rules make it a race", step=1.5)]
    they_wait: Annotated[float, Feature("Times the share of their calls that were gin or an undercut", step=1.5)]


@kernel
def racing(public: Public) -> float:
    """From 0 to 1, how little the rules reward waiting: by bonuses for gin and an undercut, and by layoffs."""
    rules = public.rules
    return float(max(1 - (rules.gin_bonus + 3 * rules.undercut_bonus) / 100 * (0.5 + 0.5 * rules.layoffs), 0.0))


@kernel
def holding(public: Public, hand: int, unknown: int, chances: Floats) -> Holding:
    loose = unmelded(hand)
    left, late = points(loose), lateness(public)
    outs = saving = gin_outs = knock_outs = 0.0
    candidates = unknown & would_meld(hand)
    while candidates:
        card = lowest(candidates)
        candidates &= candidates - 1
        then = unmelded(hand | 1 << card)
        if count(then) <= count(loose) and not then >> card & 1:
            live = 1 - chances[card]
            outs += live
            saving += live * (left - points(then))
            gin_outs += live * (count(then) <= 1)
            knock_outs += live * (points(then) - highest_value(then) <= public.knock_limit < left)
    knockable = 1.0 * (left <= public.knock_limit)
    race = racing(public)
    return Holding(
        deadwood=float(left),
        deadwood_late=left * late,
        loose_cards=float(count(loose)),
        outs=outs,
        outs_late=outs * late,
        saving=saving,
        gin_outs=gin_outs,
        can_knock=knockable,
        deadwood_racing=left * race,
        gin_outs_racing=gin_outs * race,
        can_knock_racing=knockable * race,
        outs_racing=outs * race,
        loose_racing=count(loose) * race,
        knock_outs=knock_outs,
        knock_outs_racing=knock_outs * race,
    )


@kernel
def danger(public: Public, card: int, risk: float) -> Danger:
    return Danger(risk, risk * value(card) / 10, risk * lateness(public), risk * racing(public))


@kernel
def worth_weighing(hand: int, allowed: int) -> int:
    """The discards worth considering: loose cards, and melded ones that cost no more deadwood."""
    return allowed & (unmelded(hand) | baseline.discards(hand, allowed))


@kernel
def merit(public: Public, hand: int, card: int, chances: Floats, policy: WeightTree) -> float:
    """The score for discarding `card` from eleven. One that leaves gin beats all others."""
    kept = holding(public, hand & ~(1 << card), unknown_cards(public, hand), chances)
    if kept.deadwood == 0:
        return np.inf
    risk = pickup_chance(public, chances, card, policy.pickup)
    return weigh(policy.holding, kept) + weigh(policy.danger, danger(public, card, risk))


@kernel
def _best_discards(public: Public, hand: int, allowed: int, chances: Floats, policy: WeightTree) -> int:
    best, best_score, allowed = 0, -np.inf, worth_weighing(hand, allowed)
    while allowed:
        card = lowest(allowed)
        allowed &= allowed - 1
        score = merit(public, hand, card, chances, policy)
        if score > best_score + TIE:
            best, best_score = 0, score
        if score >= best_score - TIE:
            best |= 1 << card
    return best


@kernel
def discards(public: Public, hand: int, allowed: int, policy: WeightTree) -> int:
    """The allowed cards that score highest."""
    return _best_discards(public, hand, allowed, hand_chances(public, hand, policy.hand), policy)


@kernel
def upcard_case(public: Public, hand: int, policy: WeightTree) -> tuple[Upcard, bool]:
    """The case for taking the upcard, and whether it gives gin."""
    card, unknown = upcard(public), unknown_cards(public, hand)
    chances = hand_chances(public, hand, policy.hand)
    together = hand | 1 << card
    kept = together & ~(1 << lowest(_best_discards(public, together, hand, chances, policy)))
    after, before = holding(public, kept, unknown, chances), holding(public, hand, unknown, chances)
    case = Upcard(
        base=1.0,
        melds=1.0 * in_some_meld(hand, card),
        stays_melded=1.0 - (unmelded(kept) >> card & 1),
        gain=weigh(policy.holding, after) - weigh(policy.holding, before),
        late=lateness(public),
        racing=racing(public),
        knock_racing=racing(public) * (after.can_knock > before.can_knock),
    )
    return case, after.deadwood == 0


@kernel
def takes(public: Public, hand: int, policy: WeightTree) -> bool:
    case, gives_gin = upcard_case(public, hand, policy)
    return gives_gin or weigh(policy.draw, case) > 0


@kernel
def knock_case(public: Public, hand: int, chances: Floats) -> KnockCase:
    held, rules, me = holding(public, hand, unknown_cards(public, hand), chances), public.rules, public.mover
    # Their deadwood falls with each turn and each pickup, and layoffs take some more.
    theirs = 3 + 52 * np.exp(-public.turns / 13 - 0.15 * count(public.known[1 - me]))
    lead, spread = theirs * (1 - 0.25 * rules.layoffs) - held.deadwood, 1.5 + theirs / 4
    undercut, waiting = logistic(-lead / spread), waiting_share(public)
    return KnockCase(
        base=1.0,
        deadwood=held.deadwood,
        late=lateness(public),
        loose_cards=held.loose_cards,
        gin_outs=held.gin_outs,
        their_pickups=float(count(public.known[1 - public.mover])),
        last_draws=1.0 * (public.stock_left - public.rules.stock_floor <= 3),
        nearly_home=max(1 - (public.rules.target - public.totals[public.mover]) / 25, 0.0),
        no_layoffs=1.0 - rules.layoffs,
        gain=(1 - undercut) * max(lead, 1.0) / 10,
        loss=undercut * (rules.undercut_bonus + held.deadwood / 2) / 10,
        gin_gain=held.gin_outs / max(public.stock_left, 1) * (rules.gin_bonus + theirs) / 10,
        undercut_gain=(1 - waiting) * logistic((5 + 3 * rules.layoffs - held.deadwood) / 2) * rules.undercut_bonus / 10,
        wins_game=logistic((lead - (rules.target - public.totals[me])) / spread),
        loses_game=undercut * (rules.target - public.totals[1 - me] <= rules.undercut_bonus + held.deadwood / 2),
        racing=racing(public),
        they_wait=waiting,
    )


@kernel
def knocks(public: Public, hand: int, policy: WeightTree) -> bool:
    return (
        deadwood(hand) == 0
        or weigh(policy.knock, knock_case(public, hand, hand_chances(public, hand, policy.hand))) > 0
    )
