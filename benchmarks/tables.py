"""200 tables at once on loopback: whether any game is lost, and how long a move takes to reach the next player.

`kibitz serve` runs in its own process, and every seat is a WebSocket in this one. A move's latency runs from sending
it to the table's next request arriving. The peer is a bare server on the same libraries, which plays no game.
"""

import asyncio
import json
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import orjson
import polars as pl
import psutil
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect
from websockets.asyncio.client import connect

import kibitz
from benchmarks.common import arguments
from kibitz.live.server.limits import Limits
from kibitz.live.server.web import Address, Site

MOST_SECONDS = 300  # for any one part
SEATS = {"ohhell": 4, "gin": 2, "cribbage": 2, "holdem": 3}
# Gin's players discard at random, so they need a generous limit if they are ever to knock.
WHOLE: dict[str, dict[str, Any]] = {"ohhell": {}, "gin": {"rules": "knock_limit=40"}, "cribbage": {}, "holdem": {}}
SHORT: dict[str, dict[str, Any]] = {
    "ohhell": {"rules": "sizes=3-4-5"},
    "gin": {"rules": "most_hands=1,most_turns=30"},
    "cribbage": {"rules": "most_hands=6"},
    "holdem": {"hands": 8},
}
POINTS = {"ohhell": ("scores", "seat", "points"), "gin": ("results", "winner", "points")}
POINTS |= {"cribbage": ("results", "seat", "points"), "holdem": ("results", "seat", "net")}


@dataclass
class Load:
    """No move is made until every table has asked for one, so that all are in play at once."""

    tables: int
    thinking: float
    latencies: list[float] = field(default_factory=list)
    moved_at: dict[str, float] = field(default_factory=dict)
    sizes: list[int] = field(default_factory=list)
    asking: set[str] = field(default_factory=set)
    all_asking: asyncio.Event = field(default_factory=asyncio.Event)
    began: float = 0.0
    ended: float = 0.0

    async def play(self, url: str, table: str, token: str, seed: int) -> Any:
        chance = random.Random(seed)
        async with connect(f"ws{url.removeprefix('http')}/socket", compression=None, proxy=None) as socket:
            await socket.send(json.dumps({"type": "hello", "protocol": 1, "as": "bot", "table": table, "token": token}))
            while (message := orjson.loads(text := await socket.recv()))["type"] not in ("over", "refused"):
                if message["type"] == "start":
                    await socket.send('{"protocol": 1}')
                elif message["type"] == "move":
                    self.sizes.append(len(text))
                    await self._consider(table, chance)
                    move = "knock" if "knock" in message["legal"] else chance.choice(message["legal"])
                    self.moved_at[table] = time.perf_counter()
                    await socket.send(json.dumps({"move": move}))
        self.ended = time.perf_counter()
        return message

    async def _consider(self, table: str, chance: random.Random) -> None:
        if table in self.moved_at:
            self.latencies.append(time.perf_counter() - self.moved_at[table])
        else:
            self.asking.add(table)
            if len(self.asking) == self.tables:
                self.began = time.perf_counter()
                self.all_asking.set()
            await self.all_asking.wait()
        if self.thinking:
            await asyncio.sleep(chance.uniform(0, 2 * self.thinking))

    def run(self, url: str, seats: Sequence[tuple[str, str]]) -> list[Any]:
        async def everyone() -> list[Any]:
            async with asyncio.timeout(MOST_SECONDS):
                return await asyncio.gather(*(self.play(url, *seat, seed) for seed, seat in enumerate(seats)))

        return asyncio.run(everyone())

    @property
    def rate(self) -> float:
        return len(self.sizes) / (self.ended - self.began)

    def __str__(self) -> str:
        median, high, highest = np.percentile(self.latencies, [50, 95, 99]) * 1000
        latency = f"median {median:.1f} ms, 95% {high:.1f}, 99% {highest:.1f}, worst {1000 * max(self.latencies):.0f}"
        return f"{len(self.sizes):,} moves, {self.rate:,.0f} a second; latency {latency}"


