"""The methods that a bot may have besides `choose`, and a function for each that calls it if it is there."""

from typing import Protocol, runtime_checkable

from cardtable.matches.protocol.messages import Start
from cardtable.rules.game import View


@runtime_checkable
class Begins(Protocol):
    def begin(self, start: Start, /) -> None:
        """Learn the game, the rules and the seat, before any move."""


@runtime_checkable
class Finishes(Protocol):
    def finish(self, view: View, /) -> None:
        """See how a game ended."""


@runtime_checkable
class Closes(Protocol):
    def close(self) -> None:
        """Free what the bot holds, after its last game."""


@runtime_checkable
class Aborts(Protocol):
    def abort(self) -> None:
        """Stop at once, after a forfeit or a failure."""


def begin(bot: object, start: Start) -> None:
    if isinstance(bot, Begins):
        bot.begin(start)


def finish(bot: object, view: View) -> None:
    if isinstance(bot, Finishes):
        bot.finish(view)


def close(bot: object) -> None:
    if isinstance(bot, Closes):
        bot.close()


def abort(bot: object) -> None:
    if isinstance(bot, Aborts):
        bot.abort()
