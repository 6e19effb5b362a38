"""One of the arena's tournaments, played at the server's tables. An entrant with no bot plays over the network."""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

from cardtable.games.penalties import Fault, ForfeitError
from cardtable.games.registry import GAMES
from cardtable.matches.bot_specs import load_bot
from cardtable.matches.protocol.codec import Json
from cardtable.players.entrants import Entrant
from cardtable.rules.game import Table
from cardtable.runtime.errors import UsageError
from cardtable.runtime.seeds import derive
from kibitz.arena.plan import Plan, check_name
from kibitz.arena.tournament import Tournament
from kibitz.arena.work_units import WorkUnit
from kibitz.live.server.guest import Guest
from kibitz.live.server.lobby import Lobby
from kibitz.live.server.occupants import HouseBot, Occupant
from kibitz.live.server.room import Room, TableOptions
from kibitz.live.table_setup import TableSetup, checked_name
from stats.ratings.rating import HEADINGS

Answer = TypeVar("Answer")

_ROUNDS_OF_BOTS = 10  # that an endless ladder plays before it rests, if no guest has joined
_MOST_TABLES = 50  # at once
_POLL_SECONDS = 0.5  # between looks at who is here, and the least between two reckonings of the standings


class HostedTournament:
    """A tournament that the server hosts.

    Entrants who have never connected are waited for, until the organiser says to `start` without them.
    """

    def __init__(self, lobby: Lobby, key: str, plan: Plan, pace: float) -> None:
        self.key, self.plan, self.over, self.started = key, plan, False, False
        self._lobby, self._options = lobby, TableOptions(pace, tournament=key)
        self._bots: dict[str, Entrant] = {
            name: load_bot(plan.game, bot, plan.limits, plan.home) for name, bot in plan.entrants.items() if bot
        }
        self._tournament = Tournament(plan.output or lobby.archive.folder / "tournaments" / key, plan)
        self._entries = self._tournament.entrants()
        self.guests = {name: Guest(name, lobby.limits) for name, entry in self._entries.items() if not entry.bot}
        self._thread = ThreadPoolExecutor(1)  # the tournament's database takes one caller at a time
        self._playing: dict[asyncio.Task[None], WorkUnit] = {}
        self._standings: tuple[float, asyncio.Future[Json]] | None = None
        self._kept_at = 0.0
        self._stopping = False
        self._result: Json = {}

    def close(self) -> None:
        self._thread.shutdown()
        self._tournament.close()

    def _call(self, work: Callable[..., Answer], *arguments: object) -> asyncio.Future[Answer]:
        return asyncio.wrap_future(self._thread.submit(work, *arguments))

    @property
    def is_ladder(self) -> bool:
        return self.plan.format == "ladder"

    def links(self) -> Json:
        """The links for the organiser to hand out. A ladder's `invitation` admits anyone under a new name."""
        keys, path = self._lobby.keys, f"/tournament/{self.key}"
        entrants = {name: f"{path}#{keys.entrant_token(self.key, name)}" for name in self.guests}
        invitation = f"{path}#{keys.token('invitation', self.key)}" if self.is_ladder else None
        return {"id": self.key, "watch": path, "entrants": entrants, "invitation": invitation}

    async def admit(self, token: str, name: str | None) -> tuple[Guest, str]:
        """The entrant that the token is for, with their own token."""
        keys = self._lobby.keys
        if (known := keys.entrant(token, self.key)) in self.guests:
            return self.guests[known], token
        if not (self.is_ladder and keys.fits(token, "invitation", self.key)):
            raise UsageError("that token is not for any entrant in this tournament")
        if name is None:
            raise UsageError("to join the ladder, give a --name")
        check_name(name := checked_name(name))
        if name in self.guests or name in self._entries:
            raise UsageError(f"{name} has joined already: use that entrant's own link, or another name")
        if len(self.guests) >= self._lobby.limits.entrants:
            raise UsageError("the ladder has as many entrants as it takes")
        self.guests[name] = Guest(name, self._lobby.limits)
        await self._call(self._tournament.join, name)
        return self.guests[name], keys.entrant_token(self.key, name)

    def summary(self) -> Json:
        return {
            "id": self.key,
            "game": self.plan.game,
            "title": GAMES[self.plan.game].title,
            "format": self.plan.format,
            "status": "over" if self.over else "playing" if self._playing else "waiting",
            "away": [name for name, guest in self.guests.items() if not guest.link],
        }

    async def standings(self) -> Json:
        now = time.monotonic()
        if not self._standings or (self._standings[0] <= self._kept_at and self._standings[0] < now - _POLL_SECONDS):
            self._standings = now, self._call(self._standings_as_json)
        return self._result or await asyncio.shield(self._standings[1])

    def _standings_as_json(self) -> Json:
        """The standings as JSON, without the penalties' reasons, which may quote cards."""
        standings = self._tournament.standings()
        shown = standings.as_json() | {"headings": HEADINGS, "cells": [one.rating.cells() for one in standings.players]}
        return shown | {"penalties": [{**penalty, "reason": None} for penalty in standings.penalties]}

    def last_word(self, standings: Json) -> Json:
        return standings | self.summary() | {"type": "over"}

    def stop(self) -> None:
        """Stop the tournament. Games that are in play do not count."""
        self._stopping = True

    async def run(self) -> None:
        try:
            while units := await self._due():
                while (units or self._playing) and not self._stopping:
                    units = [unit for unit in units if not self._begin(unit)]
                    await self._wait_briefly()
        finally:
            for task in self._playing:
                task.cancel()
            await asyncio.gather(*self._playing, return_exceptions=True)
            self.over = True
        self._result = await self._call(self._standings_as_json)
        for guest in self.guests.values():
            if guest.link:
                guest.link.send(self.last_word(self._result))
                guest.link.close()

    async def _wait_briefly(self) -> None:
        if not self._playing:
            await asyncio.sleep(_POLL_SECONDS)
            return
        done, _ = await asyncio.wait(self._playing, timeout=_POLL_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            del self._playing[task]
            task.result()

    async def _due(self) -> list[WorkUnit]:
        """Wait for the next work units. A ladder draws among those who are connected, and may rest while nobody is."""
        while not (self._stopping or await self._call(lambda: self._tournament.finished)):
            here = {name for name, guest in self.guests.items() if guest.link}
            if self.is_ladder:
                await self._call(self._call_roll, set(self.guests), here)
            played_out = not self.plan.rounds and self._tournament.rounds_played >= _ROUNDS_OF_BOTS
            resting = self.is_ladder and not here and (self.guests or played_out)
            if not resting and (units := await self._call(self._tournament.due)):
                self._entries = await self._call(self._tournament.entrants)
                return units
            await asyncio.sleep(_POLL_SECONDS)
        return []

    def _call_roll(self, guests: set[str], here: set[str]) -> None:
        for name, entry in self._tournament.entrants().items():
            if name in guests and entry.active != (name in here):
                (self._tournament.join if name in here else self._tournament.leave)(name)
                self._kept_at = time.monotonic()

    def _begin(self, unit: WorkUnit) -> bool:
        lobby = self._lobby
        if len(self._playing) >= _MOST_TABLES or len(lobby.rooms) + len(self._playing) >= lobby.limits.tables:
            return False
        if any(name in other.players for other in self._playing.values() for name in unit.players):
            return False
        guests = [self.guests[name] for name in unit.players if name in self.guests]
        if not all(guest.link or self._given_up(guest) for guest in guests):
            return False
        self._playing[asyncio.create_task(self._play(unit))] = unit
        return True

    def _given_up(self, guest: Guest) -> bool:
        limits, away = self._lobby.limits, time.monotonic() - guest.left_at
        if self.is_ladder:
            return away > limits.away_seconds
        return away > limits.absent_seconds if guest.has_come else self.started

    async def _play(self, unit: WorkUnit) -> None:
        tables: list[Table] = []
        for series in unit.game_series:
            setup, names = TableSetup(unit.game, unit.rules, len(series)), unit.seated(series[0])
            room = self._lobby.new_room(setup, list(map(self._occupant, names)), self._options)
            for seat, guest in room.guests.items():
                gone = not guest.has_come or time.monotonic() - guest.left_at > self._lobby.limits.away_seconds
                if gone and not guest.link:
                    room.forfeits[seat] = ForfeitError(Fault.TIMEOUT, "it was not connected")
            tables += await self._lobby.run(room, partial(_deals, room, series), gather=False)
        await self._call(lambda: self._tournament.keep(unit, unit.result(tables)))
        self._kept_at = time.monotonic()

    def _occupant(self, name: str) -> Occupant:
        if name in self.guests:
            return self.guests[name]
        if name not in self._bots:
            entry = self._entries[name]
            self._bots[name] = load_bot(self.plan.game, entry.bot, self.plan.limits, Path(entry.home))
        return HouseBot(Entrant(name, self._bots[name].new_bot), self._lobby.bot_pool)


def _deals(room: Room, indices: range) -> Iterator[Table]:
    """A table for each game. Deals are not mirrored, since nothing can make a bot on another machine forget one."""
    setup = room.setup
    return (GAMES[setup.game].table(setup.rules, room.names, derive(room.seed, index), index) for index in indices)
