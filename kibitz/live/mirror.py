"""Following a game that is played with real cards, by asking what happens in it.

The game's own `GameTable` does the scoring. Its deck is stacked with the cards entered so far, and the hand is played
again whenever a card turns out to be other than was assumed.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeAlias, cast

from typing_extensions import TypeVar

from cardtable.rules.cards import Card, bits_of, cards_of
from cardtable.rules.events import Event, HandStart, Seat
from cardtable.rules.game import Game, View
from cardtable.rules.kernel_game import KernelTable
from cardtable.rules.rule_sets import RuleSet
from kibitz.live.asking import Ask, Choice
from reports.replayer.scene import spelt, who

Objection: TypeAlias = Callable[[Card], str | None]  # why a card cannot be the answer, to follow its name


@dataclass(frozen=True)
class Question:
    """A question about a game with real cards.

    With an `objection`, any card that it lets pass is an answer too. With a `view`, the move is the user's own.
    """

    ask: Ask
    turn: int | None = None
    objection: Objection | None = None
    entered: Sequence[Card] = ()
    view: View | None = None


GameTable = TypeVar("GameTable", bound=KernelTable, default=KernelTable)
Answer = TypeVar("Answer")
Asking: TypeAlias = Generator[Question, str, Answer]

NOT_SHOWN = Choice("unshown", "Not shown: leave this hand out of the log")


class Mirror(ABC, Generic[GameTable]):
    """A game with real cards, followed by asking what happens.

    `history` has the finished hands. `games` has those of them whose cards are known well enough for a log.
    """

    caveat = ""  # what a log of such a game cannot vouch for

    def __init__(self, game: Game, rules: RuleSet, names: Sequence[str], me: int, ask: Callable[..., Ask]):
        self.game, self.rules, self.names, self.me, self.ask = game, rules, names, me, ask
        self.others = [seat for seat in range(len(names)) if seat != me]
        self.table = self.new_table(0)
        self.history: list[Event] = []
        self.games: list[list[Event]] = [[]]
        self._start, self._dealt = 0, False

    def new_table(self, game_id: int) -> GameTable:
        return cast(GameTable, self.game.table(self.rules, self.names, 0, game_id))

    def questions(self) -> Asking[None]:
        while self.another_hand():
            self._fresh, self.moves = self.table, list[Any]()
            self._start = max(place for place, event in enumerate(self.table.events) if isinstance(event, HandStart))
            known = yield from self.hand()
            self.history += (events := self.hand_events())
            if known:
                self.games[-1] += events
            self._dealt = False

    def another_hand(self) -> bool:
        return not self.table.over

    @abstractmethod
    def hand(self) -> Asking[bool]:
        """Ask about one hand, and leave `table` as it is after it. Gives whether the hand can be logged."""

    @abstractmethod
    def stack(self, table: GameTable) -> tuple[Mapping[str, Any], Mapping[int, int]]:
        """Put what is known into a table that has just dealt. Gives the deal's facts, and the hands that are known."""

    def hand_events(self) -> list[Event]:
        events = self.table.events[self._start :] if self._dealt else []
        return [event for event in events if event.hand_id == events[0].hand_id]

    def replayed(self) -> GameTable:
        """The hand so far, with the cards as they are now known."""
        table, self._dealt = fork(self._fresh), True
        facts, hands = self.stack(table)
        for place, event in enumerate(table.events[self._start :], self._start):
            if isinstance(event, HandStart):
                table.events[place] = replace(event, **facts)
            elif isinstance(event, Seat):
                table.events[place] = replace(event, cards=cards_of(hands.get(event.seat, 0)) or None)
        for move in self.moves:
            self.replay(table, move)
        return table

    def replay(self, table: GameTable, move: Any) -> None:
        table.play(move)

    def ended(self, table: GameTable) -> bool:
        return table.over or bool(table.public["number"] != self._fresh.public["number"])

    def own_move(self) -> Asking[int]:
        view = self.table.view(self.me)
        answer = yield Question(self.ask(view), self.me, view=view)
        return next(int(move) for move in view.legal if str(move) == answer)

    def their_move(self, prompt: str, labels: Mapping[int, str]) -> Asking[int]:
        moves = {str(move): move for move in labels}
        choices = [Choice(text, labels[move]) for text, move in moves.items()]
        return moves[(yield Question(Ask(prompt, choices), self.table.to_move))]

    def seat(self, prompt: str, expected: int) -> Asking[int]:
        seats = [(expected + step) % len(self.names) for step in range(len(self.names))]
        answer = yield Question(Ask(prompt, [Choice(f"seat{seat}", who(seat)) for seat in seats]))
        return int(answer.removeprefix("seat"))

    def card(self, prompt: str, objection: Objection, *ways_out: Choice, turn: int | None = None) -> Asking[Card | str]:
        answer = yield Question(Ask(prompt, ways_out), turn, objection)
        return answer if any(answer == choice.move for choice in ways_out) else Card.named(answer)

    def cards(
        self, prompt: str, wanted: int, objection: Callable[[Card, int], str | None], *ways_out: Choice
    ) -> Asking[list[Card]]:
        """Ask for several cards. `objection` also gets the cards entered before. A way out gives no cards."""
        entered: list[Card] = []

        def or_twice(card: Card) -> str | None:
            return "has been entered already" if card in entered else objection(card, bits_of(entered))

        while len(entered) < wanted:
            counter = f" ({len(entered) + 1} of {wanted})" if wanted > 1 else ""
            answer = yield Question(Ask(prompt + counter, ways_out), None, or_twice, tuple(entered))
            if any(answer == choice.move for choice in ways_out):
                return []
            entered.append(Card.named(answer))
        return entered


def fork(table: GameTable) -> GameTable:
    twin = copy(table)
    twin.state, twin.events = table.state.copy(), list(table.events)
    twin.public = twin.state["public"]
    return twin


def located(card: int, places: Mapping[str, int]) -> str | None:
    """The first of the `places` whose bit set has the card."""
    return next((place for place, cards in places.items() if int(cards) >> card & 1), None)


def refusal(question: Question, answer: str) -> str | None:
    """Why the answer cannot be taken, if it cannot."""
    if any(answer == choice.move for choice in question.ask.choices):
        return None
    try:
        card = Card.named(answer)
    except ValueError:
        return "That is not one of the answers"
    objection = question.objection(card) if question.objection else "cannot be played now"
    return objection and f"{spelt(card)} {objection}"
