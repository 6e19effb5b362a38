"""What every request must pass: the Host and Origin checks, and the limits on rate and connections."""

import ipaddress
import socket
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kibitz.live.server.limits import Limits, TokenBucket

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def address_of(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    return host == "localhost" or bool((address := address_of(host)) and address.is_loopback)


class Guard:
    """ASGI middleware that checks each request.

    `host` is what the server listens on, and `names` are any others by which it is reached.
    """

    def __init__(self, app: ASGIApp, host: str, names: Iterable[str], limits: Limits) -> None:
        self._app, self._limits = app, limits
        # A page elsewhere can point a name of its own at this machine, but it cannot pose as a bare address.
        self._any_address = bool((address := address_of(host)) and address.is_unspecified)
        own = [socket.gethostname()] if self._any_address else []
        self._names = {name.lower() for name in (host, *own, *names)}
        self._sockets = Counter[str]()
        self._allowance = lru_cache(10_000)(lambda _: TokenBucket(limits.requests_a_second, limits.burst_seconds))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        client, is_socket = (scope.get("client") or [""])[0], scope["type"] == "websocket"
        if refusal := self._foreign(Headers(scope=scope)) or self._excess(client, is_socket):
            await PlainTextResponse(refusal[1], refusal[0])(scope, receive, with_headers)
            return
        self._sockets[client] += is_socket
        try:
            await self._app(scope, receive, with_headers)
        finally:
            self._sockets[client] -= is_socket
            if not self._sockets[client]:
                del self._sockets[client]

    def _foreign(self, headers: Headers) -> tuple[int, str] | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        if not (name in self._names or is_loopback(name) or (self._any_address and address_of(name))):
            return 403, "This server does not go by that name. Its organiser can add one with --host-name."
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return 403, "Pages from elsewhere may not use this server."
        return None

    def _excess(self, client: str, is_socket: bool) -> tuple[int, str] | None:
        if not self._allowance(client).spend():
            return 429, "Too many requests. Wait a moment."
        crowded = self._sockets[client] >= self._limits.connections_an_address and not is_loopback(client)
        if is_socket and (crowded or self._sockets.total() >= self._limits.connections):
            return 503, "The server has as many connections as it takes."
        return None
