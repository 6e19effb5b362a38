"""Servers for the tests, each on a free port of 127.0.0.1, and plain clients of them."""

import asyncio
import json
import subprocess
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from websockets.sync.client import connect

from kibitz.live.server.limits import Limits
from kibitz.live.server.lobby import Lobby
from kibitz.live.server.service import Service
from kibitz.live.server.web import Address, Site
from tests.support import ROOT

PATIENCE = 180  # seconds, for a machine that has yet to compile the kernels


@dataclass
class Server:
    url: str
    token: str
    folder: Path

    def call(self, path, body=None, token=None, method=None, headers=None):
        """The status and the content. The token is the organiser's unless another is given."""
        connection = HTTPConnection(urlsplit(self.url).netloc, timeout=PATIENCE)
        headers = {"Authorization": f"Bearer {self.token if token is None else token}"} | (headers or {})
        text = body if isinstance(body, str | None) else json.dumps(body)
        try:
            connection.request(method or ("GET" if body is None else "POST"), path, text, headers)
            response = connection.getresponse()
            content = response.read().decode()
        finally:
            connection.close()
        return response.status, json.loads(content) if "json" in response.getheader("Content-Type") else content

    def table(self, game, *seats, **more):
        """A seat is a bot's name, or None for a guest."""
        order = {"game": game, "seats": [{"bot": bot} if bot else {"name": f"P{n}"} for n, bot in enumerate(seats)]}
        status, table = self.call("/api/tables", order | more)
        assert status == 201, table
        return table

    def socket(self, **options):
        return connect(self.url.replace("http", "ws") + "/socket", proxy=None, **{"max_queue": None} | options)

    @contextmanager
    def visit(self, link, role="person", **more):
        path, _, token = link.partition("#")
        _, kind, key = path.split("/")
        with self.socket() as socket:
            client = Client(socket)
            client.send(type="hello", protocol=1, token=token, **{kind: key, "as": role}, **more)
            yield client

    def wait(self, path, done):
        return eventually(lambda: done(found := self.call(path)[1]) and found)


class Client:
    """`texts` has all that it was sent."""

    def __init__(self, socket):
        self.socket, self.texts = socket, []

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def receive(self):
        self.texts.append(self.socket.recv(PATIENCE))
        return json.loads(self.texts[-1])

    def until(self, kind, wanted=lambda _: True):
        while (message := self.receive())["type"] != kind or not wanted(message):
            pass
        return message

    def play_as_bot(self, choose=lambda legal: legal[0], moves=-1):
        """To the end, or until it is asked for one move more than `moves`."""
        while (message := self.receive())["type"] != "over":
            if message["type"] == "start":
                self.send(protocol=1)
            elif message["type"] == "move":
                if not moves:
                    break
                self.send(move=choose(message["legal"]))
                moves -= 1
        return message

    def play_as_person(self, choose=lambda legal: legal[0], hands=None):
        """To the end, or until the score of so many `hands` is shown."""
        answered = 0
        while (table := self.until("table"))["status"] in ("waiting", "playing"):
            if table["ask"] and table["asked"] > answered:
                answered = table["asked"]
                self.send(type="move", asked=answered, move=choose([one["move"] for one in table["ask"]["choices"]]))
            elif table["next"] and table["hands"] == hands:
                break
            elif table["next"]:
                self.send(type="next")
        return table


def eventually(check):
    deadline = time.monotonic() + PATIENCE
    while not (found := check()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@contextmanager
def serving(folder, seed=None, address=Address(), **limits):  # noqa: B008
    """A server in a thread of this process."""
    limits, started = Limits(**limits), Future()

    async def run(site):
        async with Service(Lobby(folder, limits, seed=seed)) as service:
            asyncio.get_running_loop().call_later(0, started.set_result, service.token)
            await site.serve(service.routes())

    with Site(address, limits) as site, ThreadPoolExecutor(1) as thread:
        running = thread.submit(asyncio.run, run(site))
        running.add_done_callback(lambda _: started.done() or started.set_exception(running.exception()))
        try:
            yield Server(f"http://127.0.0.1:{urlsplit(site.url).port}", started.result(), folder)
        finally:
            site.stop()
        running.result()


@contextmanager
def command(*arguments):
    """`kibitz` in a process of its own, which is killed if it is still there at the end."""
    words = [sys.executable, "-m", "kibitz", *map(str, arguments)]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(words, cwd=ROOT, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def announced(process):
    line = process.stdout.readline()
    assert line, process.stderr.read()
    return json.loads(line)
