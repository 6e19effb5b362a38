"""What a seat knows in cribbage, and how it lays two cards away."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cardtable.games.cribbage import kernels
from cardtable.games.cribbage.kernels import Public
from cardtable.rules.cards import CARDS, NO_CARD, Card, cards_of
from cardtable.rules.kernel_game import KernelView


class Pair(int):
    """The move that gives two cards to the crib, printed as `5C TD`."""

    __slots__ = ()

    @classmethod
    def of(cls, first: int, second: int) -> "Pair":
        return cls(52 * max(first, second) + min(first, second))

    @property
    def cards(self) -> tuple[Card, Card]:
        return CARDS[self % 52], CARDS[self // 52]

    def __repr__(self) -> str:
        return " ".join(map(str, self.cards))


class Played(NamedTuple):
    seat: int
    card: Card
    total: int  # the count, with this card


class PastHand(NamedTuple):
    """An earlier hand of the game. `shown` is the non-dealer's hand, the dealer's, and the crib."""

    dealer: int
    starter: Card
    plays: tuple[Played, ...]
    shown: tuple[tuple[Card, ...], ...]


@dataclass(frozen=True, slots=True)
class CribbageView(KernelView):
    """What a seat knows in cribbage. `hand` has the cards not yet laid away or played."""

    public: Public = field(repr=False)
    laid: int = 0  # this seat's two cards in the crib

    @property
    def discarded(self) -> tuple[Card, ...]:
        return cards_of(self.laid)

    @property
    def discarding(self) -> bool:
        return bool(self.public["phase"] == kernels.DISCARDING)

    @property
    def dealer(self) -> int:
        return int(self.public["dealer"])

    @property
    def starter(self) -> Card | None:
        return None if (card := self.public["starters"][0]) == NO_CARD else CARDS[card]

    @property
    def count(self) -> int:
        return int(self.public["count"])

    @property
    def plays(self) -> tuple[Played, ...]:
        """All the cards played in this hand, in order."""
        return self._plays(0, int(self.public["moves"]))

    @property
    def pile(self) -> tuple[Card, ...]:
        """The cards that make up the count, in order."""
        length = (int(self.public["line"]).bit_length() + 3) // 4
        return tuple(play.card for play in self.plays[-length:]) if length else ()

    @property
    def shown(self) -> tuple[tuple[Card, ...], ...]:
        """The non-dealer's hand, the dealer's and the crib, as far as they have been counted."""
        return tuple(map(cards_of, self.public["shown"][0, : self.public["shows"]].tolist()))

    @property
    def pegged(self) -> tuple[int, ...]:
        return self._by_seat("pegged")

    @property
    def from_hands(self) -> tuple[int, ...]:
        return self._by_seat("from_hands")

    @property
    def from_cribs(self) -> tuple[int, ...]:
        return self._by_seat("from_cribs")

    @property
    def target(self) -> int:
        return int(self.public["rules"]["target"])

    @property
    def past(self) -> tuple[PastHand, ...]:
        """The last few hands, the latest first."""
        public = self.public
        return tuple(
            PastHand(
                (self.dealer + age) % 2,
                CARDS[public["starters"][age]],
                self._plays(age, 8 if public["rules"]["pegging"] else 0),
                tuple(map(cards_of, public["shown"][age].tolist())),
            )
            for age in range(1, min(public["number"], kernels.REMEMBERED))
        )

    def _plays(self, age: int, moves: int) -> tuple[Played, ...]:
        seats, cards, counts = (self.public[name][age, :moves].tolist() for name in ("seats", "cards", "counts"))
        return tuple(map(Played, seats, map(CARDS.__getitem__, cards), counts))
