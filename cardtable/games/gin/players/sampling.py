"""Sampling whole gin hands for the opponent.

Card-by-card chances cannot say that cards come in melds, or that a pickup was taken for one. A hand's likelihood here
is the product of its cards' odds, corrected by features of the whole hand.
"""

from typing import Annotated, NamedTuple

import numpy as np

from cardtable.games.gin.kernels import Public
from cardtable.games.gin.melds import above, below, in_runs, in_sets, points, unmelded, value, would_meld
from cardtable.games.gin.players.inference import lateness, unknown_cards, waiting_share
from cardtable.players.schema import Feature, weigh
from cardtable.rules.bits import count, pick
from cardtable.rules.cards import DECK, ONE_RANK, ONE_SUIT
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, Ints
from cardtable.runtime.seeds import uniform


class WholeHand(NamedTuple):
    card_odds: Annotated[float, Feature("Times the sum of its cards' log odds by the hand model", 1.0)]
    deadwood_late: Annotated[float, Feature("For each ten points of deadwood, times lateness")]
    melded: Annotated[float, Feature("For each card in a meld")]
    melded_late: Annotated[float, Feature("The same, times lateness")]
    few_loose: Annotated[float, Feature("If at most one card is outside a meld")]
    could_knock: Annotated[float, Feature("If they could have knocked with it, and did not")]
    could_gin: Annotated[float, Feature("If they could have gone gin with it, and did not")]
    loose_pickups: Annotated[float, Feature("For each pickup outside its best melds")]
    idle_pickups: Annotated[float, Feature("For each pickup that is in no meld at all")]
    fresh_let_go: Annotated[float, Feature("For each card let go on their last turn that would meld")]
    let_go: Annotated[float, Feature("For each card let go before then that would meld")]
    lone_over_last: Annotated[
        float, Feature("For each card with no partner that is worth more than their last discard")
    ]
    paired_over_last: Annotated[float, Feature("For each other loose card that is")]
    lone_over_recent: Annotated[float, Feature("For each card with no partner worth more than their discard before")]
    loose_over_recent: Annotated[float, Feature("For each loose card that is")]
    partnered_late: Annotated[float, Feature("For each loose card with a partner, times lateness")]
    loose_late: Annotated[float, Feature("For each loose card worth more than five, times lateness")]
    waited: Annotated[float, Feature("If they could have knocked, times how often they have waited for gin")]
    deadwood: Annotated[float, Feature("For each ten points of deadwood")]
    deadwood_very_late: Annotated[float, Feature("The same, times lateness squared")]
    melded_very_late: Annotated[float, Feature("For each card in a meld, times lateness squared")]
    melded_pickups: Annotated[float, Feature("For each card in a meld beyond three for each pickup")]
    lone_high: Annotated[float, Feature("For each card with no partner that is worth more than five, times lateness")]
    lone_high_very_late: Annotated[float, Feature("The same, times lateness again")]
    live_outs: Annotated[float, Feature("For each unseen card that would meld with its loose ones")]
    partner_thrown: Annotated[float, Feature("For each loose card whose partner they threw in their last two turns")]
    melded_thrown: Annotated[float, Feature("For each melded card whose partner they once threw")]
    under_last: Annotated[float, Feature("If their last discard was their costliest loose card")]


class Evidence(NamedTuple):
    """What the features need of the public facts, worked out once for a position."""

    known: int
    unknown: int
    fresh: int
    stale: int
    over_last: int
    over_recent: int
    knock_limit: int
    late: float
    waiting: float
    near_recent: int  # the partners of their last two discards
    near_thrown: int


@kernel
def _worth_more(card: int) -> int:
    return (ONE_SUIT & ONE_SUIT << value(card)) * ONE_RANK if card >= 0 and value(card) < 10 else 0


@kernel
def _partners(cards: int) -> int:
    """The other cards of the same ranks, and the neighbours in the same suits."""
    others = (cards << 13 | cards >> 39 | cards << 26 | cards >> 26 | cards << 39 | cards >> 13) & DECK
    return others | above(cards) | below(cards)


