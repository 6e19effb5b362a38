"""`Occupant`: whoever plays a seat on the server, such as one of its own bots."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from cardtable.games.penalties import ForfeitError
from cardtable.matches import hooks
from cardtable.matches.protocol.messages import Start
from cardtable.matches.seated_bots import start_bot
from cardtable.players.entrants import Bundled, Entrant, Searching
from cardtable.players.roster import Bot
from cardtable.rules.game import View
from kibitz.live.server.bot_pool import BotPool

Answer = TypeVar("Answer")


class Occupant(ABC):
    """Whoever plays a seat on the server. `begin` and `choose` may raise `ForfeitError`."""

    name: str

    @abstractmethod
    async def begin(self, table: str, start: Start, seed: int) -> None: ...

    @abstractmethod
    async def choose(self, view: View) -> int: ...

    @abstractmethod
    async def finish(self, view: View) -> None:
        """Learn that a game has ended."""

    @abstractmethod
    async def leave(self, forfeit: ForfeitError | None = None) -> None:
        """Give up the seat at this table."""


class HouseBot(Occupant):
    """A bundled player, or a program that the organiser named on the command line."""

    def __init__(self, entrant: Entrant, bot_pool: BotPool) -> None:
        self.name, self._entrant, self._bot_pool = entrant.name, entrant, bot_pool

    async def begin(self, table: str, start: Start, seed: int) -> None:
        self._bot = await asyncio.to_thread(start_bot, self._entrant, start, seed)

    async def choose(self, view: View) -> int:
        return int(await self._call(_choose, view))

    async def finish(self, view: View) -> None:
        await self._call(hooks.finish, view)

    async def leave(self, forfeit: ForfeitError | None = None) -> None:
        await asyncio.to_thread(hooks.abort if forfeit else hooks.close, vars(self).pop("_bot", None))

    async def _call(self, method: Callable[[Bot, View], Answer], view: View) -> Answer:
        if isinstance(self._entrant.new_bot, Bundled):  # these answer in less time than a hand-over takes
            return method(self._bot, view)
        if isinstance(self._entrant.new_bot, Searching):
            self._bot, answer = await self._bot_pool.run(partial(_with_memory, method, self._bot, view))
            return answer
        return await asyncio.to_thread(method, self._bot, view)


def _choose(bot: Bot, view: View) -> int:
    return bot.choose(view)


def _with_memory(method: Callable[[Bot, View], Answer], bot: Bot, view: View) -> tuple[Bot, Answer]:
    return bot, method(bot, view)
