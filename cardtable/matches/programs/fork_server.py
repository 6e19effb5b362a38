"""The fork server, which starts bots for a table, and the table's connection to it.

It has never held a deal or a seed, so its forks hold none. The one for a game's Python bots has that game loaded, which
makes a fresh bot a matter of milliseconds.
"""

import atexit
import gc
import json
import os
import signal
import socket
import subprocess
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from threading import Lock

from cardtable.matches.programs import supervisor

_BOOT = f"import json, sys; sys.path[:] = json.loads(sys.argv[1]); import {__name__} as it; it.serve(sys.argv[2])"
# So that a bot plays the same from run to run, and on one core.
_SETTINGS = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

_lock = Lock()
_running: dict[str, tuple[subprocess.Popen[bytes], socket.socket]] = {}


def environment() -> dict[str, str]:
    return _SETTINGS | dict(os.environ)


def start_supervisor(game: str, descriptors: Sequence[int]) -> None:
    """Start a supervisor, and give it a bot's three streams and a control socket. `game` is empty for a command."""
    with _lock:
        if game in _running and _running[game][0].poll() is not None:
            _running.pop(game)[1].close()
        if game not in _running:
            _running[game] = _start(game)
        socket.send_fds(_running[game][1], [b"!"], descriptors)


def _start(game: str) -> tuple[subprocess.Popen[bytes], socket.socket]:
    ours, theirs = socket.socketpair()
    with theirs:
        # A session of its own, so that whatever kills the table's process group leaves it to clean up.
        process = subprocess.Popen(
            [sys.executable, "-c", _BOOT, json.dumps(list(map(str, sys.path))), game],
            stdin=theirs.fileno(),
            stdout=subprocess.DEVNULL,
            env=environment(),
            start_new_session=True,
        )
    if not ours.recv(1):
        ours.close()
        raise OSError(f"the process that starts bots ended with status {process.wait()}")
    return process, ours


@atexit.register
def _stop_all() -> None:
    while _running:
        _, (process, line) = _running.popitem()
        line.close()
        process.wait()


def serve(game: str) -> None:
    run = None
    if game:
        from cardtable.matches.programs import python_file
        from cardtable.matches.protocol.serving import warm_up

        warm_up(game)
        run = python_file.run
    gc.freeze()  # or each fork would copy every page that the collector looks at
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    table = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    with suppress(ConnectionError):
        table.sendall(b"!")
        while descriptors := socket.recv_fds(table, 1, 4)[1]:
            if not os.fork():
                try:
                    table.close()
                    supervisor.supervise(descriptors[:3], socket.socket(fileno=descriptors[3]), run)
                except Exception:
                    traceback.print_exc()
                finally:
                    os._exit(0)
            for descriptor in descriptors:
                os.close(descriptor)
    os._exit(0)
