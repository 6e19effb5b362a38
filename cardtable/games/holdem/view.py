"""What a seat knows in hold'em."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cardtable.games.holdem import betting, kernels
from cardtable.games.holdem.betting import Public
from cardtable.games.holdem.events import Street
from cardtable.rules.cards import CARDS, Card, cards_of, members
from cardtable.rules.events import Worded
from cardtable.rules.kernel_game import KernelView


class Move(Worded):
    """A move at a fixed-limit table. A check is a call of nothing, and a bet is the round's first raise."""

    FOLD = betting.FOLD
    CALL = betting.CALL
    RAISE = betting.RAISE


class Turn(NamedTuple):
    """A move that was made, and the chips that it added."""

    street: Street
    seat: int
    move: Move
    amount: int


def price_of(public: Public, move: int) -> int:
    """The chips that a legal move would add."""
    seat = int(public["mover"])
    if move == Move.RAISE:
        return betting.raise_limits(public, seat)[0] - int(public["bets"][seat])
    return betting.to_call(public, seat) if move == Move.CALL else 0


@dataclass(frozen=True, slots=True)
class HoldemView(KernelView):
    """What a seat knows in hold'em. `totals` are the seats' net winnings, once the hand is over."""

    public: Public = field(repr=False)

    @property
    def players(self) -> int:
        return int(self.public["rules"]["players"])

    @property
    def button(self) -> int:
        return int(self.public["button"])

    @property
    def big_blind(self) -> int:
        return int(self.public["rules"]["big_blind"])

    @property
    def bet_sizes(self) -> tuple[int, ...]:
        """The size of a bet or raise before the turn, and from it."""
        return int(self.public["rules"]["small_bet"]), int(self.public["rules"]["big_bet"])

    @property
    def raises_left(self) -> int:
        """The bets and raises that this round still allows."""
        return int(self.public["rules"]["bets"] - self.public["raises"])

    @property
    def board(self) -> tuple[Card, ...]:
        return tuple(CARDS[card] for card in self.public["cards"][: int(self.public["board"]).bit_count()])

    @property
    def street(self) -> Street:
        return Street(kernels.BOARD_SIZES.index(len(self.board)))

    @property
    def pot(self) -> int:
        """All that has been paid in, with this round's bets."""
        return betting.pot(self.public)

    @property
    def to_call(self) -> int:
        return betting.to_call(self.public, self.seat) if self.seat in self.live else 0

    @property
    def to_raise(self) -> int | None:
        """The chips that a raise would add, the call among them. None if raising is not a legal move."""
        return price_of(self.public, Move.RAISE) if Move.RAISE in self.legal else None

    @property
    def live(self) -> tuple[int, ...]:
        """The seats that have not folded."""
        return members(self.public["live"])

    @property
    def bets(self) -> tuple[int, ...]:
        """Each seat's bet in this round."""
        return self._by_seat("bets")

    @property
    def paid(self) -> tuple[int, ...]:
        """What each seat has put in during the hand."""
        return self._by_seat("paid")

    @property
    def stacks(self) -> tuple[int, ...] | None:
        """Each seat's chips, or None where the rules give every seat all that it needs."""
        return self._by_seat("stacks") if self.public["rules"]["stack"] else None

    @property
    def turns(self) -> tuple[Turn, ...]:
        """The hand's moves so far, in order."""
        replayed, turns = self.public.copy(), []
        kernels.start(replayed, self.button)
        for move in self.public["history"][: self.public["moves"]].tolist():
            turns.append(Turn(Street(replayed["street"]), int(replayed["mover"]), Move(move), price_of(replayed, move)))
            kernels.bet(replayed, move)
        return tuple(turns)

    @property
    def shown(self) -> tuple[tuple[Card, ...], ...]:
        """Each seat's cards, if it has shown them down. All who are in at the end do."""
        return tuple(map(cards_of, self._by_seat("shown")))
