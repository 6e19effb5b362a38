"""An entrant's program as a bot."""

import hashlib
import os
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import monotonic

import orjson

from cardtable.games.penalties import Fault, ForfeitError
from cardtable.matches.programs.conversation import Conversation
from cardtable.matches.programs.frameworks import Framework
from cardtable.matches.programs.limits import Limits
from cardtable.matches.programs.process import Process, shown
from cardtable.matches.protocol.codec import Json
from cardtable.matches.protocol.messages import VERSION, Start, move_from, texts_of
from cardtable.players.knobs import Knobs
from cardtable.rules.game import View
from cardtable.runtime.errors import IllegalMoveError, UsageError

AT_THE_START = "at the start"

_LINE = orjson.OPT_APPEND_NEWLINE

# A program that twice running does not start in time is not waited for again for a while.
_CHANCES, _WHILE_SECONDS = 2, 600.0
_silent: dict[str, tuple[int, float, str]] = {}  # by token: how often, when last, and the reason


@dataclass(frozen=True)
class Program:
    """A bot that runs in a process of its own.

    A command or, if `python`, a file and the name of its class. Called with a seed, it gives a bot.

    `code` has the files that it is known to be made of, and `origin` is where its `parameters` came from. A bot that
    was built for a `framework` is spoken to in that one's way.
    """

    arguments: tuple[str, ...]
    folder: str
    limits: Limits
    python: bool = False
    code: tuple[Path, ...] = ()
    parameters: Json | None = None
    origin: str = ""
    framework: Framework | None = None
    token: str = field(default_factory=secrets.token_hex, compare=False)

    def __call__(self, _seed: int) -> "ProgramBot":
        return ProgramBot(self)

    def source(self) -> bytes:
        return b"\0".join(file.read_bytes() for file in self.code if file.is_file())

    def digest(self) -> str:
        """A hash of the bot's code and parameters, wherever they are kept. It is empty if no code is known."""
        if not (source := self.source()):
            return ""
        parameters = Path(self.origin).read_bytes() if Path(self.origin).is_file() else self.origin.encode()
        arguments = () if self.framework else self.arguments[1:]  # a build's are places in the cache
        return hashlib.sha256(b"\0".join([*map(os.fsencode, arguments), parameters, source])).hexdigest()

    def with_knobs(self, knobs: Knobs) -> "Program":
        """The program with those knobs set, besides any that it has. A framework's bot is built with them."""
        parameters = self.parameters or {}
        knobs = {**parameters.get("knobs", {}), **knobs}
        arguments = self.framework.command(self.code[0], knobs, self.limits) if self.framework else self.arguments
        return replace(
            self, arguments=arguments, parameters=parameters | {"knobs": knobs} if knobs else self.parameters
        )


class ProgramBot:
    """A bot that asks a program for each move.

    Its process lives from `begin` to `close`. `trace` is shown each line, and whether the bot sent it.
    """

    def __init__(self, program: Program, trace: Callable[[bytes, bool], None] | None = None) -> None:
        self.process: Process | None = None
        self.program, self._trace = program, trace

    def begin(self, start: Start) -> None:
        program, limits = self.program, self.program.limits
        if not Path(program.folder).is_dir():
            raise UsageError(f"bots are run in {program.folder}, and a worker has no such folder")
        times, last, reason = _silent.get(program.token, (0, 0.0, ""))
        if times >= _CHANCES and monotonic() < last + _WHILE_SECONDS:
            raise ForfeitError(Fault.TIMEOUT, reason)
        start = replace(start, seconds=limits.move_seconds, parameters=program.parameters or start.parameters)
        kind = program.framework.conversation if program.framework else Conversation
        self.conversation = kind(start, lambda message: self._ask(message, "move", limits.move_seconds))
        self.process = Process(program.arguments, program.folder, limits, start.game if program.python else "")
        try:
            version = self._ask(self.conversation.opening(), "protocol", limits.start_seconds)
        except ForfeitError as forfeit:
            reason = f"{AT_THE_START}, {forfeit.reason}"
            if forfeit.fault is Fault.TIMEOUT:
                _silent[program.token] = times + 1, monotonic(), reason
            raise ForfeitError(forfeit.fault, reason, forfeit.stderr) from None
        _silent.pop(program.token, None)
        if version != VERSION:
            raise ForfeitError(Fault.GARBLED, f"it speaks version {version!r:.20} of the protocol, and not {VERSION}")

    def choose(self, view: View) -> int:
        move, texts = self.conversation.move(view), texts_of(view.legal)
        if isinstance(move, str) and move in texts:
            return view.legal[texts.index(move)]
        try:
            return move_from(move, view.legal)
        except IllegalMoveError as error:
            raise ForfeitError(Fault.ILLEGAL, str(error)) from None

    def finish(self, view: View) -> None:
        assert self.process
        self.process.tell(line := orjson.dumps(self.conversation.ending(view), option=_LINE))
        if self._trace:
            self._trace(line, False)

    def close(self) -> None:
        if self.process:
            self.process.close()

    def abort(self) -> None:
        """End it at once."""
        if self.process:
            self.process.close(patiently=False)

    def _ask(self, message: Json, key: str, seconds: float) -> object:
        assert self.process
        line = orjson.dumps(message, option=_LINE)
        if self._trace:
            self._trace(line, False)
        line = self.process.ask(line, seconds)
        if self._trace:
            self._trace(line, True)
        try:
            return orjson.loads(line)[key]
        except (ValueError, TypeError, KeyError):
            reason = f'it printed {shown(line)} in place of a JSON object with "{key}"'
            raise ForfeitError(Fault.GARBLED, reason) from None
