"""Hold'em in pictures."""

from collections import defaultdict
from decimal import Decimal

from cardtable.games.holdem import ranking
from cardtable.games.holdem.events import Act, Action, Board, Deal, Forced, Post, Pot, Result, Show, Stack
from cardtable.rules.cards import Card, bits_of
from cardtable.rules.events import Event
from reports.replayer.builder import SceneBuilder
from reports.replayer.scene import Entry, Group, Pile, Place, Scene, faces, spelt, who


class HoldemScenes(SceneBuilder):
    """Hold'em's pictures. Where a hand states no stacks, the `totals` that it starts with stand for them."""

    frame_events = (Action, Board, Show)

    def dealt(self) -> int:
        return 2

    def see(self, event: Event) -> str | None:
        match event:
            case Deal():
                self._deal, self._pot = event, Decimal(0)
                self._stacks: dict[int, Decimal] = {}
                self._bets: defaultdict[int, Decimal] = defaultdict(Decimal)
                self._boards: dict[int, list[Card]] = {1: []}
                self._said: dict[int, str] = {}
                self._folded: set[int] = set()
                return f"Hand {self.number}: {who(event.button)} has the button"
            case Stack(seat=seat):
                if event.stack is not None or seat in self.totals:
                    self._stacks[seat] = Decimal(self.totals[seat]) if event.stack is None else event.stack
            case Post(seat=seat):
                self._pay(seat, event.amount, live=event.kind not in (Forced.ANTE, Forced.DEAD_BLIND))
                self._said[seat] = str(event.kind)
                return f"{who(seat)} posts the {event.kind}, {event.amount:,}"
            case Action():
                return self._act(event)
            case Board():
                before = self._boards.get(event.run) or self._boards[1][: (0, 0, 3, 4)[event.street]]
                self._boards[event.run] = [*before, *event.cards]
                self._bets.clear()
                self._said = {seat: said for seat, said in self._said.items() if said in ("folds", "all in")}
                return f"The {event.street} is {spelt(*event.cards)}"
            case Show(seat=seat, cards=cards):
                if seat not in self.visible or None in self.hands[seat]:
                    self.hands[seat] = [*cards, None][:2]
                self.shown.add(seat)
                return f"{who(seat)} shows {spelt(*cards)}" + (f", {made}" if (made := self._made(seat)) else "")
            case Result():
                return self._settle(event)
            case Pot():
                self._pot = event.total
        return None

    def _pay(self, seat: int, amount: Decimal, live: bool) -> None:
        self._pot += amount
        self._bets[seat] += amount * live
        if seat in self._stacks:
            self._stacks[seat] -= amount

    def _act(self, action: Action) -> str:
        seat = action.seat
        self._pay(seat, action.amount, live=True)
        if action.kind is Act.FOLD:
            self._folded.add(seat)
        size = f" to {action.total:,}" if action.kind is Act.RAISE else f" {action.amount:,}" if action.amount else ""
        self._said[seat] = "all in" if action.all_in else f"{action.kind}s"
        return f"{who(seat)} {action.kind}s{size}{', all in' * action.all_in}"

    def _settle(self, result: Result) -> str | None:
        seat, self.ended = result.seat, True
        self._bets.clear()
        self._said[seat] = f"wins {result.won:,}" if result.won else "folds" * (seat in self._folded)
        if seat in self._stacks:
            self._stacks[seat] += result.returned + result.won + result.bounty
        if seat in self.totals:
            self.totals[seat] += result.net
        if result.paid or result.won or result.bounty:
            amounts = ("Put in", -result.paid), ("Uncalled, and returned", result.returned), ("Won", result.won)
            items = [(label, f"{amount:+,}") for label, amount in (*amounts, ("Bounty", result.bounty)) if amount]
            made = self._made(seat) if seat in self.shown else "folded" * (seat in self._folded)
            groups = [Group(self.holding(seat, _high_first))] if seat in self.shown else []
            self.sheet.append(Entry(who(seat) + f", {made}" * bool(made), f"{result.net:+,}", items, groups))
        return f"{who(seat)} wins {result.won:,}" if result.won else None

    def _made(self, seat: int) -> str:
        hole, board = self.open_cards(seat), self._boards[1]
        return ranking.describe(ranking.strength(bits_of(hole + board))) if len(hole) == 2 and board else ""

    def _place(self, seat: int) -> Place:
        folded = seat in self._folded
        return Place(
            self.names[seat],
            f"{self._stacks[seat]:,}" if seat in self._stacks else "",
            [] if folded and not self.open_cards(seat) else [Group(self.holding(seat, _high_first))],
            ", ".join(filter(None, [self._said.get(seat), "" if folded else self._made(seat)])),
            "Dealer's button" * (seat == self._deal.button),
            f"{self._bets[seat]:,}" if self._bets.get(seat) else "",
            folded,
        )

    def scene(self) -> Scene:
        deal = self._deal
        limit = f"Bets {deal.small_bet:,} and {deal.big_bet:,}" if deal.small_bet else str(deal.limit).capitalize()
        return Scene(
            [f"Hand {self.number}", f"Blinds {deal.small_blind:,}/{deal.big_blind:,}", limit],
            list(map(self._place, self.seats)),
            [Pile("board", f"Run {run}" * (run > 1), faces(cards), 5) for run, cards in self._boards.items()],
            list(self.sheet),
            self.actor,
            pot=f"{self._pot:,}",
        )


def _high_first(card: Card) -> int:
    return -card % 13


SCENE_BUILDER = HoldemScenes
