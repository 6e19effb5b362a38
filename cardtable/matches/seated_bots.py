"""One set of bots at a table, from their start to their end. One that forfeits leaves its seat to a stand-in."""

from collections.abc import Sequence
from functools import cache
from typing import Any, Self

from cardtable.games.penalties import ForfeitError
from cardtable.matches.protocol.messages import Start, salt_of
from cardtable.players.entrants import Entrant, entrant
from cardtable.players.roster import Bot
from cardtable.rules.game import Table
from cardtable.rules.rule_sets import RuleSet


def sit(who: Entrant, start: Start, seed: int) -> Bot[Any]:
    """A fresh bot, which has been told where it sits if it cares to know."""
    bot: Bot[Any] = who.new_bot(seed)
    try:
        _call(bot, "begin", start)
    except BaseException:
        _call(bot, "dismiss")
        raise
    return bot


@cache
def stand_in(game: str) -> Entrant:
    return entrant(game, "random")


class SeatedBots:
    """The bots at one table, for one or more games. A bot that forfeits is replaced by `random` until the end.

    `seated` and `seeds` are by seat.
    """

    def __init__(self, game: str, rules: RuleSet, seated: Sequence[Entrant], seeds: Sequence[int]) -> None:
        self._game, self._rules, self._seated, self._seeds = game, rules, seated, seeds
        self._bots: dict[int, Bot[Any]] = {}
        self._forfeits: dict[int, ForfeitError] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        for bot in self._bots.values():
            _call(bot, "dismiss" if failure else "close")

    def play(self, table: Table[Any]) -> None:
        if not self._bots:
            self._begin(table.players)
        for seat, forfeit in self._forfeits.items():
            table.penalise(seat, forfeit.fault, forfeit.reason)
        while not table.over:
            seat = table.to_move
            try:
                table.play(self._bots[seat].choose(table.view(seat)))
            except ForfeitError as forfeit:
                table.penalise(seat, forfeit.fault, forfeit.reason)
                self._replace(seat, forfeit)
        for seat, bot in self._bots.items():
            if finish := getattr(bot, "finish", None):
                finish(table.view(seat))

    def _begin(self, names: Sequence[str]) -> None:
        for seat, (who, seed) in enumerate(zip(self._seated, self._seeds, strict=True)):
            try:
                self._bots[seat] = sit(who, Start(self._game, self._rules, seat, names, salt_of(seed)), seed)
            except ForfeitError as forfeit:
                self._replace(seat, forfeit)

    def _replace(self, seat: int, forfeit: ForfeitError) -> None:
        _call(self._bots.get(seat), "dismiss")
        self._forfeits[seat], self._bots[seat] = forfeit, stand_in(self._game).new_bot(self._seeds[seat])


def _call(bot: object, method: str, *arguments: object) -> None:
    if found := getattr(bot, method, None):
        found(*arguments)
