"""One set of bots at a table, from their start to their end."""

from collections.abc import Sequence
from typing import Self

from cardtable.games.penalties import ForfeitError
from cardtable.matches import hooks
from cardtable.matches.forfeits import Forfeits
from cardtable.matches.programs.program import ProgramBot
from cardtable.matches.protocol.messages import Start, salt_of
from cardtable.players.entrants import Entrant
from cardtable.players.roster import Bot
from cardtable.rules.game import Table
from cardtable.rules.rule_sets import RuleSet


def start_bot(who: Entrant, start: Start, seed: int) -> Bot:
    """Make a fresh bot, and tell it where it sits. Raises `ForfeitError` if it does not start."""
    bot = who.new_bot(seed)
    try:
        hooks.begin(bot, start)
    except BaseException:
        hooks.abort(bot)
        raise
    return bot


class SeatedBots:
    """The bots at one table, for one or more games. A bot that forfeits is replaced by `random` until the end.

    `seated` and `seeds` are by seat.
    """

    def __init__(self, game: str, rules: RuleSet, seated: Sequence[Entrant], seeds: Sequence[int]) -> None:
        self._game, self._rules, self._seated, self._seeds = game, rules, seated, seeds
        self._bots: dict[int, Bot] = {}  # those that have not forfeited
        self._forfeits = Forfeits(game, seeds)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        for bot in self._bots.values():
            (hooks.abort if failure else hooks.close)(bot)

    def play(self, table: Table) -> None:
        """Play a game to its end."""
        if not self._bots and not self._forfeits.by_seat:
            self._start_bots(table.players)
        for bot in self._bots.values():
            if isinstance(bot, ProgramBot):
                bot.conversation.attend(table)
        for seat in self._forfeits.turns(table):
            try:
                if seat in self._bots:
                    table.play(self._bots[seat].choose(table.view(seat)))
            except ForfeitError as forfeit:
                self._forfeits.by_seat[seat] = forfeit
                hooks.abort(self._bots.pop(seat))
        for seat, bot in self._bots.items():
            hooks.finish(bot, table.view(seat))

    def _start_bots(self, names: Sequence[str]) -> None:
        for seat, (who, seed) in enumerate(zip(self._seated, self._seeds, strict=True)):
            try:
                self._bots[seat] = start_bot(who, Start(self._game, self._rules, seat, names, salt_of(seed)), seed)
            except ForfeitError as forfeit:
                self._forfeits.by_seat[seat] = forfeit
