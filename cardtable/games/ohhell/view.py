"""What a seat knows in Oh Hell."""

from dataclasses import dataclass, field

from cardtable.games.ohhell.kernels import BIDDING, NO_BID, NO_TRUMPS, UNSEEN, Public
from cardtable.rules.cards import CARDS, Card, Suit
from cardtable.rules.kernel_game import KernelView


@dataclass(frozen=True, slots=True)
class OhHellView(KernelView):
    """What a seat knows in Oh Hell."""

    public: Public = field(repr=False)

    @property
    def players(self) -> int:
        return int(self.public["rules"]["players"])

    @property
    def bidding(self) -> bool:
        return bool(self.public["phase"] == BIDDING)

    @property
    def size(self) -> int:
        return int(self.public["size"])

    @property
    def turned(self) -> Card | None:
        return None if self.public["turned"] == UNSEEN else CARDS[int(self.public["turned"])]

    @property
    def trump(self) -> Suit | None:
        """None in a hand without trumps."""
        return None if self.public["trump"] == NO_TRUMPS else Suit(self.public["trump"])

    @property
    def first(self) -> int:
        """The seat that bids and leads first."""
        return int(self.public["first"])

    @property
    def bids(self) -> tuple[int | None, ...]:
        return tuple(None if bid == NO_BID else bid for bid in self._by_seat("bids"))

    @property
    def taken(self) -> tuple[int, ...]:
        return self._by_seat("taken")

    @property
    def exact_bids(self) -> tuple[int, ...]:
        return self._by_seat("exact_bids")

    @property
    def plays(self) -> tuple[tuple[int, Card], ...]:
        """Each seat and card played in this hand, in order."""
        moves = range(self.public["moves"])
        return tuple((int(self.public["seats"][move]), CARDS[self.public["cards"][move]]) for move in moves)

    @property
    def trick(self) -> tuple[tuple[int, Card], ...]:
        """The plays of the unfinished trick."""
        plays = self.plays
        return plays[len(plays) - len(plays) % self.players :]
