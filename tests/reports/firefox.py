"""The system's Firefox, driven by WebDriver BiDi, as Playwright drives only a build of its own."""

import json
import shutil
import subprocess
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.support import unavailable

_LISTENING = "WebDriver BiDi listening on "


@contextmanager
def firefox(url, profile):
    """Yields a function that evaluates a script in the page, and a list that gains the page's errors."""
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        unavailable("there is no Firefox")
    command, errors = [program, "--headless", "--remote-debugging-port", "0", "--profile", profile], []

    def call(method, **parameters):
        socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        while "id" not in (message := json.loads(socket.recv(120))):
            errors.extend([message["params"]["text"]] * (message["params"]["level"] == "error"))
        return message["result"]

    def evaluate(script):
        return call("script.evaluate", expression=script, target=page, awaitPromise=True)["result"].get("value")

    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if _LISTENING in line).split()[-1]
            with connect(f"{address}/session", proxy=None) as socket:
                call("session.new", capabilities={})
                page = {"context": call("browsingContext.create", type="tab")["context"]}
                call("session.subscribe", events=["log.entryAdded"], contexts=[page["context"]])
                call("browsingContext.navigate", url=url, wait="complete", **page)
                yield evaluate, errors
        finally:
            process.terminate()
