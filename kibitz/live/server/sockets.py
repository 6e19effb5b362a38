"""A visitor's conversation with the server, from its `hello` on."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal

import orjson
from pydantic import BaseModel, Field, StrictInt, ValidationError
from starlette.exceptions import HTTPException
from starlette.websockets import WebSocket

from cardtable.games.registry import GAMES
from cardtable.matches.protocol.codec import Json
from cardtable.matches.protocol.messages import VERSION
from cardtable.runtime.errors import UsageError
from kibitz.live.advice import Advice, advise
from kibitz.live.server.connection import Connection
from kibitz.live.server.guest import Guest
from kibitz.live.server.hosting import HostedTournament
from kibitz.live.server.lobby import Lobby
from kibitz.live.server.reviewing import picture_of
from kibitz.live.server.room import Room
from kibitz.live.server.web import first_fault
from kibitz.live.table_setup import TableSetup, checked_name

_FAREWELL_SECONDS = 5


class Hello(BaseModel):
    type: Literal["hello"]
    protocol: StrictInt
    role: Literal["bot", "person"] = Field("person", alias="as")
    table: str = ""
    tournament: str = ""
    token: str = ""
    name: str | None = None


class Visit:
    def __init__(self, lobby: Lobby, tournaments: Mapping[str, HostedTournament], socket: WebSocket) -> None:
        self._lobby, self._tournaments, self._link = lobby, tournaments, Connection(socket, lobby.limits)
        self._hint: tuple[int, asyncio.Task[None]] | None = None

    async def attend(self) -> None:
        """Serve the visitor until either side closes, or the visitor stops reading."""
        link = self._link
        talk, writing = asyncio.create_task(self._talk()), asyncio.create_task(link.written())
        try:
            await asyncio.wait([talk, writing], return_when=asyncio.FIRST_COMPLETED)
            if talk.done():
                talk.result()
                link.close()
                await link.written(_FAREWELL_SECONDS)
        finally:
            link.abandon()
            for task in (talk, writing, *([self._hint[1]] if self._hint else [])):
                task.cancel()

    async def _talk(self) -> None:
        try:
            async with asyncio.timeout(self._lobby.limits.hello_seconds):
                first = await self._link.receive()
            # Before the rest is looked at, since another version's greeting may be unlike ours.
            if first and type(version := first.get("protocol")) is int and version != VERSION:
                raise UsageError(f"this server speaks version {VERSION} of the protocol, not {version}")
            hello = Hello.model_validate(first)
            self._link.is_bot = hello.role == "bot"
            await (self._enter(hello) if hello.tournament else self._sit(hello))
        except TimeoutError:
            self._link.refuse("no `hello` came in time")
        except ValidationError as error:
            self._link.refuse(f"the first message must be a `hello`: {first_fault(error)}")
        except UsageError as error:
            self._link.refuse(str(error))
        except HTTPException as error:
            self._link.refuse(error.detail)

    async def _listen(self, hear: Callable[[Json], bool]) -> None:
        while (message := await self._link.receive()) is not None:
            if not hear(message):
                self._link.count_unasked()

    async def _play(self, guest: Guest, hear: Callable[[Json], bool]) -> None:
        guest.attach(self._link)
        try:
            await self._listen(hear)
        finally:
            guest.detach(self._link)

    async def _enter(self, hello: Hello) -> None:
        if not (hosted := self._tournaments.get(hello.tournament)):
            raise UsageError("there is no such tournament here")
        if not self._link.is_bot:
            raise UsageError("a tournament is for bots: join it with `kibitz join`")
        guest, token = await hosted.admit(hello.token, hello.name)
        self._link.send({"type": "welcome", "name": guest.name, "token": None if token == hello.token else token})
        if hosted.over:
            self._link.send(hosted.last_word(await hosted.standings()))
        else:
            await self._play(guest, guest.hear_bot)

    async def _sit(self, hello: Hello) -> None:
        lobby, link = self._lobby, self._link
        room = lobby.rooms.get(hello.table)
        record = room.summary() if room else await lobby.on_disk(lobby.archive.table, hello.table)
        if not record:
            raise UsageError("there is no such table here; one with no finished hand is not kept once it closes")
        seat = lobby.keys.seat(hello.token, "seat", hello.table, len(record["players"]))
        if seat is None and (hello.token or link.is_bot):
            raise UsageError("that token is not for any seat at this table")
        if room and seat is not None and hello.name is not None and room.status == "waiting":
            room.guests[seat].name = checked_name(hello.name)
        name = None if seat is None else room.guests[seat].name if room else record["players"][seat]
        key = None if seat is None else lobby.keys.token("review", hello.table, seat)
        link.send({"type": "welcome", "seat": seat, "name": name, "key": key})
        if not room and link.is_bot:
            link.send({key: record[key] for key in record.keys() - {"scene", "history"}} | {"type": "over"})
        elif not room:
            link.send(record | await self._last_picture(record, seat) | {"type": "table", "seat": seat})
        elif seat is not None and link.is_bot:
            await self._play(room.guests[seat], room.guests[seat].hear_bot)
        else:
            await self._watch(room, seat)

    async def _last_picture(self, record: Json, seat: int | None) -> Json:
        """A closed table's picture, from its log. Only the spectators' is stored, and a kill loses that."""
        if seat is None and "scene" in record:
            return {}
        lobby, game = self._lobby, record["game"]
        setup = TableSetup(game, GAMES[game].rules(record["rules"]), record["games_planned"])
        log = await lobby.on_disk(lobby.archive.log, record["id"])
        return dict(orjson.loads(await lobby.rendered(picture_of, setup, log, seat)))

    async def _watch(self, room: Room, seat: int | None) -> None:
        if seat is None and room.screens.spectators >= self._lobby.limits.spectators:
            raise UsageError("this table has as many spectators as it takes")
        room.screens.watch(self._link, seat)
        try:
            if seat is None:
                await self._listen(lambda _: False)
            else:
                await self._play(room.guests[seat], lambda message: self._hear_person(room, seat, message))
        finally:
            room.screens.unwatch(self._link, seat)

    def _hear_person(self, room: Room, seat: int, message: Json) -> bool:
        guest, kind = room.guests[seat], message.get("type")
        if kind == "move":
            if guest.hear_person(message):
                return True
            self._link.send({"type": "notice", "text": "That is not a move that you can make now."})
        elif kind == "next":
            return room.read_score(seat)
        elif kind == "hint" and room.options.hints and guest.view and (self._hint or [0])[0] != guest.asked:
            if self._hint:
                self._hint[1].cancel()
            self._hint = guest.asked, asyncio.create_task(self._advise(room, guest))
        return False

    async def _advise(self, room: Room, guest: Guest) -> None:
        asked, lobby, game = guest.asked, self._lobby, room.setup.game
        advice: Advice | str = "No hint could be worked out."
        try:
            if guest.view:
                advice = await lobby.bot_pool.run(
                    partial(advise, game, guest.view, room.names, lobby.parameters_for(game))
                )
        except Exception:
            logging.getLogger(__name__).exception("A hint failed at table %s", room.id)
        self._link.send({"type": "advice", "asked": asked, "advice": advice})
