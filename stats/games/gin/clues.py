"""Kernels that apply the players' own features to logged gin positions."""

import numpy as np
from numpy.typing import NDArray

from cardtable.games.gin.melds import deadwood, in_some_meld
from cardtable.games.gin.players import sampling
from cardtable.games.gin.players.heuristic import danger, discards, holding, knock_case, upcard_case, worth_weighing
from cardtable.games.gin.players.inference import hand_chances, hand_clues, pickup_chance, pickup_clues, unknown_cards
from cardtable.players.schema import copy_into
from cardtable.rules.bits import count, lowest
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Ints, RecordArray, WeightTree
from stats.games.gin.positions import Position

HANDS_COMPARED = 8
_SWAPS_FIRST, _SWAPS_BETWEEN = 300, 10
# A few hundred samples are noisy, so they do not replace the card-by-card predictions outright.
_SAMPLED_SHARE, _SAMPLED_RISK_SHARE = 0.7, 0.5


@kernel
def hand_features(positions: RecordArray[Position], features: Floats, facts: Ints) -> int:
    """A row for each unknown card of each position. `facts` gets the position, and whether the card was held."""
    rows = 0
    for index in range(len(positions)):
        position = positions[index]
        cards = unknown = unknown_cards(position.public, position.hand)
        while cards:
            card = lowest(cards)
            cards &= cards - 1
            copy_into(features[rows], hand_clues(position.public, unknown, card))
            facts[rows, 0], facts[rows, 1] = index, position.theirs >> card & 1
            rows += 1
    return rows


@kernel
def pickup_features(positions: RecordArray[Position], hand_weights: Floats, features: Floats) -> None:
    for row in range(len(positions)):
        position = positions[row]
        chances = hand_chances(position.public, position.hand, hand_weights)
        copy_into(features[row], pickup_clues(position.public, chances, position.card))


@kernel
def whole_hand_features(positions: RecordArray[Position], models: WeightTree, features: Floats, facts: Ints) -> int:
    """Fill in the examples for the whole-hand model: each true hand, among hands that the `models` would sample.

    A model that cannot tell the true one from its own samples is calibrated.
    """
    rows, stream, weights = 0, np.zeros(1, np.int64), models.whole_hand[:]
    for index in range(len(positions)):
        position = positions[index]
        evidence = sampling.evidence_of(position.public, position.hand)
        if not position.theirs & evidence.unknown:
            continue
        odds = sampling.log_odds(hand_chances(position.public, position.hand, models.hand))
        hand = position.theirs
        for row in range(HANDS_COMPARED):
            cards, card_odds = hand & evidence.unknown, 0.0
            while cards:
                card_odds += odds[lowest(cards)]
                cards &= cards - 1
            copy_into(features[rows], sampling.whole_hand(evidence, hand, card_odds))
            facts[rows, 0], facts[rows, 1] = index, row == 0
            rows += 1
            hand = hand if row else sampling.first_hand(evidence, stream)
            hand = sampling.resample(evidence, hand, odds, weights, 40 if row else _SWAPS_FIRST, stream)
    return rows


@kernel
def _sampled(position: Position, chances: Floats, weights: Floats, samples: int, stream: Ints) -> tuple[Floats, float]:
    """From sampled whole hands: the chance of each card being held, and of the discard melding."""
    evidence, odds = sampling.evidence_of(position.public, position.hand), sampling.log_odds(chances)
    hand = sampling.resample(
        evidence, sampling.first_hand(evidence, stream), odds, weights, as_int64(_SWAPS_FIRST), stream
    )
    shares, melds = np.zeros(52), 0.0
    for _ in range(samples):
        cards = hand = sampling.resample(evidence, hand, odds, weights, as_int64(_SWAPS_BETWEEN), stream)
        melds += in_some_meld(hand, position.card) / samples
        while cards:
            shares[lowest(cards)] += 1 / samples
            cards &= cards - 1
    return shares, melds


