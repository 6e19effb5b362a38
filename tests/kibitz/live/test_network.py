"""A browser that reaches the server through a proxy on loopback, which has TLS and can drop its connections."""

import asyncio
import shutil
import ssl
import subprocess
from contextlib import contextmanager, suppress
from threading import Thread
from urllib.parse import urlsplit

import pytest

from tests.kibitz.live.test_browser import deal, move
from tests.support import unavailable

pytestmark = pytest.mark.slow


class Proxy:
    """Passes bytes on, as a proxy that ends TLS does. While it is `down`, it hangs up on every caller."""

    def __init__(self, target):
        self.target, self.down, self.writers = urlsplit(target), False, []
        self.loop = asyncio.new_event_loop()

    async def relay(self, reader, writer):
        if self.down:
            writer.transport.abort()
            return
        its_reader, its_writer = await asyncio.open_connection(self.target.hostname, self.target.port)
        self.writers += [writer, its_writer]
        await asyncio.gather(pipe(reader, its_writer), pipe(its_reader, writer))

    def cut(self):
        self.down = True
        for writer in self.writers:
            self.loop.call_soon_threadsafe(writer.transport.abort)


async def pipe(reader, writer):
    with suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
    writer.close()


@contextmanager
def proxy_to(server, tls=None):
    proxy = Proxy(server.url)
    (thread := Thread(target=proxy.loop.run_forever)).start()
    opening = asyncio.start_server(proxy.relay, "127.0.0.1", 0, ssl=tls)
    listener = asyncio.run_coroutine_threadsafe(opening, proxy.loop).result()
    proxy.url = f"http{'s' * bool(tls)}://localhost:{listener.sockets[0].getsockname()[1]}"
    try:
        yield proxy
    finally:
        proxy.cut()
        proxy.loop.call_soon_threadsafe(listener.close)
        proxy.loop.call_soon_threadsafe(proxy.loop.call_later, 0.2, proxy.loop.stop)
        thread.join()
        proxy.loop.close()


@pytest.fixture
def tls(tmp_path):
    if not shutil.which("openssl"):
        unavailable("there is no openssl to make a certificate")
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out certificate.pem"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")
    return context


def play_to_the_end(page):
    for button in ("Next hand", "Review the game"):
        while move(page, "mouse"):
            pass
        page.locator("#ask").get_by_text(button).click()
        if button == "Next hand":
            page.get_by_role("log").get_by_text("Hand 2").wait_for()


def test_a_game_is_played_and_reviewed_through_tls(server, visit, tls):
    with proxy_to(server, tls) as proxy:
        page, sockets = visit(f"{proxy.url}/#{server.token}", ignore_https_errors=True), []
        page.on("websocket", lambda socket: sockets.append(socket.url))
        deal(page, "ohhell")
        assert page.get_by_label("A link to watch").input_value().startswith(f"{proxy.url}/table/")
        play_to_the_end(page)
        page.get_by_role("link", name="The table").click()
        page.get_by_role("link", name="Review the game").wait_for()
        assert set(sockets) == {proxy.url.replace("https", "wss") + "/socket"}
        page.close()


def test_a_browser_whose_connection_drops_goes_on_from_where_it_was(server, browser):
    with proxy_to(server) as proxy, browser.new_context(reduced_motion="reduce") as context:
        context.set_default_timeout(180_000)
        page = context.new_page()
        page.goto(f"{proxy.url}/#{server.token}")
        deal(page, "ohhell")
        move(page, "mouse")
        page.locator("#felt button.k-card").first.wait_for()
        before = page.get_by_role("log").inner_text()
        proxy.cut()
        page.get_by_text("The connection is down").wait_for()
        assert not page.locator("#felt button.k-card").count()
        proxy.down = False
        page.get_by_text("The connection is down").wait_for(state="hidden")
        page.locator("#felt button.k-card").first.wait_for()
        assert page.get_by_role("log").inner_text() == before
        table = page.url.split("/")[-1]
        play_to_the_end(page)
        record = server.call(f"/api/tables/{table}")[1]
    assert (record["status"], record["hands"], record["forfeits"]) == ("over", 2, [])
