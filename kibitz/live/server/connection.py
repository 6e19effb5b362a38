"""One visitor's socket. Sending never waits, so that one who does not read holds up nobody."""

import asyncio
from contextlib import suppress
from typing import Any

import orjson
from starlette.websockets import WebSocket, WebSocketDisconnect

from cardtable.matches.protocol.codec import Json
from kibitz.live.server.limits import Limits, TokenBucket


class Connection:
    """One visitor's WebSocket, with a queue of what is to be sent."""

    def __init__(self, socket: WebSocket, limits: Limits) -> None:
        self.is_bot = False
        self.closed = False
        self._socket, self._limits = socket, limits
        self._outbox: asyncio.Queue[str | None] = asyncio.Queue()
        self._allowance = TokenBucket(limits.messages_a_second, limits.burst_seconds)
        self._writer = asyncio.create_task(self._write())

    def send(self, message: dict[str, Any] | str) -> None:
        if self._outbox.qsize() >= self._limits.backlog:
            self.abandon()
        if not self.closed:
            self._outbox.put_nowait(message if isinstance(message, str) else orjson.dumps(message).decode())

    def close(self) -> None:
        """Close the socket once all that is queued has been sent."""
        self.closed = True
        self._outbox.put_nowait(None)

    def refuse(self, reason: str) -> None:
        """Close, and tell the visitor not to come back as it is."""
        self.send({"type": "refused", "reason": reason})
        self.close()

    def count_unasked(self) -> None:
        if not self._allowance.spend():
            self.refuse(f"more than {self._limits.messages_a_second:g} messages a second were sent")

    async def receive(self) -> Json | None:
        """The next message, or None once the socket is closed. What is not a JSON object comes as an empty one."""
        frame = await self._socket.receive()
        if frame["type"] == "websocket.disconnect" or self.closed:
            return None
        try:
            message = orjson.loads(frame.get("text") or frame.get("bytes") or "")
        except orjson.JSONDecodeError:
            return {}
        return message if isinstance(message, dict) else {}

    async def written(self, seconds: float | None = None) -> None:
        """Wait until the last message has gone, or never can."""
        await asyncio.wait([self._writer], timeout=seconds)

    def abandon(self) -> None:
        self.closed = True
        self._writer.cancel()

    async def _write(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError, OSError):  # the other end has gone
            while (text := await self._outbox.get()) is not None:
                await self._socket.send_text(text)
            await self._socket.close()
