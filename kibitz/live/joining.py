"""Seating a bot that runs on this machine at a server's table, or in its tournament."""

import time
from collections.abc import Callable
from urllib.parse import urlsplit

import orjson
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus
from websockets.sync.client import ClientConnection, connect

from cardtable.games.penalties import ForfeitError
from cardtable.matches.bot_specs import load_bot
from cardtable.matches.programs.frameworks import BuildError
from cardtable.matches.protocol.codec import Json
from cardtable.matches.protocol.messages import VERSION, Start
from cardtable.matches.protocol.serving import Responder
from cardtable.players.roster import Bot
from cardtable.runtime.errors import UsageError
from kibitz.live.table_ui import TABLE_UIS

_RETRY_SECONDS = 0.2, 3.0  # the first wait, and the longest


class Joiner:
    """A client that plays a local bot on a server, and connects again for up to `patience` seconds if dropped."""

    def __init__(
        self, link: str, new_bot: Callable[[Start], Bot], name: str | None, patience: float, tell: Callable[[str], None]
    ) -> None:
        self._address, self._hello = _read_link(link)
        self._hello |= {"name": name}
        self._link, self._responder, self._patience, self._tell = link, Responder(new_bot), patience, tell
        self._seated = False
        self._table_id: str | None = None

    def play(self) -> Json:
        """Play until the server says that it is over. Gives that last message, with the result."""
        wait, give_up = _RETRY_SECONDS[0], 0.0
        try:
            while True:
                try:
                    with self._connect() as socket:
                        socket.send(orjson.dumps(self._hello).decode())
                        self._welcome(self._receive(socket))
                        wait, give_up = _RETRY_SECONDS[0], 0.0
                        return self._converse(socket)
                except (OSError, ConnectionClosed, InvalidHandshake) as error:
                    busy = isinstance(error, InvalidStatus) and error.response.status_code in (429, 503)
                    if not (self._seated or busy):
                        raise ConnectionError(f"no table answers at {self._address}: {_cause(error)}") from None
                    if not give_up:
                        give_up = time.monotonic() + self._patience
                        self._tell(f"{'The server is busy' if busy else 'The connection dropped'}. Trying again.")
                    if time.monotonic() > give_up:
                        raise ConnectionError(f"the server has not come back: {_cause(error)}") from None
                    time.sleep(wait)
                    wait = min(2 * wait, _RETRY_SECONDS[1])
        finally:
            self._responder.close()

    def _connect(self) -> ClientConnection:
        local = urlsplit(self._address).hostname in ("localhost", "127.0.0.1", "::1")
        # A thread answers pings while the bot thinks, but only as long as it has room for the messages before them.
        return connect(self._address, compression=None, proxy=None if local else True, max_queue=None)

    def _receive(self, socket: ClientConnection) -> Json:
        try:
            message = orjson.loads(socket.recv())
        except orjson.JSONDecodeError:
            message = None
        if not isinstance(message, dict):
            raise UsageError("the server sent something other than a JSON object")
        if message.get("type") == "refused":
            raise UsageError(f"the server says: {message.get('reason')}")
        message.pop("parameters", None)  # how a bot on this machine plays is not the server's to say
        return message

    def _welcome(self, message: Json) -> None:
        if token := message.get("token"):
            self._hello["token"] = token
            self._tell(f"To come back under this name, join {self._link.partition('#')[0]}#{token}")
        self._tell("Back in the seat." if self._seated else f"Seated as {message.get('name')}.")
        self._seated = True

    def _converse(self, socket: ClientConnection) -> Json:
        while (message := self._receive(socket)).get("type") != "over":
            if message.get("type") == "forfeit":
                self._tell(f"The game is forfeited: {message.get('fault')}: {message.get('reason')}")
            elif answer := self._answer(message):
                socket.send(orjson.dumps(answer).decode())
        return message

    def _answer(self, message: Json) -> Json | None:
        if message.get("type") == "start":
            if self._table_id and message.get("table") == self._table_id:
                return {"protocol": VERSION}  # after a drop, the bot keeps its memory
            self._table_id = None
        try:
            answer = self._responder.answer(message) if self._table_id or message.get("type") == "start" else None
        except ForfeitError as forfeit:
            self._table_id = None
            return {"fault": str(forfeit.fault), "reason": forfeit.reason[:500]} if message["type"] != "end" else None
        if message.get("type") == "start":
            self._table_id = message.get("table")
        return answer or ({"fault": "crash", "reason": "it is not running"} if message.get("type") == "move" else None)


def check_bot(bot: str) -> None:
    """Fail before a seat is taken if the bot is none in any game."""
    errors = []
    for game in TABLE_UIS:
        try:
            load_bot(game, bot)
        except UsageError as error:
            errors.append(error)
        else:
            return
    raise max(errors, key=lambda error: isinstance(error, BuildError))


def _read_link(link: str) -> tuple[str, Json]:
    """The address of the server's socket, and the `hello` that claims the seat."""
    try:
        parts = urlsplit(link.strip())
        *base, kind, key = parts.path.rstrip("/").split("/")
        scheme = {"http": "ws", "https": "wss"}[parts.scheme]
        sound = parts.hostname and parts.port != 0 and kind in ("table", "tournament") and parts.fragment
    except (ValueError, KeyError):
        sound = False
    if not sound:
        raise UsageError("give the whole link to a seat or a tournament, as in 'http://HOST:PORT/table/ID#TOKEN'")
    hello = {"type": "hello", "protocol": VERSION, "as": "bot", kind: key, "token": parts.fragment}
    return f"{scheme}://{parts.netloc}{'/'.join(base)}/socket", hello


def _cause(error: Exception) -> str:
    if isinstance(error, InvalidStatus):
        return bytes(error.response.body[:200]).decode(errors="replace") or str(error)
    return getattr(error, "strerror", None) or str(error)
