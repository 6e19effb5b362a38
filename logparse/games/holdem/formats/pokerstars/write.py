"""Writing a hand as PokerStars does."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from cardtable.games.holdem.events import TOURNAMENT_CHIPS, Act, Action, Board, Forced, Limit, Post, Show
from cardtable.rules.cards import Card
from cardtable.rules.events import Event
from logparse.formats.interface import Naming
from logparse.games.holdem.formats.pokerstars.headings import GGPOKER
from logparse.games.holdem.formats.tokens import CURRENCIES, POKER_NAMES
from logparse.games.holdem.formats.written import Written
from logparse.games.holdem.transcript import spelled
from logparse.pipeline import names

_SYMBOLS = {unit: symbol for symbol, unit in reversed(CURRENCIES.items())}
_LIMITS = {Limit.FIXED_LIMIT: "Limit", Limit.POT_LIMIT: "Pot Limit", Limit.NO_LIMIT: "No Limit"}
_POSTS = {
    Forced.ANTE: "the ante",
    Forced.DEAD_BLIND: "dead blind",
    Forced.SMALL_BLIND: "small blind",
    Forced.BIG_BLIND: "big blind",
    Forced.STRADDLE: "straddle",
    Forced.ENTRY_BLIND: "big blind",
}
_RUNS = ("FIRST ", "SECOND ", "THIRD ", "FOURTH ")


def write_game(events: Sequence[Event], naming: Naming) -> Mapping[str, str]:
    hand = _Hand("pokerstars", events)
    hand.refuse_names()
    hand.refuse_unknown_board()
    lines = [*hand.opening(naming), *hand.play(), *hand.summary()]
    return {f"{names.file_stem(naming.stem)}.txt": "\n".join(lines) + "\n\n\n"}


def _listed(cards: Sequence[Card]) -> str:
    return f"[{' '.join(POKER_NAMES[card] for card in cards)}]"


class _Hand(Written):
    def money(self, amount: Decimal) -> str:
        return _SYMBOLS.get(self.deal.unit, "") + spelled(amount)

    def opening(self, naming: Naming) -> Iterator[str]:
        deal = self.deal
        identified = deal.site and deal.number and deal.number.isascii() and deal.number.isalnum()
        # MPL's name would say that the winnings are given before the rake.
        room = (
            "Poker" if deal.site == GGPOKER else deal.site if identified and deal.site != "MPLPoker" else "PokerStars"
        )
        fixed = deal.limit == Limit.FIXED_LIMIT
        low, high = (deal.small_bet, deal.big_bet) if fixed else (deal.small_blind, deal.big_blind)
        self.refuse("a fixed limit whose bets are not known", low is None or high is None)
        currency = f" {deal.unit}" * (deal.unit.isupper() and len(deal.unit) in (3, 4))
        game = (
            f"Hold'em {_LIMITS[deal.limit]} ({self.money(low or Decimal())}/{self.money(high or Decimal())}{currency})"
        )
        tournament = f"Tournament #{deal.tournament or 0}," * (deal.unit == TOURNAMENT_CHIPS)
        number = deal.number if identified else self.made_up_id(naming)
        yield f"{room} Hand #{number}: {tournament} {game} - {self.time(naming):%Y/%m/%d %H:%M:%S} UTC"
        table = deal.table if deal.table and deal.table.isprintable() else "kibitz"
        yield f"Table '{table}' {deal.players}-max Seat #{deal.button + 1} is the button"
        for seat, name in enumerate(self.names):
            yield f"Seat {seat + 1}: {name} ({self.money(self.stack(seat))} in chips)"
        yield from map(self._post, self.posts)
        yield "*** HOLE CARDS ***"
        if self.pot.added:
            yield f"STP added: {self.money(self.pot.added)}"
        yield from (f"Dealt to {one.player} {_listed(one.cards)}" for one in self.seats if one.cards and one.seen_dealt)

    def _post(self, post: Post) -> str:
        posted = sum(one.amount for one in self.posts if one.seat == post.seat and one.step <= post.step)
        all_in = " and is all-in" * (posted == self.stack(post.seat))
        return f"{self.names[post.seat]}: posts {_POSTS[post.kind]} {self.money(post.amount)}{all_in}"

    def play(self) -> Iterator[str]:
        last_bet = max(event.step for event in (self.deal, *self.posts, *self.actions))
        showdown = any(result.showdown for result in self.results)
        shown_down = max([last_bet, *(board.step for board in self.boards)])
        to_match = max((post.amount for post in self.posts if post.kind >= Forced.SMALL_BLIND), default=Decimal())
        for event in (one for one in self.events if isinstance(one, Action | Board | Show) or one.step == last_bet):
            if isinstance(event, Action):
                yield self._action(event, to_match)
                to_match = max(to_match, event.total)
            elif isinstance(event, Board):
                yield self._board(event)
                to_match = Decimal()
            elif isinstance(event, Show):
                yield f"{self.names[event.seat]}: shows {_listed(event.cards)}"
            if event.step == last_bet:
                returned = (result for result in self.results if result.returned)
                yield from (
                    f"Uncalled bet ({self.money(one.returned)}) returned to {self.names[one.seat]}" for one in returned
                )
            if event.step == shown_down and showdown:
                yield "*** SHOW DOWN ***"
        for name, result in zip(self.names, self.results, strict=True):
            if result.cashed_out:
                yield f"{name} cashed out the hand for {self.money(result.won)}"
            elif result.won:
                yield f"{name} collected {self.money(result.won)} from pot"

    def _action(self, action: Action, to_match: Decimal) -> str:
        words = f"{self.names[action.seat]}: {action.kind}s"
        if action.kind == Act.RAISE:
            words += f" {self.money(max(action.total - to_match, Decimal()))} to {self.money(action.total)}"
        elif action.kind > Act.CHECK:
            words += f" {self.money(action.amount)}"
        return words + " and is all-in" * action.all_in

    def _board(self, board: Board) -> str:
        again = any(one.run > 1 and one.street == board.street for one in self.boards)
        cards = filter(None, (self.board_before(board), board.cards))
        return f"*** {_RUNS[board.run - 1] * again}{board.street.name} *** {' '.join(map(_listed, cards))}"

    def summary(self) -> Iterator[str]:
        yield "*** SUMMARY ***"
        yield f"Total pot {self.money(self.pot.total)} | Rake {self.money(self.pot.rake)}"
        if self.boards:
            yield f"Board {_listed([card for board in self.boards if board.run == 1 for card in board.cards])}"
        folded = {action.seat: action.street for action in self.actions if action.kind == Act.FOLD}
        shown = {show.seat for show in self.shows if len(show.cards) == 2}
        for seat, result in zip(self.seats, self.results, strict=True):
            if seat.cards and seat.seat in shown:
                outcome = (
                    f"showed {_listed(seat.cards)} and {f'won ({self.money(result.won)})' if result.won else 'lost'}"
                )
            elif seat.cards and not seat.seen_dealt:
                outcome = f"mucked {_listed(seat.cards)}"
            elif seat.seat in folded:
                outcome = (
                    f"folded on the {folded[seat.seat].name.title()}" if folded[seat.seat] else "folded before Flop"
                )
            else:
                outcome = f"collected ({self.money(result.won)})" if result.won else "mucked"
            yield f"Seat {seat.seat + 1}: {seat.player}{' (button)' * (seat.seat == self.deal.button)} {outcome}"
