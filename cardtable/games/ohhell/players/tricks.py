"""What a dealt hand is worth in tricks: a value for each card and each point of shape, by hand size."""

from typing import Annotated, NamedTuple

from cardtable.games.ohhell.kernels import NO_TRUMPS, height
from cardtable.players.schema import Feature
from cardtable.rules.bits import count, has, lowest, suit_bits
from cardtable.rules.cards import ONE_RANK, ONE_SUIT
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, WeightTree

RANKS_BY_HEIGHT = "23456789TJQKA"
_ACE, _QUEEN, _KING = 0, 11, 12
_LOW_CARDS = 0b11110  # two to five
_HONOURS = 1 << _ACE | 1 << _QUEEN | 1 << _KING


class Shape(NamedTuple):
    base: Annotated[float, Feature("Added to every hand", step=0.04)]
    crowding: Annotated[
        float, Feature("Times how far a fair share of the tricks exceeds that of four players", step=0.06)
    ]
    trump_pairs: Annotated[float, Feature("For each pair of trumps: length is worth more than its cards")]
    side_pairs: Annotated[float, Feature("For each pair of cards in one side suit")]
    ruffing_voids: Annotated[float, Feature("For each void side suit with a trump to ruff it")]
    ruffing_singletons: Annotated[float, Feature("For each side singleton, with a trump in hand")]
    ruffing_doubletons: Annotated[float, Feature("For each side doubleton, with two trumps in hand")]
    bare_kings: Annotated[float, Feature("For each side king alone in its suit")]
    short_queens: Annotated[float, Feature("For each side queen with fewer than two guards")]
    ace_kings: Annotated[float, Feature("For each side suit headed by ace and king")]
    long_honours: Annotated[float, Feature("For each side honour, times the cards past three in its suit")]
    duckable_honours: Annotated[float, Feature("For each side honour with a card below six to play instead")]
    short_trump_honours: Annotated[float, Feature("For the trump king or queen without enough guards")]
    no_trumps: Annotated[float, Feature("Times a fair share of the tricks, in a hand without trumps", 0.6, 0.08)]
    no_trump_height: Annotated[float, Feature("There, for each card, from -1 for a two to 1 for an ace", 0.15, 0.04)]
    crowded_trumps: Annotated[float, Feature("For each trump, times how far the share exceeds that of four players")]
    crowded_honours: Annotated[float, Feature("The same for each side ace or king")]
    scarce_trumps: Annotated[float, Feature("For each trump, over the number of cards in the hand")]
    scarce_honours: Annotated[float, Feature("The same for each side ace or king")]


@kernel
def size_shares(size: int, players: int) -> tuple[float, float, float]:
    """How much the weights for small, middling and large hands each count: 12, 28 and 48 cards in play."""
    dealt = size * players
    small = min(max((28 - dealt) / 16, 0.0), 1.0)
    large = min(max((dealt - 28) / 20, 0.0), 1.0)
    return small, 1.0 - small - large, large


@kernel
def by_size(weights: Floats, shares: tuple[float, float, float]) -> float:
    return float(weights[0] * shares[0] + weights[1] * shares[1] + weights[2] * shares[2])


@kernel
def shape_of(hand: int, trump: int, players: int) -> Shape:
    trump_cards = hand >> 13 * trump & ONE_SUIT
    trumps = count(trump_cards)
    pairs = voids = singletons = doubletons = bare = short = ace_kings = long = duckable = 0.0
    for suit in range(4):
        if suit == trump:
            continue
        cards = hand >> 13 * suit & ONE_SUIT
        length, honours = count(cards), count(cards & _HONOURS)
        pairs += length * (length - 1) / 2
        voids += length == 0
        singletons += length == 1
        doubletons += length == 2
        bare += cards == 1 << _KING
        short += cards >> _QUEEN & 1 and length < 3
        ace_kings += cards >> _ACE & cards >> _KING & 1
        long += honours * max(length - 3, 0)
        duckable += honours if cards & _LOW_CARDS else 0
    short_trumps = (trump_cards == 1 << _KING) + (trumps < 3) * (trump_cards >> _QUEEN & 1)
    tops = count(hand & ~suit_bits(trump) & (ONE_RANK << _ACE | ONE_RANK << _KING))
    heights, rest = 0.0, hand if trump == NO_TRUMPS else 0
    while rest:
        heights += height(lowest(rest)) / 6 - 1
        rest &= rest - 1
    return Shape(
        base=1.0,
        crowding=count(hand) * (1 / players - 1 / 4),
        trump_pairs=trumps * (trumps - 1) / 2,
        side_pairs=pairs,
        ruffing_voids=min(voids, trumps),
        ruffing_singletons=singletons * (trumps >= 1),
        ruffing_doubletons=doubletons * (trumps >= 2),
        bare_kings=bare,
        short_queens=short,
        ace_kings=ace_kings,
        long_honours=long,
        duckable_honours=duckable,
        short_trump_honours=float(short_trumps),
        no_trumps=(trump == NO_TRUMPS) * count(hand) / players,
        no_trump_height=heights,
        crowded_trumps=trumps * (4 / players - 1),
        crowded_honours=tops * (4 / players - 1),
        scarce_trumps=trumps / max(count(hand), 1),
        scarce_honours=tops / max(count(hand), 1),
    )


@kernel
def expected_tricks(values: WeightTree, hand: int, trump: int, players: int) -> float:
    shares = size_shares(count(hand), players)
    shape = shape_of(hand, trump, players)
    tricks = 0.0
    for index in range(len(shape)):
        tricks += shape[index] * by_size(values.shape_points[index], shares)
    while hand:
        card = lowest(hand)
        hand &= hand - 1
        cards = values.trump_cards if has(suit_bits(trump), card) else values.side_cards
        tricks += by_size(cards[height(card)], shares)
    return tricks
