"""One table on the server: its seats and its game loop."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from cardtable.games.penalties import ForfeitError
from cardtable.games.registry import GAMES
from cardtable.matches.forfeits import Forfeits
from cardtable.matches.protocol.codec import Json
from cardtable.matches.protocol.messages import Start, salt_of
from cardtable.matches.seating import bot_seed
from cardtable.players.entrants import distinct
from cardtable.rules.events import Event, HandStart
from cardtable.rules.game import Table
from kibitz.live.server.guest import Guest
from kibitz.live.server.keys import new_id
from kibitz.live.server.limits import Limits
from kibitz.live.server.occupants import Occupant
from kibitz.live.server.screens import Screens
from kibitz.live.table_setup import TableSetup
from kibitz.live.table_ui import TABLE_UIS
from reports.replayer.builder import SCENE_BUILDERS

# Stores the finished hands of a game in play: it is given the table, and those hands' events.
KeepHands: TypeAlias = Callable[[Table, Sequence[Event]], Awaitable[None]]

_HAND_END_PACES = 5  # how long a hand's score is left up when no person is playing


@dataclass(frozen=True)
class TableOptions:
    """How a table on the server is run. `pace` is the seconds that each move is left on show. `host` opened it."""

    pace: float = 0.0
    hints: bool = False
    tournament: str | None = None
    host: str = ""


class Room:
    """One table on the server, with its seats and its screens.

    `status` goes from waiting to playing, and then to over or stopped.
    """

    def __init__(
        self, setup: TableSetup, occupants: Sequence[Occupant], options: TableOptions, limits: Limits, seed: int
    ) -> None:
        self.id, self.status, self.opened = new_id(), "waiting", time.time()
        self.setup, self.occupants, self.options, self.seed = setup, occupants, options, seed
        self.names = distinct([occupant.name for occupant in occupants])
        self.guests = {seat: occupant for seat, occupant in enumerate(occupants) if isinstance(occupant, Guest)}
        self.totals, self.games, self.hands = [0] * len(occupants), 0, 0  # as of the last finished hand
        self._carried = self.totals  # the totals of the finished games
        self._forfeits = Forfeits(setup.game, [bot_seed(seed, 0, seat) for seat in range(len(occupants))])
        self.forfeits = self._forfeits.by_seat
        self._limits, self._ui, self._changed = limits, TABLE_UIS[setup.game], asyncio.Event()
        self._table: Table | None = None
        self.screens = Screens(setup, self._state)
        self._awaited: set[int] = set()  # people who are still reading a hand's score
        self._turn: int | None = None  # as of the last move shown
        self._on_show_until = 0.0

    def summary(self) -> Json:
        return {
            "id": self.id,
            "game": self.setup.game,
            "title": GAMES[self.setup.game].title,
            "rules": GAMES[self.setup.game].describe(self.setup.rules),
            "players": self.names,
            "status": self.status,
            "opened": self.opened,
            "games": self.games,
            "hands": self.hands,
            "games_planned": self.setup.games,
            "totals": self.totals if self.status != "playing" else self._running_totals(),
            "forfeits": [[seat, str(forfeit.fault)] for seat, forfeit in self.forfeits.items()],
            "tournament": self.options.tournament,
            "host": self.options.host,
        }

    def _running_totals(self) -> list[int]:
        table = self._table
        return self.totals if not table or table.over else self._totals_with(table)

    def _totals_with(self, table: Table) -> list[int]:
        return list(map(sum, zip(self._carried, table.totals, strict=True)))

    def _state(self, seat: int | None) -> Json:
        guest = None if seat is None else self.guests.get(seat)
        view = guest and guest.view
        return {
            **self.summary(),
            "seat": seat,
            "away": [number for number, one in self.guests.items() if not one.link],
            "turn": seat if view else self._turn,
            "ask": self._ui.ask(view) if view else None,
            "asked": guest.asked if guest else 0,
            "seconds": guest.deadline - time.monotonic() if guest and view else None,
            "next": seat in self._awaited,
            "hints": self.options.hints,
        }

    def read_score(self, seat: int) -> bool:
        """Note that a person is ready for the next hand. Gives whether the table was waiting for that."""
        awaited, self.guests[seat].has_returned = seat in self._awaited, True
        self._awaited.discard(seat)
        self._refresh([seat])
        return awaited

    def _refresh(self, seats: Iterable[int | None] | None = None) -> None:
        self._changed.set()
        if self.status == "waiting":
            self.names = distinct([occupant.name for occupant in self.occupants])
        for seat in self.screens if seats is None else seats:
            self.screens.send(seat)

    async def _until(self, condition: Callable[[], object], seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    self._changed.clear()
                    await self._changed.wait()
        return bool(condition())

    async def gather(self) -> bool:
        """Wait for the guests. Gives whether every seat was taken in time."""
        self._listen()
        return await self._until(lambda: all(one.link for one in self.guests.values()), self._limits.gather_seconds)

    def _listen(self) -> None:
        for seat, guest in self.guests.items():
            guest.changed = self._refresh
            # Others are not told when a person is asked, which could give away what that person is asked.
            guest.prompted = partial(self._refresh, [seat])

    async def play(self, tables: Iterable[Table], keep: KeepHands) -> None:
        """Play the games. Each hand is kept before anyone is told how it ended."""
        self.status = "playing"
        self._listen()
        try:
            await asyncio.gather(*map(self._begin, range(len(self.occupants))))
            for self._table in tables:
                await self._play(self._table, keep)
        finally:
            for seat, occupant in enumerate(self.occupants):
                if seat not in self.forfeits:
                    await occupant.leave()

    async def _begin(self, seat: int) -> None:
        seed = bot_seed(self.seed, 0, seat)
        start = Start(self.setup.game, self.setup.rules, seat, self.names, salt_of(seed))
        try:
            if seat not in self.forfeits:
                await self.occupants[seat].begin(self.id, start, seed)
        except ForfeitError as forfeit:
            await self._forfeit(seat, forfeit)

    async def _forfeit(self, seat: int, forfeit: ForfeitError) -> None:
        logging.getLogger(__name__).info("%r forfeits at table %s: %r", self.names[seat], self.id, str(forfeit))
        self.forfeits[seat] = forfeit
        await self.occupants[seat].leave(forfeit)

    async def _play(self, table: Table, keep: KeepHands) -> None:
        for seat in [seat for seat, guest in self.guests.items() if guest.is_person and guest.has_returned]:
            if self.forfeits.pop(seat, None):
                await self._begin(seat)
        told = 0
        for seat in self._forfeits.turns(table):
            await self._keep_ended_hand(table, told, keep)
            if not self._ui.is_secret_question(table):
                fresh, told = table.events[told:], len(table.events)
                await self._show(fresh)
            elif seat in self.guests:
                self.screens.preview(seat, table.events[told:])
            try:
                if seat not in self.forfeits:
                    table.play(await self.occupants[seat].choose(table.view(seat)))
            except ForfeitError as forfeit:
                await self._forfeit(seat, forfeit)
        await self._keep_ended_hand(table, told, keep)
        for seat, occupant in enumerate(self.occupants):
            if seat not in self.forfeits:
                await occupant.finish(table.view(seat))
        await self._show(table.events[told:])

    async def _keep_ended_hand(self, table: Table, since: int, keep: KeepHands) -> None:
        """Keep the game so far, if the events from `since` on end a hand."""
        events = table.events
        next_deal = (place for place in range(since, len(events)) if isinstance(events[place], HandStart))
        if end := len(events) if table.over else next(next_deal, 0):
            self.hands, self.totals = self.hands + 1, self._totals_with(table)
            if table.over:
                self.games, self._carried = self.games + 1, self.totals
            await keep(table, events[:end])

    async def _show(self, events: Sequence[Event]) -> None:
        """Show each move for the table's pace. The next is chosen meanwhile, which hides how long a bot thought."""
        assert self._table
        frame_events, table = list(SCENE_BUILDERS[self.setup.game].split(events)), self._table
        for frame in frame_events:
            await asyncio.sleep(max(self._on_show_until - time.monotonic(), 0))
            self._turn = table.to_move if frame is frame_events[-1] and not table.over else None
            lines = self.screens.follow(frame)
            scored = self.screens.hand_ended and not (table.over and self.games == self.setup.games)
            self._awaited = set(self._people()) if scored else set()
            for seat, added in lines.items():
                self.screens.send(seat, added)
            if self._awaited:
                await self._let_people_read()
            elif self._turn not in self._people():
                self._on_show_until = time.monotonic() + self.options.pace * (_HAND_END_PACES if scored else 1)

    def _people(self) -> list[int]:
        return [seat for seat, guest in self.guests.items() if guest.is_person and seat not in self.forfeits]

    async def _let_people_read(self) -> None:
        alone = len(self.guests) == 1
        await self._until(
            lambda: not self._awaited, self._limits.person_seconds if alone else self._limits.company_seconds
        )
        self._awaited = set()

    def last_picture(self) -> Json:
        self._turn, self._awaited = None, set()
        return self.screens.picture(None) | {"away": []}

    def close(self) -> None:
        """Tell the screens how it ended."""
        self._refresh()
        self.screens.close()
