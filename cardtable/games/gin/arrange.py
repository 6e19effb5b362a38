"""Melds and layoffs as the lists of cards that people lay on the table."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeAlias

from cardtable.games.gin import melds
from cardtable.rules.cards import ONE_RANK, Card, bits_of, cards_of

Melds: TypeAlias = Sequence[Sequence[Card]]


class Showdown(NamedTuple):
    """The cards on the table after a call. `hands` and `melds` are by seat.

    Each layoff is a card and the caller's meld as it was before that card.
    """

    caller: int
    hands: Sequence[int]
    melds: Sequence[Melds]
    layoffs: Sequence[tuple[Card, Sequence[Card]]]

    def deadwood(self, seat: int) -> int:
        return melds.points(self.hands[seat] & ~melded(self.melds[seat]) & ~bits_of(card for card, _ in self.layoffs))


class Melder(Protocol):
    """A player that chooses its own melds, where the table would choose the best."""

    def melds(self, hand: int, knockers: Melds | None) -> Melds:
        """Its melds: as the knocker, or as the defender against the `knockers`."""

    def see(self, showdown: Showdown) -> None: ...


def melded(groups: Melds) -> int:
    return bits_of(card for group in groups for card in group)


def is_meld(cards: int) -> bool:
    return melds.is_set(cards) or melds.is_run(cards)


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


def best_layoffs(hand: int, knockers: Melds) -> int:
    """The cards of `hand` that are best laid off."""
    sets = melded([group for group in knockers if melds.is_set(bits_of(group))])
    return melds.best_layoffs(hand, sets, melded(knockers) & ~sets)


def lay_off(cards: int, knockers: Melds) -> list[tuple[Card, Sequence[Card]]]:
    """Lay off those of the cards that fit, each on the first meld that it does, until no more do."""
    groups, laid = [list(group) for group in knockers], list[tuple[Card, Sequence[Card]]]()
    while fits := [(card, one) for card in cards_of(cards) for one in groups if is_meld(bits_of([*one, card]))]:
        card, group = fits[0]
        laid.append((card, tuple(group)))
        group.append(card)
        cards &= ~(1 << card)
    return laid


def lay_off_all(cards: int, knockers: Melds) -> list[tuple[Card, Sequence[Card]]]:
    """Lay off cards that can all be. Runs are extended first, as a card on a set leads to no other."""
    on_runs = lay_off(cards, [group for group in knockers if melds.is_run(bits_of(group))])
    rest = cards & ~bits_of(card for card, _ in on_runs)
    return on_runs + lay_off(rest, [group for group in knockers if melds.is_set(bits_of(group))])
