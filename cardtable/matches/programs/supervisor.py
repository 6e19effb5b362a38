"""The supervisor: the parent of one bot's process.

On its control socket it is sent a `LaunchRequest`, and then single bytes. It answers `CHECK` with an empty line while
all is well, and anything else with the `ExitReport`, once nothing of the bot is left. If the socket closes, it stops
the bot.
"""

import ctypes
import json
import os
import select
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, NoReturn, TypeAlias

import psutil

CHECK, LET_FINISH, STOP = b"?", b".", b"!"
GRACE_SECONDS = 0.5  # for a bot to end by itself

_TICK_SECONDS, _COUNT_SECONDS = 0.02, 0.2  # between looks at its memory, and for new descendants
_SET_PARENT_DEATH_SIGNAL, _SET_CHILD_SUBREAPER = 1, 36  # Linux's numbers for them
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None

Run: TypeAlias = Callable[[Sequence[str]], NoReturn]


class LaunchRequest(NamedTuple):
    arguments: Sequence[str]
    folder: str
    environment: dict[str, str]
    memory_mb: int


class ExitReport(NamedTuple):
    """How a bot ended.

    `status` is the bot's, if it ended by itself: negative for a signal. `failure` is why it could not be started.
    """

    status: int | None = None
    over_memory: bool = False
    failure: str = ""


def supervise(streams: Sequence[int], control: socket.socket, run: Run | None) -> None:
    """Start the bot that the table asks for, and watch it to its end."""
    with control.makefile("rb") as lines, suppress(ConnectionError):
        if not (line := lines.readline()).endswith(b"\n"):
            return
        request = LaunchRequest(*json.loads(line))
        if _LIBC:  # a descendant that cuts itself loose then falls to us, and not to init
            _LIBC.prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        try:
            bot = _forked(request, streams, control, run) if run else _executed(request, streams)
        except OSError as error:
            bot, exit_report = 0, ExitReport(failure=f"{error.filename or request.arguments[0]}: {error.strerror}")
        for stream in streams:
            os.close(stream)
        if bot:
            try:
                control.sendall(b"\n")
                exit_report = _watch(bot, control, _MemoryMeter(bot, request.memory_mb, forked=run is not None))
            finally:
                _end_all(bot)
        control.sendall(json.dumps(exit_report).encode() + b"\n")
        while control.recv(64):
            pass


_spawned: list[subprocess.Popen[bytes]] = []  # held, or Python would reap the bot behind our back


def _set_apart() -> None:
    """Give the bot's process a group of its own, and make it die with a killed supervisor."""
    os.setsid()
    if _LIBC:
        _LIBC.prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)


def _executed(request: LaunchRequest, streams: Sequence[int]) -> int:
    stdin, stdout, stderr = streams
    options = {"cwd": request.folder, "env": request.environment, "preexec_fn": _set_apart}
    _spawned.append(subprocess.Popen(request.arguments, stdin=stdin, stdout=stdout, stderr=stderr, **options))  # type: ignore[call-overload]
    return _spawned[-1].pid


def _forked(request: LaunchRequest, streams: Sequence[int], control: socket.socket, run: Run) -> int:
    os.chdir(request.folder)
    if bot := os.fork():
        return bot
    _set_apart()
    os.close(control.detach())
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    for name in os.environ.keys() - request.environment.keys():
        del os.environ[name]
    os.environ.update(request.environment)
    return run(request.arguments)


class _MemoryMeter:
    """The resident memory of our descendants. A fork's is counted from what it was born with."""

    def __init__(self, bot: int, limit_mb: int, forked: bool) -> None:
        self._limit, self._us = limit_mb << 20, psutil.Process()
        self._inherited = self._us.memory_info().rss if forked else 0
        self._family, self._next_count = [psutil.Process(bot)], time.monotonic() + _COUNT_SECONDS

    def exceeded(self) -> bool:
        if (now := time.monotonic()) >= self._next_count:  # which takes a look at every process of the machine
            self._family, self._next_count = self._us.children(recursive=True), now + _COUNT_SECONDS
        used = 0
        for member in self._family:
            with suppress(psutil.Error):
                used += max(member.memory_info().rss - self._inherited, 0)
        return used > self._limit


def _watch(bot: int, control: socket.socket, meter: _MemoryMeter) -> ExitReport:
    woken, waker = socket.socketpair()
    with woken, waker:
        waker.setblocking(False)
        signal.set_wakeup_fd(waker.fileno(), warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        deadline = float("inf")
        try:
            while (status := _reap(bot)) is None and time.monotonic() < deadline:
                ready = select.select([control, woken], [], [], _TICK_SECONDS)[0]
                if woken in ready:
                    woken.recv(4096)
                    continue
                command = control.recv(1) if ready else None
                if command == LET_FINISH:
                    deadline = time.monotonic() + GRACE_SECONDS
                elif command in (STOP, b""):
                    break
                elif meter.exceeded():
                    return ExitReport(over_memory=True)
                elif command:
                    control.sendall(b"\n")
        finally:
            signal.set_wakeup_fd(-1)
    return ExitReport(status)


def _reap(bot: int) -> int | None:
    """Collect the children that have ended. Gives the bot's status if it is among them."""
    while (ended := os.waitpid(-1, os.WNOHANG))[0]:
        if ended[0] == bot:
            return os.waitstatus_to_exitcode(ended[1])
    return None


def _end_all(bot: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(bot, signal.SIGKILL)
    with suppress(ChildProcessError):  # which means that none is left
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for member in psutil.Process().children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        member.kill()
                os.waitpid(-1, 0)
