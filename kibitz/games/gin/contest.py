"""A kibitz bot in the contest's own engine. The Java class that `kibitz bot seat` writes runs this module.

Each line of input is the number of a Java object and one of the engine's calls, and gets a line in answer.
"""

import secrets
import sys
from collections.abc import Callable, Sequence

from cardtable.games.gin import kernels
from cardtable.games.gin.arrange import Melds, arrange, best_layoffs, melded
from cardtable.games.gin.framework.calls import melds_text
from cardtable.games.gin.rules import EAAI
from cardtable.games.gin.table import new_state
from cardtable.games.gin.view import MOVES, Action, GinView
from cardtable.games.penalties import ForfeitError
from cardtable.matches import hooks
from cardtable.matches.bot_factory import BotFactory
from cardtable.matches.protocol.messages import Start
from cardtable.players.roster import Bot
from cardtable.rules.cards import NO_CARD, Card, bits_of, members
from cardtable.runtime.errors import UsageError

_MOST_SEATS = 16  # the engine never says that it has done with an object


class ContestSeat:
    """The game as one seat has been told it. The opponent's hidden cards are left out of the state."""

    def __init__(self, new_bot: Callable[[Start], Bot]) -> None:
        self._new_bot, self._state = new_bot, new_state(EAAI)
        self._bot: Bot | None = None
        self._seat = self._starter = 0
        self._begun = False  # which takes the first upcard
        self._call: tuple[int, Melds] | None = None

    def answer(self, call: str, words: Sequence[str]) -> str:
        match call:
            case "startGame":
                self._start(int(words[0]), int(words[1]), bits_of(_cards(words[2])))
            case "willDrawFaceUpCard":
                return str(self._takes(Card.named(words[0]))).lower()
            case "reportDraw":
                self._draw(int(words[0]), NO_CARD if words[1] == "-" else Card.named(words[1]))
            case "getDiscard":
                return str(MOVES[self._choose()])
            case "reportDiscard":
                kernels.apply(self._state, int(Card.named(words[1])))
            case "getFinalMelds":
                return "null" if (melds := self._melds()) is None else melds_text(melds)
            case "reportFinalMelds":
                self._call = self._call or (int(words[0]), [_cards(word) for word in words[1:]])
            case "reportScores":
                self._score([int(word) for word in words])
        return ""

    def close(self) -> None:
        hooks.close(self._bot)

    def _start(self, seat: int, starter: int, hand: int) -> None:
        if not self._bot or self._state["public"]["over"] or seat != self._seat:
            self.close()
            self._state = new_state(EAAI)
            self._bot = self._new_bot(Start("gin", EAAI, seat, ("Player 0", "Player 1"), secrets.randbits(31)))
        self._seat, self._starter, self._begun, self._call = seat, starter, False, None
        self._state["hands"][seat], self._state["hands"][1 - seat] = hand, 0

    def _turn_of(self, seat: int, card: int) -> None:
        """Make the moves that the engine does not report, up to a seat's draw. The first `card` told is the upcard."""
        public = self._state["public"]
        if not self._begun:
            kernels.begin(public, self._starter, int(card))
            self._begun = True
        if public["phase"] == kernels.KNOCKING:
            kernels.apply(self._state, kernels.PLAY_ON)
        if public["phase"] == kernels.OFFERING and public["mover"] != seat:
            kernels.apply(self._state, kernels.DECLINE)

    def _takes(self, card: Card) -> bool:
        self._turn_of(self._seat, card)
        return self._choose() == Action.TAKE

    def _draw(self, seat: int, card: int) -> None:
        self._turn_of(seat, card)
        public, pickup = self._state["public"], card == kernels.upcard(self._state["public"])
        while public["phase"] == kernels.OFFERING and not pickup:
            kernels.apply(self._state, kernels.DECLINE)
        self._state["stock"][public["stock_left"] - 1] = max(card, 0)
        kernels.apply(self._state, kernels.TAKE if pickup else kernels.STOCK)

    def _melds(self) -> Melds | None:
        hand = int(self._state["hands"][self._seat])
        if self._call:
            knockers = self._call[1]
            return arrange(hand & ~best_layoffs(hand, knockers if melded(knockers).bit_count() < 10 else []))
        may_knock = self._state["public"]["phase"] == kernels.KNOCKING
        return arrange(hand) if may_knock and self._choose() == Action.KNOCK else None

    def _score(self, totals: Sequence[int]) -> None:
        public = self._state["public"]
        gains = [total - before for total, before in zip(totals, public["totals"].tolist(), strict=True)]
        public["ending"], public["winner"], public["points"] = kernels.BY_VOID, kernels.NOBODY, max(gains)
        if self._call:
            caller, gin = self._call[0], melded(self._call[1]).bit_count() == 10
            public["ending"], public["winner"] = kernels.BY_GIN if gin else kernels.BY_KNOCK, gains.index(max(gains))
            public["gins" if gin else "knocks"][caller] += 1
            public["undercuts"][1 - caller] += gains[1 - caller] > 0
        public["totals"], public["over"], public["phase"] = totals, max(totals) >= EAAI.target, kernels.SCORED
        if public["over"]:
            hooks.finish(self._bot, self._view())

    def _choose(self) -> int:
        assert self._bot
        return int(self._bot.choose(self._view()))

    def _view(self) -> GinView:
        public, hand = self._state["public"].copy(), int(self._state["hands"][self._seat])
        legal = tuple(MOVES[move] for move in members(kernels.legal(public, hand, self._state["drawn"])))
        drawn = int(self._state["drawn"]) if public["phase"] == kernels.DISCARDING else NO_CARD
        return GinView(self._seat, legal, hand, public, drawn)


def _cards(word: str) -> list[Card]:
    return [Card.named(name) for name in word.split(",")]


def serve(bot: str) -> None:
    new_bot, seats = BotFactory(bot), dict[str, ContestSeat]()
    for line in sys.stdin:
        number, call, *words = line.split()
        seats[number] = seats.pop(number) if number in seats else ContestSeat(new_bot)
        if len(seats) > _MOST_SEATS:
            seats.pop(next(iter(seats))).close()
        print(seats[number].answer(call, words), flush=True)


if __name__ == "__main__":
    try:
        serve(sys.argv[1])
    except (UsageError, ForfeitError) as error:
        sys.exit(f"kibitz: {sys.argv[1]}: {error}")
