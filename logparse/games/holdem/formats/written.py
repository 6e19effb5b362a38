"""A hand's events, laid out for a writer."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal

from cardtable.games.holdem.events import Action, Board, Deal, Forced, Post, Pot, Result, Show, Stack, Street
from cardtable.rules.cards import Card
from cardtable.rules.events import Event
from logparse.formats.interface import HandRefusedError, Naming, cannot_hold, each
from logparse.games.holdem.transcript import UNKNOWN_CARD
from logparse.pipeline.names import FIELD

_DEEP = 1000  # big blinds


def street_cards(board: Board) -> list[int]:
    """All the cards of a street, with `UNKNOWN_CARD` for each that the log does not give."""
    return [*board.cards, *[UNKNOWN_CARD] * ((3 if board.street == Street.FLOP else 1) - len(board.cards))]


class Written:
    """A hand's events, sorted out for a format's writer. `name` is the format's, for a refusal."""

    def __init__(self, name: str, events: Sequence[Event], *, holds_bounties: bool = False) -> None:
        self._name, self.events = name, events
        (self.deal,), (self.pot,) = each(Deal, events), each(Pot, events)
        self.seats, self.results = each(Stack, events), each(Result, events)
        self.posts, self.actions = each(Post, events), each(Action, events)
        self.boards, self.shows = each(Board, events), each(Show, events)
        self.names = [seat.player for seat in self.seats]
        if not holds_bounties and any(result.bounty for result in self.results):
            raise HandRefusedError(str(cannot_hold(name, "a bounty", self.deal)))

    @property
    def after_button(self) -> list[int]:
        """The seats in the order in which they act after the flop."""
        return [(self.deal.button + place) % self.deal.players for place in range(1, self.deal.players + 1)]

    def stack(self, seat: int) -> Decimal:
        """A seat's stack or, where that is not known, one that the hand's bets do not reach."""
        if (stack := self.seats[seat].stack) is not None:
            return stack
        if any(action.all_in for action in self.actions if action.seat == seat):
            return self.results[seat].paid
        return max(_DEEP * self.deal.big_blind, 2 * self.pot.total + 2 * max(one.paid for one in self.results))

    def board_before(self, board: Board) -> list[Card]:
        """The cards of the earlier streets of its run."""
        runs = (1, board.run)
        streets = {one.street: one.cards for one in self.boards if one.run in runs and one.street < board.street}
        return [card for cards in streets.values() for card in cards]

    def time(self, naming: Naming) -> datetime:
        seconds = naming.time + self.deal.game_id if self.deal.time is None else self.deal.time
        self.refuse("a time after the year 9999", seconds >= datetime(9999, 1, 1, tzinfo=UTC).timestamp())
        return datetime.fromtimestamp(seconds, UTC)

    def made_up_id(self, naming: Naming) -> str:
        """An id for a format that must give one: the same for the same hand, and apart from any other's."""
        facts: tuple[object, ...] = naming.time, self.deal.game_id, self.names
        facts += [seat.cards for seat in self.seats], str(self.pot.total)
        if not all(seat.cards for seat in self.seats):  # too little to tell one hand from another
            facts += (
                self.deal.line,
                [seat.stack for seat in self.seats],
                [(one.seat, one.total) for one in self.actions],
            )
        return str(10**17 + int.from_bytes(hashlib.sha256(repr(facts).encode()).digest()[:7]))

    def refuse(self, what: str, found: bool) -> None:
        if found:
            raise cannot_hold(self._name, what, self.deal)

    def refuse_names(self, forbidden: str = "") -> None:
        """Refuse the hand if a name would not be read back as it is."""
        for name in self.names:
            odd = not name.isprintable() or not name or name != name.strip() or bool(forbidden and forbidden in name)
            if name == FIELD and self.names.count(name) > 1:
                raise HandRefusedError(str(cannot_hold(self._name, "anonymous players", self.deal)))
            self.refuse(f"the name {name!r}", odd or self.names.count(name) > 1)

    def refuse_unknown_board(self) -> None:
        self.refuse("a board card that is not known", any(UNKNOWN_CARD in street_cards(one) for one in self.boards))

    def refuse_room_money(self) -> None:
        self.refuse("a rake, or money that the room adds", bool(self.pot.rake or self.pot.added))
        self.refuse("a cash-out", any(result.cashed_out for result in self.results))

    def refuse_all_but_plain_play(self) -> None:
        """Refuse the hand unless it goes without saying who posts and acts."""
        order = self.after_button if self.deal.players > 2 else self.after_button[::-1]
        blinds = [Forced.SMALL_BLIND, Forced.BIG_BLIND], [self.deal.small_blind, self.deal.big_blind]
        usual = list(zip(order, *blinds, strict=False))
        self.refuse(
            "posts other than the two blinds", [(one.seat, one.kind, one.amount) for one in self.posts] != usual
        )
        self.refuse("a second run-out", any(board.run > 1 for board in self.boards))
        self.refuse_room_money()