@kernel
def evidence_of(public: Public, hand: int) -> Evidence:
    them = 1 - public.mover
    known, thrown, last = public.known[them], public.thrown[them], public.last_thrown[them]
    latest, before = public.thrown_on[last] if last >= 0 else 0, -1
    let_go, fresh = (thrown | public.refused[them]) & ~known, 0
    for card in range(52):
        if (thrown | public.thrown[public.mover]) >> card & 1:
            fresh |= (latest - 1 <= public.thrown_on[card] <= latest) << card
            before = card if thrown >> card & 1 and public.thrown_on[card] == latest - 2 else before
    limit = public.knock_limit if last >= 0 else -1  # before their first turn they could not have knocked
    unknown = unknown_cards(public, hand)
    return Evidence(
        known=known,
        unknown=unknown,
        fresh=let_go & fresh,
        stale=let_go & ~fresh,
        over_last=_worth_more(last),
        over_recent=_worth_more(before),
        knock_limit=limit,
        late=lateness(public),
        waiting=waiting_share(public),
        near_recent=_partners((1 << last if last >= 0 else 0) | (1 << before if before >= 0 else 0)),
        near_thrown=_partners(thrown),
    )


@kernel
def whole_hand(evidence: Evidence, hand: int, card_odds: float) -> WholeHand:
    loose, wanted, late = unmelded(hand), would_meld(hand), evidence.late
    left, melded = points(loose), 10.0 - count(loose)
    partnered, high = loose & _partners(loose), (ONE_SUIT & ONE_SUIT << 5) * ONE_RANK
    return WholeHand(
        card_odds=card_odds,
        deadwood_late=left / 10 * late,
        melded=melded,
        melded_late=melded * late,
        few_loose=1.0 * (melded >= 9),
        could_knock=1.0 * (left <= evidence.knock_limit),
        could_gin=1.0 * (left == 0),
        loose_pickups=float(count(loose & evidence.known)),
        idle_pickups=float(count(evidence.known & ~(in_runs(hand) | in_sets(hand)))),
        fresh_let_go=float(count(wanted & evidence.fresh)),
        let_go=float(count(wanted & evidence.stale)),
        lone_over_last=float(count(loose & ~partnered & evidence.over_last)),
        paired_over_last=float(count(partnered & evidence.over_last)),
        lone_over_recent=float(count(loose & ~partnered & evidence.over_recent)),
        loose_over_recent=float(count(loose & evidence.over_recent)),
        partnered_late=count(partnered) * late,
        loose_late=count(loose & high) * late,
        waited=(left <= evidence.knock_limit) * evidence.waiting,
        deadwood=left / 10,
        deadwood_very_late=left / 10 * late * late,
        melded_very_late=melded * late * late,
        melded_pickups=max(melded - 3 * count(evidence.known), 0.0),
        lone_high=count(loose & ~partnered & high) * late,
        lone_high_very_late=count(loose & ~partnered & high) * late * late,
        live_outs=float(count(would_meld(loose) & evidence.unknown & ~hand)),
        partner_thrown=float(count(loose & evidence.near_recent)),
        melded_thrown=float(count(hand & ~loose & evidence.near_thrown)),
        under_last=1.0 * (loose & evidence.over_last == 0),
    )


@kernel
def log_odds(chances: Floats) -> Floats:
    odds = np.empty(52)
    for card in range(52):
        chance = min(max(chances[card], 1e-4), 1 - 1e-4)
        odds[card] = np.log(chance / (1 - chance))
    return odds


@kernel
def first_hand(evidence: Evidence, stream: Ints) -> int:
    hand = evidence.known
    while count(hand) < 10:
        hand |= 1 << pick(stream, evidence.unknown & ~hand)
    return hand


@kernel
def resample(evidence: Evidence, hand: int, odds: Floats, weights: Floats, swaps: int, stream: Ints) -> int:
    """The hand after a Metropolis chain of swaps with the stock."""
    if not hand & evidence.unknown or not evidence.unknown & ~hand:
        return hand
    fit = weigh(weights, whole_hand(evidence, hand, 0.0))
    for _ in range(swaps):
        given, got = pick(stream, hand & evidence.unknown), pick(stream, evidence.unknown & ~hand)
        other = hand ^ (1 << given | 1 << got)
        its_fit = weigh(weights, whole_hand(evidence, other, 0.0))
        change = its_fit - fit + weights[0] * (odds[got] - odds[given])
        if change >= 0 or uniform(stream) < np.exp(change):
            hand, fit = other, its_fit
    return hand