@contextmanager
def server(*words: str) -> Iterator[dict[str, Any]]:
    with subprocess.Popen([sys.executable, "-m", *words], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert process.stdout
            yield json.loads(process.stdout.readline()) | {"pid": process.pid}
        finally:
            process.kill()  # with no chance to save anything, so that the logs show what a crash would leave


def call(site: dict[str, Any], method: str, path: str, body: Any = None) -> Any:
    connection = HTTPConnection(urlsplit(site["url"]).netloc, timeout=60)
    connection.request(method, path, json.dumps(body), {"Authorization": f"Bearer {site['token']}"})
    with connection.getresponse() as response:
        return json.load(response)


def host(site: dict[str, Any], load: Load, terms: dict[str, dict[str, Any]], label: str) -> dict[str, Any]:
    """Gives each table's result, as its players were told it."""
    seats = []
    for number in range(load.tables):
        game = list(SEATS)[number % len(SEATS)]
        names = [{"name": f"{label} {number}/{seat}"} for seat in range(SEATS[game])]
        table = call(site, "POST", "/api/tables", {"game": game, "seats": names} | terms[game])
        seats += [(table["id"], seat["link"].partition("#")[2]) for seat in table["seats"]]
    return {result["id"]: result for result in load.run(site["url"], seats)}


@contextmanager
def searching(site: dict[str, Any], tables: int) -> Iterator[None]:
    """Tables of `search` bots, thinking as hard as they can."""
    order = {"game": "ohhell", "seats": [{"bot": "search"}] * 4, "rules": f"sizes={'-'.join(['1'] + ['12'] * 63)}"}
    paths = [f"/api/tables/{call(site, 'POST', '/api/tables', order)['id']}" for _ in range(tables)]
    deadline = time.monotonic() + MOST_SECONDS
    while paths and not any(any(call(site, "GET", path)["totals"]) for path in paths) and time.monotonic() < deadline:
        time.sleep(0.5)
    yield
    assert all(call(site, "GET", path)["status"] == "playing" for path in paths), "the bots stopped thinking too soon"
    for path in paths:
        call(site, "DELETE", path)


def lost(results: Sequence[Any], folder: Path) -> int:
    """Tables that did not end well, or whose logs do not give the scores that their players were told."""
    logs, logged = kibitz.read(folder), Counter[str]()
    assert not logs.problems, logs.problems[0]
    for game, (name, seat, points) in POINTS.items():
        scores = logs.tables[game][name].select("hand_id", seat=seat, points=pl.col(points).cast(pl.Int64))
        rows = logs.tables[game]["seats"].join(scores, on=["hand_id", "seat"], how="left")
        logged.update(dict(rows.group_by("player").agg(pl.sum("points")).rows()))
    sound = [one for one in results if one["status"] == "over" and not one["forfeits"]]
    return len(results) - sum([logged.get(name) for name in one["players"]] == one["totals"] for one in sound)


def serve_bare(size: int, moves: int) -> None:
    request = json.dumps({"type": "move", "legal": ["AS"], "view": "x" * (size - 45)})

    async def converse(socket: WebSocket) -> None:
        with suppress(WebSocketDisconnect):
            await socket.accept()
            await socket.receive_text()
            for _ in range(moves):
                await socket.send_text(request)
                await socket.receive_text()
            await socket.send_text('{"type": "over"}')

    with Site(Address(), Limits()) as site:
        print(json.dumps({"url": site.url}), flush=True)
        asyncio.run(site.serve([WebSocketRoute("/socket", converse)]))


def main() -> None:
    tiny = arguments(__doc__).tiny
    tables, thinking = (8, 0.005) if tiny else (200, 0.25)
    paced, beside, flat_out, bare = Load(tables, thinking), Load(tables, thinking), Load(tables, 0), Load(tables, 0)
    with TemporaryDirectory() as data:
        with server("kibitz", "serve", "--port", "0", "--data", data, "--bot-seconds", "300", "--json") as site:
            results = host(site, Load(len(SEATS), 0), SHORT, "warm")
            results |= host(site, paced, SHORT, "paced")
            print(f"{tables} tables, thinking {thinking} s a move: {paced}")
            with searching(site, 0 if tiny else 8):
                results |= host(site, beside, SHORT, "beside")
            print(f"The same beside {0 if tiny else 8} tables of search bots: {beside}")
            results |= host(site, flat_out, SHORT if tiny else WHOLE, "whole")
            print(f"{tables} tables, whole games with no thinking: {flat_out}")
            print(f"The server's memory: {psutil.Process(site['pid']).memory_info().rss / 2**20:.0f} MB")
        missing = lost(list(results.values()), Path(data, "logs"))
    size, moves = int(np.mean(flat_out.sizes)), len(flat_out.sizes) // tables
    with server("benchmarks.tables", "bare", str(size), str(moves)) as site:
        bare.run(site["url"], [(str(table), "") for table in range(tables)])
    print(f"A bare server, with messages as large: {bare}. The tables reach {flat_out.rate / bare.rate:.2f} of that")
    print(f"Of {len(results)} tables, after the server was killed, {missing} lost a game")
    sys.exit(bool(missing))


if __name__ == "__main__":
    serve_bare(*map(int, sys.argv[2:])) if sys.argv[1:2] == ["bare"] else main()
