"""What the table server and the adviser share: their files, JSON in and out, errors, and the listening socket."""

import errno
import socket
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from typing import TypeVar

import orjson
import uvicorn
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from cardtable.games.registry import GAMES
from cardtable.matches.protocol.codec import Json
from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.errors import UsageError
from kibitz.live.server.guard import Guard, address_of
from kibitz.live.server.limits import Limits
from kibitz.live.table_ui import TABLE_UIS
from reports import replayer

Model = TypeVar("Model", bound=BaseModel)

_PAGE_REQUESTS = 500  # at once, besides the sockets


def fixed(path: str, text: str, kind: str) -> Route:
    async def send(_: Request) -> Response:
        return Response(text, media_type=kind)

    return Route(path, send)


def page(path: str, name: str) -> Route:
    return fixed(path, (files("kibitz.live") / "static" / name).read_text(encoding="utf-8"), "text/html")


def json_response(content: object, status: int = 200) -> Response:
    return Response(orjson.dumps(content), status, media_type="application/json")


def download(text: str, name: str) -> Response:
    return Response(text, media_type="text/plain", headers={"Content-Disposition": f'attachment; filename="{name}"'})


def bearer(request: Request) -> str:
    return request.headers.get("authorization", "").removeprefix("Bearer ")


async def body_as(model: type[Model], request: Request) -> Model:
    try:
        return model.model_validate_json(await request.body())
    except ValidationError as error:
        raise UsageError(first_fault(error)) from None


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    return ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))


def about(game: str) -> Json:
    """What a form needs in order to set a game up."""
    ui = TABLE_UIS[game]
    return {
        "name": game,
        "title": GAMES[game].title,
        "rule_sets": {name: _playable(rules) for name, rules in GAMES[game].rule_sets.items() if not rules.beyond_bots},
        "short_game": ui.short_game,
        "players": GAMES[game].rules().players,
        "seats": list(ui.seats),
        "hands": ui.games if ui.games > 1 else None,
    }


def _playable(rules: RuleSet) -> Json:
    return {name: value for name, value in rules.options().items() if name not in rules.only_in_logs}


async def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return json_response({"error": error.detail}, error.status_code)
    return json_response({"error": str(error)}, 400)


@dataclass(frozen=True)
class Address:
    """Where to listen, and any other names by which the server is reached. Port 0 is any that is free."""

    host: str = "127.0.0.1"
    port: int = 0
    names: Sequence[str] = ()


class Site:
    """A socket that is listening already, so that its address can be told before it is served."""

    def __init__(self, address: Address, limits: Limits) -> None:
        self._address, self._limits = address, limits
        try:
            family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
            self._socket = socket.create_server((address.host, address.port), family=family, backlog=2048)
        except OSError as error:
            advice = ": choose another with --port" if error.errno == errno.EADDRINUSE else ""
            cause = "it is in use" if advice else error.strerror or error
            raise UsageError(f"cannot listen on {address.host} port {address.port}: {cause}{advice}") from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # each connection inherits it
        everywhere = (listening := address_of(address.host)) and listening.is_unspecified
        host = next(iter(address.names), socket.gethostname() if everywhere else address.host)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self._socket.getsockname()[1]}"
        self._server: uvicorn.Server | None = None

    def __enter__(self) -> "Site":
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    async def serve(self, routes: Sequence[BaseRoute]) -> None:
        """Serve the routes until a signal comes, or `stop` is called."""
        limits = self._limits
        _allow_open_files(2 * limits.connections)
        shared = [
            fixed("/cards.js", replayer.script(), "text/javascript"),
            fixed("/cards.css", replayer.style(), "text/css"),
            Mount("/static", StaticFiles(packages=[("kibitz.live", "static")])),
        ]
        handlers = {UsageError: _explain, HTTPException: _explain}
        app = Starlette(routes=[*routes, *shared], exception_handlers=handlers, max_body_size=limits.body_bytes)
        config = uvicorn.Config(
            Guard(app, self._address.host, self._address.names, limits),
            ws="websockets-sansio",
            ws_max_size=limits.message_bytes,
            ws_per_message_deflate=False,
            ws_ping_timeout=limits.silent_seconds,
            limit_concurrency=limits.connections + _PAGE_REQUESTS,
            timeout_graceful_shutdown=2,
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
        )
        self._server = uvicorn.Server(config)
        await self._server.serve([self._socket])

    def stop(self) -> None:
        if self._server:
            self._server.should_exit = True


def _allow_open_files(wanted: int) -> None:
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard) if hard >= 0 else wanted, hard))
