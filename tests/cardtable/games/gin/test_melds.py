"""Melds and layoffs against brute force, written without bit tricks."""

import random
from functools import cache
from itertools import combinations

import pytest

from cardtable.games.gin import melds
from cardtable.games.gin.arrange import arrange, lay_off_all
from cardtable.rules.cards import bits_of, cards_of
from tests.support import parse_cards


def value(card):
    return min(card % 13 + 1, 10)


def is_meld(cards):
    ranks, suits = sorted(card % 13 for card in cards), {card // 13 for card in cards}
    run = len(suits) == 1 and ranks == list(range(ranks[0], ranks[0] + len(ranks)))
    return len(cards) >= 3 and (run or len(set(ranks)) == 1)


@cache
def least_deadwood(hand):
    if not hand:
        return 0
    first, *rest = sorted(hand)
    groups = ({first, *others} for size in (2, 3, 4) for others in combinations(rest, size))
    melded = [least_deadwood(hand - group) for group in groups if is_meld(group)]
    return min([value(first) + least_deadwood(frozenset(rest)), *melded])


def least_after_layoffs(hand, table):
    options = [
        least_after_layoffs(hand - {card}, [*table[:at], (*meld, card), *table[at + 1 :]])
        for card in hand
        for at, meld in enumerate(table)
        if is_meld((*meld, card))
    ]
    return min([least_deadwood(hand), *options])


def crowded_deck(rng, ranks):
    """A few neighbouring ranks, so that sets and runs compete for cards."""
    lowest = rng.randrange(13)
    deck = [13 * suit + (lowest + step) % 13 for suit in range(4) for step in range(ranks)]
    return rng.sample(deck, len(deck))


@pytest.mark.slow
@pytest.mark.parametrize("ranks", [3, 4, 6, 13])
def test_the_best_melds_leave_the_least_deadwood(ranks):
    rng = random.Random(ranks)
    for _ in range(400):
        hand = frozenset(crowded_deck(rng, ranks)[: rng.choice([10, 11])])
        groups = arrange(bits_of(hand), longest_run=5)
        melded = [card for group in groups for card in group]
        assert all(is_meld(group) and len(group) <= 5 for group in groups)
        assert len(set(melded)) == len(melded)
        assert sum(map(value, hand - set(melded))) == melds.deadwood(bits_of(hand)) == least_deadwood(hand)


def test_the_best_layoffs_leave_the_least_deadwood():
    rng, laid_cards = random.Random(1), 0
    for _ in range(300):
        deck = crowded_deck(rng, 7)
        knocker, defender = bits_of(deck[:10]), frozenset(deck[10:20])
        laid = melds.best_layoffs(bits_of(defender), *melds.best_melds(knocker))
        assert melds.deadwood(bits_of(defender) & ~laid) == least_after_layoffs(defender, arrange(knocker))
        assert sorted(card for card, _ in lay_off_all(laid, arrange(knocker))) == list(cards_of(laid))
        laid_cards += laid.bit_count()
    assert laid_cards > 100


def test_a_run_does_not_turn_the_corner():
    assert melds.deadwood(bits_of(parse_cards("QS KS AS"))) == 21
    assert melds.deadwood(bits_of(parse_cards("QC KC AD"))) == 21


def test_a_layoff_can_extend_a_layoff():
    knocker, defender = bits_of(parse_cards("4H 5H 6H")), bits_of(parse_cards("7H 8H TH KS"))
    laid = melds.best_layoffs(defender, *melds.best_melds(knocker))
    assert [card for card, _ in lay_off_all(laid, arrange(knocker))] == list(parse_cards("7H 8H"))
