"""Kernels that apply the players' own features to logged gin positions."""

from typing import Any

from cardtable.games.bits import count, lowest
from cardtable.games.jit import Floats, Ints, kernel
from cardtable.players.gin.heuristic import danger, holding
from cardtable.players.gin.inference import (
    hand_chances,
    hand_clues,
    pickup_chance,
    pickup_clues,
    unknown_cards,
)


@kernel
def hand_features(positions: Any, features: Floats, facts: Ints) -> int:
    """A row for each unknown card of each position. `facts` gets the position, and whether the card was held."""
    rows = 0
    for index in range(len(positions)):
        position = positions[index]
        cards = unknown = unknown_cards(position.public, position.hand)
        while cards:
            card = lowest(cards)
            cards &= cards - 1
            clues = hand_clues(position.public, unknown, card)
            for column in range(len(clues)):
                features[rows, column] = clues[column]
            facts[rows, 0], facts[rows, 1] = index, position.theirs >> card & 1
            rows += 1
    return rows


@kernel
def pickup_features(positions: Any, hand_weights: Floats, features: Floats) -> None:
    for row in range(len(positions)):
        position = positions[row]
        clues = pickup_clues(position.public, hand_chances(position.public, position.hand, hand_weights), position.card)
        for column in range(len(clues)):
            features[row, column] = clues[column]


@kernel
def judge(positions: Any, hand_weights: Floats, pickup_weights: Floats, scores: Floats, bands: Any) -> None:
    """Fill in each position's risk, unknown cards, and squared errors by the model and by equal chances.

    `bands` gets, for each tenth of predicted chance: the cards, those held, and the sum of their chances.
    """
    for row in range(len(positions)):
        position = positions[row]
        chances = hand_chances(position.public, position.hand, hand_weights)
        cards = unknown_cards(position.public, position.hand)
        equal = count(position.theirs & cards) / max(count(cards), 1)
        scores[row, 0] = pickup_chance(position.public, chances, position.card, pickup_weights)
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
def discard_features(positions: Any, hand_weights: Floats, pickup_weights: Floats, features: Floats) -> None:
    """What the heuristic player would weigh for each logged discard: the holding's features, then the danger's."""
    for row in range(len(positions)):
        position = positions[row]
        public, card = position.public, position.card
        chances = hand_chances(public, position.hand, hand_weights)
        kept = holding(public, position.hand & ~(1 << card), unknown_cards(public, position.hand), chances)
        risk = pickup_chance(public, chances, card, pickup_weights)
        threat = danger(public, card, risk)
        for column in range(len(kept)):
            features[row, column] = kept[column]
        for column in range(len(threat)):
            features[row, len(kept) + column] = threat[column]
