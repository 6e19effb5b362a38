"""All the tables of a server, and what they share."""

import asyncio
import logging
import secrets
from collections import OrderedDict
from collections.abc import Callable, Coroutine, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from starlette.exceptions import HTTPException

from cardtable.matches.protocol.serving import warm_up
from cardtable.players.entrants import Entrant, entrant
from cardtable.players.roster import ROSTERS
from cardtable.rules.events import Event
from cardtable.rules.game import Table
from cardtable.runtime.errors import UsageError, unknown
from cardtable.runtime.workers import available_cores
from kibitz.arena.logs import log_of
from kibitz.live.advice import parameters_in
from kibitz.live.server.archive import Archive
from kibitz.live.server.bot_pool import BotPool
from kibitz.live.server.keys import Keys, new_id
from kibitz.live.server.limits import Limits
from kibitz.live.server.occupants import Occupant
from kibitz.live.server.room import Room, TableOptions
from kibitz.live.table_setup import TableSetup

Answer = TypeVar("Answer")

_log = logging.getLogger(__name__)
_PAGES_KEPT, _PAGES_IN_HAND = 16, 8


class Lobby:
    """All the tables of a server.

    `parameters` is the file that the server's bots and hints use. With a `seed`, the deals can be foretold.
    """

    def __init__(self, folder: Path, limits: Limits, parameters: str = "bundled", seed: int | None = None) -> None:
        parameters_in(parameters)
        self.limits, self.parameters, self._seed = limits, parameters, seed
        self.archive = Archive(folder)
        self.keys = Keys(self.archive.secret())
        self.rooms: dict[str, Room] = {}
        self.bot_pool, self.reviewers = BotPool(max(available_cores(), 2)), BotPool(1)
        self._disk = ThreadPoolExecutor(1)
        self._tasks: dict[object, asyncio.Task[Any]] = {}
        self._warm_ups: dict[str, asyncio.Future[None]] = {}
        self._pages: OrderedDict[tuple[object, ...], asyncio.Task[str]] = OrderedDict()

    async def close(self) -> None:
        tasks = list(self._tasks.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        self.bot_pool.close()
        self.reviewers.close()
        self._disk.shutdown()
        self.archive.close()

    async def on_disk(self, work: Callable[..., Answer], *arguments: object) -> Answer:
        return await asyncio.wrap_future(self._disk.submit(work, *arguments))

    async def rendered(self, work: Callable[..., str], *arguments: object) -> str:
        """The text that `work` makes of a closed table, in another process. The latest few are cached."""
        if (key := (work, *arguments)) not in self._pages:
            if sum(not task.done() for task in self._pages.values()) >= _PAGES_IN_HAND:
                raise HTTPException(503, "the server is busy with other reviews: try again in a minute")
            self._pages[key] = self.spawn(f"page {new_id()}", self.reviewers.run(partial(work, *arguments)))
            if len(self._pages) > _PAGES_KEPT:
                self._pages.popitem(last=False)
        try:
            return await asyncio.shield(self._pages[key])
        except Exception:
            self._pages.pop(key, None)
            raise

    def spawn(self, key: object, work: Coroutine[object, object, Answer]) -> asyncio.Task[Answer]:
        def done(task: asyncio.Task[Answer]) -> None:
            del self._tasks[key]
            if not task.cancelled() and (error := task.exception()):
                if isinstance(error, OSError) and error.filename:
                    _log.error("%s has stopped: %s: %s", key, error.filename, error.strerror)
                else:
                    _log.error("%s has stopped on an error", key, exc_info=error)

        self._tasks[key] = asyncio.create_task(work)
        self._tasks[key].add_done_callback(done)
        return self._tasks[key]

    def stop(self, key: object) -> bool:
        return key in self._tasks and self._tasks[key].cancel()

    def parameters_for(self, game: str) -> str:
        return self.parameters if game in parameters_in(self.parameters).strategies else "bundled"

    def bots(self, game: str) -> list[str]:
        """The players that a visitor may ask for. Nothing else that comes over the network is taken for a bot."""
        return list(_house_bots(game, self.parameters_for(game)))

    def bot_spec(self, game: str, name: str) -> str:
        if name not in self.bots(game):
            raise unknown(f"{game} player on this server named", name, self.bots(game))
        return f"{name}@{_house_bots(game, self.parameters_for(game))[name]}"

    def bot(self, game: str, name: str) -> Entrant:
        return _entrant(game, self.bot_spec(game, name))

    def new_room(self, setup: TableSetup, occupants: Sequence[Occupant], options: TableOptions) -> Room:
        if len(self.rooms) >= self.limits.tables:
            raise UsageError(f"the server has {self.limits.tables} tables open, which is as many as it takes")
        seed = secrets.randbits(63) if self._seed is None else self._seed % 2**63
        self._seed = None if self._seed is None else self._seed + 1
        room = Room(setup, occupants, options, self.limits, seed)
        self.rooms[room.id] = room
        return room

    def open_table(self, setup: TableSetup, occupants: Sequence[Occupant], options: TableOptions) -> Room:
        room = self.new_room(setup, occupants, options)

        async def host() -> None:
            try:
                await self.run(room, lambda: setup.tables(room.names, room.seed), gather=True)
            finally:
                for guest in room.guests.values():
                    if guest.link and guest.link.is_bot:
                        guest.link.send({"type": "over", **room.summary()})
                        guest.link.close()

        self.spawn(f"table {room.id}", host())
        return room

    async def run(self, room: Room, tables: Callable[[], Iterable[Table]], gather: bool) -> list[Table]:
        """Play a room's games, keep each hand as it ends, and close the room."""
        finished: list[Table] = []

        async def keep(table: Table, events: Sequence[Event]) -> None:
            summary, game = room.summary() | {"totals": room.totals}, len(finished) + 1
            await asyncio.shield(self.on_disk(lambda: self.archive.keep_hands(summary, game, log_of([events]))))
            if table.over:
                finished.append(table)

        try:
            ready = self._warmed_up(room.setup.game)
            if not gather or await room.gather():
                room.status = "playing"
                await asyncio.shield(ready)
                await room.play(tables(), keep)
        finally:
            room.status = "over" if len(finished) == room.setup.games else "stopped"
            picture = room.last_picture()
            try:
                if room.hands:
                    await self.on_disk(self.archive.keep_table, room.summary(), picture)
                    _log.info("Table %s is %s: %r %r", room.id, room.status, room.names, room.totals)
            finally:
                del self.rooms[room.id]
                room.close()
        return finished

    def _warmed_up(self, game: str) -> asyncio.Future[None]:
        """Load a game's kernels in a thread, since the first use of one may take a minute."""
        if game not in self._warm_ups:
            self._warm_ups[game] = asyncio.ensure_future(asyncio.to_thread(_warm_up, game))
        return self._warm_ups[game]


def _warm_up(game: str) -> None:
    bot, setup = entrant(game, "baseline").new_bot(0), TableSetup.of(game)
    warm_up(game, bot)
    table = next(setup.tables([""] * setup.rules.players, 0))
    while not table.over:
        table.play(bot.choose(table.view(table.to_move)))
    list(setup.scenes(0).frames(table.events))
    log_of([table.events])


@cache
def _house_bots(game: str, origin: str) -> dict[str, str]:
    """The parameter file of each of the server's bots, the strongest bot first."""
    clones = [f"clone:{name}" for name in parameters_in(origin)[game].clones()] if origin != "bundled" else []
    simple = {kind: "untuned" for kind in ROSTERS[game].bots if kind != "heuristic"}
    return dict.fromkeys(["search", "heuristic", *clones], origin) | simple


_entrant = cache(entrant)
