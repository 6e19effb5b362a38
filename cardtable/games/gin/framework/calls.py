"""The calls that the contest's engine would make of a player, worked out from the views that kibitz gives it.

A call is words, such as `reportDraw 1 -`. A card goes by its name, and the cards of a meld are joined by commas.
"""

from collections.abc import Iterable

from cardtable.games.gin.arrange import Melds, Showdown, arrange, is_meld, melded
from cardtable.games.gin.melds import points
from cardtable.games.gin.table import GinTable
from cardtable.games.gin.view import Action, GinView
from cardtable.games.penalties import Fault, ForfeitError
from cardtable.matches.programs.conversation import Ask, Conversation
from cardtable.matches.protocol.codec import Json
from cardtable.matches.protocol.messages import Start
from cardtable.rules.cards import Card, bits_of, cards_of
from cardtable.rules.game import Table

_CONTEST_LIMIT = 10  # a bot may knock with this much deadwood whatever the table's limit, and is then taken to play on


def cards_text(cards: Iterable[Card]) -> str:
    return ",".join(map(str, cards))


def melds_text(melds: Melds) -> str:
    return " ".join(map(cards_text, melds))


class ContestConversation(Conversation[GinView]):
    """Before each question, a bot is told what has happened since the last. As a `Melder`, it chooses its melds."""

    def __init__(self, start: Start, ask: Ask) -> None:
        super().__init__(start, ask)
        self._untold: list[str] = []
        self._number = self._turns = self._hand = 0  # as the bot knows them
        self._knocking: Melds = []
        self._fault: ForfeitError | None = None  # one that came at a showdown, and is raised at the next move

    def opening(self) -> Json:
        return {"type": "start"}

    def attend(self, table: Table) -> None:
        assert isinstance(table, GinTable)
        self._table, table.melders[self.start.seat] = table, self

    def move(self, view: GinView) -> object:
        if self._fault:
            raise self._fault
        self._catch_up(view)
        if view.phase == "discard":
            self._untold.append(f"reportDraw {view.seat} {view.drawn}")
            self._hand = view.held
            return self._call("getDiscard")
        if view.phase == "knock":
            return str(Action.KNOCK if self._knocks(view.knock_limit) else Action.PLAY_ON)
        takes = Action.TAKE in view.legal and self._call(f"willDrawFaceUpCard {view.pile[-1]}")
        return str(Action.TAKE if takes else view.legal[-1])

    def ending(self, view: GinView) -> Json:
        return {"type": "end", "calls": ";".join([*self._untold, _scores(view)])}

    def melds(self, hand: int, knockers: Melds | None) -> Melds:
        if knockers is None:
            return self._knocking
        try:
            self._catch_up(self._table.view(self.start.seat))
            self._untold.append(f"reportFinalMelds {1 - self.start.seat} {melds_text(knockers)}")
            return (not self._fault and self._final_melds(hand)) or []
        except ForfeitError as fault:
            self._fault = fault
            return arrange(hand)

    def see(self, showdown: Showdown) -> None:
        caller, defender = showdown.caller, 1 - showdown.caller
        melders = (caller, defender) if caller == self.start.seat else (defender,)
        self._untold += [f"reportFinalMelds {seat} {melds_text(showdown.melds[seat])}" for seat in melders]
        self._untold += [f"reportLayoff {defender} {card} {cards_text(meld)}" for card, meld in showdown.layoffs]
        self._untold += [f"reportFinalHand {seat} {cards_text(cards_of(showdown.hands[seat]))}" for seat in range(2)]

    def _catch_up(self, view: GinView) -> None:
        """Report the deal, the bot's own discard and the opponent's turn, as far as they are new to it."""
        me, turns = view.seat, len(view.discards)
        held = view.held & ~(0 if view.drawn is None else 1 << view.drawn)
        if view.number != self._number or not self._turns <= turns <= self._turns + 2:
            self._untold += [_scores(view)] * bool(self._number)
            self._untold.append(f"startGame {me} {view.first} {cards_text(cards_of(held))}")
            self._number, self._turns, self._hand = view.number, max(turns - (view.phase != "knock"), 0), held
        if self._hand.bit_count() > 10:
            self._untold.append(f"reportDiscard {me} {view.last_thrown[me]}")
            self._turns, self._hand = self._turns + 1, held
            if view.phase != "knock":
                self._knocks(-1)  # the engine asks after every discard
        if self._turns < turns:
            offered = next(iter(view.opponent_took), None) if turns == 1 else view.last_thrown[me]
            taken = offered is not None and offered in view.opponent_holds
            self._untold.append(f"reportDraw {1 - me} {offered if taken else '-'}")
            self._untold.append(f"reportDiscard {1 - me} {view.last_thrown[1 - me]}")
            self._turns = turns

    def _knocks(self, limit: int) -> bool:
        if (melds := self._final_melds(self._hand)) is None:
            return False
        self._knocking, left = melds, points(self._hand & ~melded(melds))
        if left > max(limit, _CONTEST_LIMIT):
            raise ForfeitError(Fault.ILLEGAL, f"it knocked with {left} deadwood")
        return left <= limit

    def _final_melds(self, hand: int) -> Melds | None:
        if (text := self._call("getFinalMelds")) is None:
            return None
        try:
            melds = [[Card.named(name) for name in group.split(",")] for group in str(text).split()]
        except ValueError:
            melds = [[]]
        cards = melded(melds)
        if cards & ~hand or cards.bit_count() < sum(map(len, melds)) or not all(is_meld(bits_of(one)) for one in melds):
            raise ForfeitError(Fault.ILLEGAL, f"its melds, {text!r:.80}, are not melds of {cards_text(cards_of(hand))}")
        return melds

    def _call(self, question: str) -> object:
        calls, self._untold = [*self._untold, question], []
        return self.ask({"type": "move", "calls": ";".join(calls)})


def _scores(view: GinView) -> str:
    return f"reportScores {view.totals[0]} {view.totals[1]}"
