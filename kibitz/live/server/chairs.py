"""`Chair`: whoever plays a seat on the server, such as one of its own bots."""

import asyncio
from abc import ABC, abstractmethod
from typing import Any

from cardtable.games.penalties import ForfeitError
from cardtable.matches.protocol.messages import Start
from cardtable.matches.seated_bots import sit
from cardtable.players.entrants import Bundled, Entrant, Searching
from cardtable.rules.game import View
from kibitz.live.server.bot_pool import BotPool


class Chair(ABC):
    """`begin` and `choose` may raise `ForfeitError`."""

    name: str

    @abstractmethod
    async def begin(self, table: str, start: Start, seed: int) -> None: ...

    @abstractmethod
    async def choose(self, view: View) -> int: ...

    @abstractmethod
    async def finish(self, view: View) -> None:
        """A game has ended."""

    @abstractmethod
    async def leave(self, forfeit: ForfeitError | None = None) -> None:
        """The seat is wanted no more at this table."""


class HouseBot(Chair):
    """A bundled player, or a program that the organiser named on the command line."""

    def __init__(self, entrant: Entrant, bot_pool: BotPool) -> None:
        self.name, self._entrant, self._bot_pool = entrant.name, entrant, bot_pool
        self._bot: Any = None

    async def begin(self, table: str, start: Start, seed: int) -> None:
        self._bot = await asyncio.to_thread(sit, self._entrant, start, seed)

    async def choose(self, view: View) -> int:
        return int(await self._call("choose", view))

    async def finish(self, view: View) -> None:
        if hasattr(self._bot, "finish"):
            await self._call("finish", view)

    async def leave(self, forfeit: ForfeitError | None = None) -> None:
        bot, self._bot = self._bot, None
        if end := getattr(bot, "dismiss" if forfeit else "close", None):
            await asyncio.to_thread(end)

    async def _call(self, method: str, view: View) -> Any:
        if isinstance(self._entrant.new_bot, Bundled):  # these answer in less time than a hand-over takes
            return getattr(self._bot, method)(view)
        if isinstance(self._entrant.new_bot, Searching):
            self._bot, answer = await self._bot_pool.run(_with_memory, self._bot, method, view)
            return answer
        return await asyncio.to_thread(getattr(self._bot, method), view)


def _with_memory(bot: Any, method: str, view: View) -> tuple[Any, Any]:
    return bot, getattr(bot, method)(view)
