"""Melds and layoffs as the lists of cards that people lay on the table."""

from cardtable.games.gin import melds
from cardtable.rules.cards import ONE_RANK, Card, cards_of


def arrange(hand: int, longest_run: int = 13) -> list[tuple[Card, ...]]:
    """The melds that leave `hand` the least deadwood."""
    sets, runs = melds.best_melds(hand)
    groups = [cards_of(sets & ONE_RANK << rank) for rank in range(13) if sets & ONE_RANK << rank]
    stretches: list[list[Card]] = []
    for card in cards_of(runs):
        if stretches and stretches[-1][-1] == card - 1 and card % 13:
            stretches[-1].append(card)
        else:
            stretches.append([card])
    for stretch in stretches:
        while len(stretch) > longest_run:
            groups.append(tuple(stretch[:3]))
            del stretch[:3]
        groups.append(tuple(stretch))
    return groups


def layoff_order(laid: int, knocker: int) -> list[Card]:
    """The cards of `laid` in an order in which each fits the knocker's melds as they then stand."""
    sets, runs = melds.best_melds(knocker)
    ordered: list[Card] = []
    while extending := (melds.above(runs) | melds.below(runs)) & laid & ~runs:
        ordered += cards_of(extending)
        runs |= extending
    return ordered + list(cards_of(melds.can_lay_off(laid & ~runs, sets, 0)))
