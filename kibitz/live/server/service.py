"""The table server's addresses. docs/table.md describes each."""

import hashlib
import logging
from pathlib import Path
from typing import Self

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from cardtable.matches.protocol.codec import Json
from cardtable.matches.protocol.messages import VERSION
from cardtable.runtime.errors import UsageError
from kibitz.arena.plan import FORMATS, Plan
from kibitz.live.server.hosting import HostedTournament
from kibitz.live.server.keys import new_id
from kibitz.live.server.lobby import Lobby
from kibitz.live.server.orders import TableOrder, TournamentOrder, seat_links
from kibitz.live.server.reviewing import log_seen_by, review_of
from kibitz.live.server.sockets import Visit
from kibitz.live.server.web import about, bearer, body_as, download, json_response, page
from kibitz.live.table_ui import TABLE_UIS

# A review is a page with scripts of its own. The sandbox keeps it from the tokens that this site's pages store.
_SANDBOXED = {"Content-Security-Policy": "sandbox allow-scripts allow-downloads; frame-ancestors 'none'"}
_KEY_COOKIE = "kibitz-key"


class Service:
    """The table server's routes.

    With `open_house`, anyone may open a table. Otherwise that takes the organiser's token, as all else does.
    """

    def __init__(self, lobby: Lobby, open_house: bool = False) -> None:
        self.lobby, self._open_house = lobby, open_house
        self.token = lobby.keys.token("organiser")
        self.tournaments: dict[str, HostedTournament] = {}
        self._games = [about(game) | {"bots": lobby.bots(game)} for game in TABLE_UIS]

    async def __aenter__(self) -> Self:
        for key, settings, stopped in self.lobby.archive.tournaments():
            order = TournamentOrder.model_validate(settings)
            try:
                hosted = self._host(key, order.plan(self.lobby), order.pace)
            except UsageError as error:  # such as for a change of --parameters, which should not stop the rest
                logging.getLogger(__name__).warning("Tournament %s cannot be taken up: %s", key, error)
                continue
            if stopped:
                hosted.stop()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.lobby.close()
        for hosted in self.tournaments.values():
            hosted.close()

    def host_file(self, path: Path, pace: float) -> HostedTournament:
        """Host the organiser's own plan, which may name programs to run. The same file resumes the same tournament."""
        key = hashlib.sha256(bytes(path.resolve())).hexdigest()[:10]
        return self.tournaments.get(key) or self._host(key, Plan.load(path), pace)

    def _host(self, key: str, plan: Plan, pace: float) -> HostedTournament:
        hosted = self.tournaments[key] = HostedTournament(self.lobby, key, plan, pace)
        self.lobby.spawn(f"tournament {key}", hosted.run())
        return hosted

    def routes(self) -> list[BaseRoute]:
        return [
            page("/", "lobby.html"),
            page("/table/{id}", "table.html"),
            page("/tournament/{id}", "tournament.html"),
            WebSocketRoute("/socket", self._socket),
            Route("/api/lobby", self._lobby),
            Route("/api/tables", self._open_table, methods=["POST"]),
            Route("/api/tables/{id}", self._table),
            Route("/api/tables/{id}", self._close_table, methods=["DELETE"]),
            Route("/table/{id}/log", self._log),
            Route("/table/{id}/review", self._review),
            Route("/api/tournaments", self._open_tournament, methods=["POST"]),
            Route("/api/tournaments/{id}", self._tournament),
            Route("/api/tournaments/{id}", self._stop_tournament, methods=["DELETE"]),
            Route("/api/tournaments/{id}/start", self._start_tournament, methods=["POST"]),
        ]

    def _is_organiser(self, request: Request) -> bool:
        return self.lobby.keys.fits(bearer(request), "organiser")

    def _require_organiser(self, request: Request) -> None:
        if not self._is_organiser(request):
            raise HTTPException(403, "that is for the organiser, whose link the server printed as it started")

    async def _socket(self, socket: WebSocket) -> None:
        await socket.accept()
        await Visit(self.lobby, self.tournaments, socket).attend()

    async def _listing(self, request: Request, tournament: str | None) -> Json:
        lobby, before = self.lobby, request.query_params.get("before", "")
        rooms = [room for room in lobby.rooms.values() if room.options.tournament == tournament]
        limit = int(before) if before.isdecimal() and len(before) < 18 else 2**62
        return {
            "protocol": VERSION,
            "organiser": self._is_organiser(request),
            "tables": [room.summary() for room in rooms],
            "past": await lobby.on_disk(lobby.archive.past, tournament, limit, {room.id for room in rooms}),
        }

    async def _lobby(self, request: Request) -> Response:
        tournaments = [hosted.summary() for hosted in self.tournaments.values()]
        offered = {"games": self._games, "formats": FORMATS, "open_house": self._open_house, "tournaments": tournaments}
        return json_response(await self._listing(request, None) | offered)

    async def _open_table(self, request: Request) -> Response:
        if not self._open_house:
            self._require_organiser(request)
        return json_response((await body_as(TableOrder, request)).open(self.lobby), 201)

    async def _record(self, request: Request) -> Json:
        key = request.path_params["id"]
        if room := self.lobby.rooms.get(key):
            return room.summary()
        if record := await self.lobby.on_disk(self.lobby.archive.table, key):
            return record
        raise HTTPException(404, "there is no such table")

    async def _table(self, request: Request) -> Response:
        room = self.lobby.rooms.get(request.path_params["id"])
        may_invite = room and not room.options.tournament and self._is_organiser(request)
        links = {"links": seat_links(self.lobby, room)} if room and may_invite else {}
        return json_response(await self._record(request) | links)

    async def _close_table(self, request: Request) -> Response:
        self._require_organiser(request)
        if not self.lobby.stop(f"table {request.path_params['id']}"):
            raise HTTPException(404, "no such table is open, outside a tournament")
        return json_response({})

    async def _seen_log(self, request: Request) -> tuple[Json, int | None, str]:
        """A closed table's summary, the visitor's seat, and the log as that visitor may see it.

        A `key` is what a seat was given when it sat down. It shows that seat's cards, and cannot play them.
        """
        lobby, record = self.lobby, await self._record(request)
        if record["id"] in lobby.rooms:
            raise HTTPException(409, "the table is still in play")
        log = await lobby.on_disk(lobby.archive.log, record["id"])
        key, players = request.query_params.get("key", request.cookies.get(_KEY_COOKIE, "")), tuple(record["players"])
        seat = lobby.keys.seat(key, "review", record["id"], len(players))
        if not self._is_organiser(request):
            log = await lobby.rendered(log_seen_by, record["game"], log, players, seat)
        return record, seat, log

    async def _log(self, request: Request) -> Response:
        record, _, log = await self._seen_log(request)
        return download(log, f"{record['game']}-{record['id']}.kibitz")

    async def _review(self, request: Request) -> Response:
        if (key := request.query_params.get("key")) and "text/html" in request.headers.get("accept", ""):
            # A browser keeps the key in a cookie, so that the address of the review can be passed on.
            response = RedirectResponse("review", 303)
            response.set_cookie(_KEY_COOKIE, key, path=f"/table/{(await self._record(request))['id']}", httponly=True)
            return response
        record, seat, log = await self._seen_log(request)
        player, parameters = (
            None if seat is None else record["players"][seat],
            self.lobby.parameters_for(record["game"]),
        )
        review = await self.lobby.rendered(review_of, log, player, parameters, f"/table/{record['id']}")
        return HTMLResponse(review, headers=_SANDBOXED)

    async def _open_tournament(self, request: Request) -> Response:
        self._require_organiser(request)
        order, key = await body_as(TournamentOrder, request), new_id()
        hosted = self._host(key, order.plan(self.lobby), order.pace)
        await self.lobby.on_disk(self.lobby.archive.keep_tournament, key, order.model_dump())
        return json_response(hosted.links(), 201)

    def _hosted(self, request: Request) -> HostedTournament:
        if not (hosted := self.tournaments.get(request.path_params["id"])):
            raise HTTPException(404, "there is no such tournament")
        return hosted

    async def _tournament(self, request: Request) -> Response:
        hosted = self._hosted(request)
        links = hosted.links() if self._is_organiser(request) else None
        found = hosted.summary() | {"links": links, "started": hosted.started, "standings": await hosted.standings()}
        return json_response(found | await self._listing(request, hosted.key))

    async def _stop_tournament(self, request: Request) -> Response:
        self._require_organiser(request)
        (hosted := self._hosted(request)).stop()
        await self.lobby.on_disk(self.lobby.archive.stop_tournament, hosted.key)
        return json_response({})

    async def _start_tournament(self, request: Request) -> Response:
        self._require_organiser(request)
        if (hosted := self._hosted(request)).is_ladder:
            raise UsageError("a ladder plays whoever is connected, and needs no start")
        hosted.started = True
        return json_response({})
