"""A bot's process, from the table's side: lines out and lines in, within its limits."""

import json
import os
import re
import select
import signal
import socket
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic

from cardtable.games.penalties import Fault, ForfeitError
from cardtable.matches.programs import fork_server, supervisor
from cardtable.matches.programs.limits import Limits
from cardtable.matches.programs.supervisor import ExitReport, LaunchRequest

_READ_SIZE, _STDERR_KEPT = 1 << 16, 4000
_TIME_TO_GROW = 0.01  # after a longer move its memory is checked at once, so that the penalty falls on that move
_SUPERVISOR_SECONDS = 30.0
_ERROR = re.compile(r"error|exception|panic|fatal", re.IGNORECASE)
_OUT_OF_MEMORY = re.compile(r"MemoryError|out of memory|bad_alloc|allocation (of .* )?failed", re.IGNORECASE)


class Process:
    """A bot's process. `arguments` are a command's or, given a `game`, a Python file's name and its class's."""

    def __init__(self, arguments: Sequence[str], folder: str, limits: Limits, game: str = "") -> None:
        self.exit_report: ExitReport | None = None
        self.stderr_tail = b""  # the end of its standard error
        self.unread = b""  # of its standard output
        self._limits, self._most_output, self._unsent = limits, limits.output_kb << 10, b""
        (its_input, self._input), (self._output, its_output), (self._errors, its_errors) = (os.pipe() for _ in range(3))
        self._control, its_end = socket.socketpair()
        self._control.settimeout(_SUPERVISOR_SECONDS)
        self._from_supervisor = self._control.makefile("rb")
        theirs = [its_input, its_output, its_errors, its_end.detach()]
        try:
            fork_server.start_supervisor(game, theirs)
        finally:
            for descriptor in theirs:
                os.close(descriptor)
        for descriptor in (self._input, self._output, self._errors):
            os.set_blocking(descriptor, False)
        self._streams = select.poll()
        self._streams.register(self._output, select.POLLIN)
        self._streams.register(self._errors, select.POLLIN)
        self._ask_supervisor(
            json.dumps(LaunchRequest(arguments, folder, fork_server.environment(), limits.memory_mb)).encode() + b"\n"
        )

    def tell(self, line: bytes) -> None:
        """Send what its input has room for. The rest goes while an answer is awaited."""
        line = self._unsent + line
        try:
            unsent = line[os.write(self._input, line) :]
        except BlockingIOError:
            unsent = line
        except BrokenPipeError:  # its output will tell what became of it
            unsent = b""
        if unsent:
            self._streams.register(self._input, select.POLLOUT)
        elif self._unsent:
            self._streams.unregister(self._input)
        self._unsent = unsent

    def ask(self, line: bytes, seconds: float) -> bytes:
        """Send a line, and give the bot's next line without its ending. Raises `ForfeitError` past a limit."""
        self.tell(line)
        asked, written, left, overdue = monotonic(), 0, seconds, False
        while b"\n" not in self.unread:
            if overdue:
                raise self._late(seconds)
            overdue = left <= 0  # there is always one last look, in case it was we who were kept waiting
            for descriptor, _ in self._streams.poll(0 if overdue else 1000 * left):
                if descriptor != self._output:
                    written += self._serve(descriptor)
                elif data := os.read(descriptor, _READ_SIZE):
                    self.unread += data
                    written += len(data)
                else:
                    raise self._ended()
            if written > self._most_output:
                raise ForfeitError(Fault.FLOOD, f"it wrote more than {self._limits.output_kb:,} kB for one answer")
            left = asked + seconds - monotonic()
        if (
            seconds - left > _TIME_TO_GROW
            and (exit_report := self._ask_supervisor(supervisor.CHECK))
            and exit_report.over_memory
        ):
            raise self._ended()
        answer, _, self.unread = self.unread.partition(b"\n")
        return answer

    def spoke(self, seconds: float) -> bool:
        """Whether it writes within this time, when nothing has been asked."""
        return bool(self.unread or select.select([self._output], [], [], seconds)[0])

    def _serve(self, descriptor: int) -> int:
        """Write to the bot's input or read its standard error, whichever is ready. Gives the bytes read."""
        if descriptor == self._input:
            self.tell(b"")
            return 0
        data = os.read(descriptor, _READ_SIZE)
        if data:
            self.stderr_tail = (self.stderr_tail + data)[-_STDERR_KEPT:]
        else:
            self._streams.unregister(descriptor)
        return len(data)

    def _late(self, seconds: float) -> ForfeitError:
        unended = f": {shown(self.unread)} has no newline after it" if self.unread else ""
        return ForfeitError(Fault.TIMEOUT, f"it gave no answer within {seconds:g} s{unended}")

    def _ended(self) -> ForfeitError:
        exit_report = self._ask_supervisor(supervisor.LET_FINISH) or ExitReport()
        self._drain()
        stderr = self.stderr_tail.decode(errors="replace")
        lines = [line.strip() for line in stderr.splitlines() if line.strip()]
        last = ([line for line in lines if _ERROR.search(line) and not line.startswith("at ")] or lines or [""])[-1]
        if exit_report.over_memory:
            return ForfeitError(Fault.MEMORY, f"it used more than {self._limits.memory_mb:,} MB")
        fault = Fault.MEMORY if _OUT_OF_MEMORY.search(last) else Fault.CRASH
        return ForfeitError(fault, describe_exit(exit_report) + f": {last:.300}" * bool(last), stderr)

    def _ask_supervisor(self, command: bytes) -> ExitReport | None:
        """Send a command to the supervisor. Gives its report, if the bot has ended."""
        if self.exit_report is None:
            try:
                self._control.sendall(command)
                line = self._from_supervisor.readline()
            except OSError:
                line = b""
            if line != b"\n":
                self.exit_report = ExitReport(*json.loads(line)) if line else ExitReport()
        return self.exit_report

    def _drain(self) -> None:
        with suppress(BlockingIOError):
            self.stderr_tail = (self.stderr_tail + os.read(self._errors, _READ_SIZE))[-_STDERR_KEPT:]
        with suppress(BlockingIOError):
            self.unread += os.read(self._output, _READ_SIZE)

    def close(self, patiently: bool = True) -> None:
        """End its input and, with patience, give it a moment to leave. Nothing of it is left after this."""
        if self._control.fileno() < 0:
            return
        try:
            if not patiently:
                self._ask_supervisor(supervisor.STOP)
            self.tell(b"")
            os.close(self._input)
            self._ask_supervisor(supervisor.LET_FINISH)
            self._drain()
        finally:
            self._from_supervisor.close()
            self._control.close()
            os.close(self._output)
            os.close(self._errors)


def describe_exit(exit_report: ExitReport) -> str:
    if exit_report.failure:
        return f"it could not be started: {exit_report.failure}"
    if exit_report.status is None:
        return "it closed its standard output"
    if exit_report.status < 0:
        return f"it was ended by signal {-exit_report.status} ({signal.strsignal(-exit_report.status)})"
    return f"it exited with status {exit_report.status}"


def shown(line: bytes) -> str:
    return repr(line[:100].decode(errors="replace").rstrip("\r")) + "..." * (len(line) > 100)