@kernel
def judge(
    positions: RecordArray[Position], models: WeightTree, samples: int, scores: Floats, bands: NDArray[np.floating]
) -> None:
    """Fill in each position's risk, unknown cards, and squared errors by the model and by equal chances.

    `bands` gets, for each tenth of predicted chance: the cards, those held, and the sum of their chances. With
    `samples`, the predictions are blended with what that many sampled whole hands say.
    """
    for row in range(len(positions)):
        position = positions[row]
        chances = hand_chances(position.public, position.hand, models.hand)
        cards = unknown_cards(position.public, position.hand)
        equal = count(position.theirs & cards) / max(count(cards), 1)
        scores[row, 0] = pickup_chance(position.public, chances, position.card, models.pickup)
        if samples:
            shares, melds = _sampled(position, chances, models.whole_hand, samples, np.full(1, position.hand))
            scores[row, 0] += _SAMPLED_RISK_SHARE * (melds - scores[row, 0])
            for card in range(52):
                chances[card] += _SAMPLED_SHARE * (shares[card] - chances[card])
        scores[row, 1] = count(cards)
        while cards:
            card = lowest(cards)
            cards &= cards - 1
            held, band = position.theirs >> card & 1, min(int(10 * chances[card]), 9)
            scores[row, 2] += (chances[card] - held) ** 2
            scores[row, 3] += (equal - held) ** 2
            bands[row, band, 0] += 1
            bands[row, band, 1] += held
            bands[row, band, 2] += chances[card]


@kernel
def _weighed(position: Position, card: int, chances: Floats, policy: WeightTree, row: Floats) -> None:
    public, hand = position.public, position.hand
    kept = holding(public, hand & ~(1 << card), unknown_cards(public, hand), chances)
    copy_into(row, kept)
    copy_into(row[len(kept) :], danger(public, card, pickup_chance(public, chances, card, policy.pickup)))


@kernel
def discard_features(positions: RecordArray[Position], policy: WeightTree, features: Floats) -> None:
    """What the heuristic player would weigh for each logged discard: the holding's features, then the danger's."""
    for row in range(len(positions)):
        position = positions[row]
        _weighed(
            position, position.card, hand_chances(position.public, position.hand, policy.hand), policy, features[row]
        )


@kernel
def discard_options(positions: RecordArray[Position], policy: WeightTree, features: Floats, facts: Ints) -> int:
    """Fill in the features of each discard that the heuristic would weigh, where the logged one is among them."""
    rows = 0
    for index in range(len(positions)):
        position = positions[index]
        chances = hand_chances(position.public, position.hand, policy.hand)
        cards = worth_weighing(position.hand, position.allowed)
        if not cards >> position.card & 1 or not deadwood(position.hand & ~(1 << position.card)):
            continue
        while cards:
            card = lowest(cards)
            cards &= cards - 1
            _weighed(position, card, chances, policy, features[rows])
            facts[rows, 0], facts[rows, 1] = index, card == position.card
            rows += 1
    return rows


@kernel
def draw_and_knock_features(
    positions: RecordArray[Position], policy: WeightTree, draws: Floats, knocks: Floats
) -> None:
    """The case for the draw before each discard, and for a knock after it."""
    for row in range(len(positions)):
        position = positions[row]
        kept = position.hand & ~(1 << position.card)
        copy_into(draws[row], upcard_case(position.before, position.hand & ~(1 << position.drawn), policy)[0])
        copy_into(knocks[row], knock_case(position.after, kept, hand_chances(position.after, kept, policy.hand)))


@kernel
def discard_agreement(positions: RecordArray[Position], policy: WeightTree, shares: Floats) -> None:
    """The share that each logged discard has among those that the heuristic player rates best."""
    for row in range(len(positions)):
        position = positions[row]
        best = discards(position.public, position.hand, position.allowed, policy)
        shares[row] = (best >> position.card & 1) / count(best)
