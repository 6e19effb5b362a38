"""Any bot by the name that users give it: a bundled player, a Python file, or `cmd:COMMAND`."""

import os
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from cardtable.games.errors import UsageError
from cardtable.games.registry import game_named
from cardtable.matches.programs import python_file
from cardtable.matches.programs.limits import Limits
from cardtable.matches.programs.program import Program
from cardtable.matches.protocol.codec import Json
from cardtable.matches.protocol.messages import Start
from cardtable.matches.protocol.serving import rehearse
from cardtable.matches.sitting import sit
from cardtable.players.entrants import Entrant, entrant
from cardtable.players.parameters import Parameters
from cardtable.players.registry import ROSTERS

_NAMED = re.compile(r"([^:@=]+)=(.+)", re.DOTALL)
_PYTHON_FILE = re.compile(r"(?!clone:)(.+\.py)(?::(\w+))?(?:@(.+))?")
_COMMAND = re.compile(r"cmd:(.*?)(?:@(untuned|bundled|[^@\s]+\.(?i:toml|json)))?", re.DOTALL)
_BUILT_IN = ("", "untuned", "bundled")


def name_and_bot(text: str) -> tuple[str, str]:
    """From `NAME=BOT`, or from a bare `BOT`, which is its own name."""
    named = None if os.path.isfile(text) else _NAMED.fullmatch(text)  # noqa: PTH113 (Path's raises at a long name)
    return (named[1], named[2]) if named else (text, text)


def enter(game: str, bot: str, limits: Limits | None = None, folder: Path | None = None) -> Entrant:
    """Files are looked for in `folder`, and programs run there: by default the working directory."""
    game_named(game)
    if program := program_of(game, bot, limits or Limits(), folder):
        return Entrant(bot, program)
    kind, at, origin = bot.rpartition("@") if bot.startswith("clone:") else bot.partition("@")
    if not at and os.path.isfile(Path(folder or "", bot)) and bot not in ROSTERS[game].kinds:  # noqa: PTH113
        raise UsageError(f"{bot} is not a Python file: to run it, give cmd:COMMAND, as in 'cmd:./{Path(bot).name}'")
    return replace(entrant(game, f"{kind}@{_placed(origin, folder)}" if at else bot), name=bot)


def program_of(game: str, bot: str, limits: Limits, folder: Path | None = None) -> Program | None:
    """None for a bundled player."""
    home = (folder or Path()).absolute()
    if found := _COMMAND.fullmatch(bot):
        arguments, origin = _words(found[1], home), found[2]
    elif found := _PYTHON_FILE.fullmatch(bot):
        arguments, origin = (found[1], found[2] or ""), found[3]
        if not (home / found[1]).is_file():
            raise UsageError(f"{Path(folder or '', found[1])}: there is no such file")
    else:
        return None
    if os.name != "posix":
        raise UsageError("bots in their own processes need Linux, macOS or WSL")
    return Program(arguments, str(home), limits, found.re is _PYTHON_FILE, _parameters(game, origin, folder))


def _words(command: str, home: Path) -> tuple[str, ...]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise UsageError(f"cmd:{command} cannot be split into words: {str(error).lower()}") from None
    if not words:
        raise UsageError("cmd: needs a command after it, as in 'cmd:node bot.js'")
    if not shutil.which(home / words[0] if "/" in words[0] else words[0]):
        beside = (home / words[0]).is_file()
        hint = "it is not executable" if "/" in words[0] else f"write ./{words[0]} for the file in this folder"
        raise UsageError(f"cmd:{command} cannot be run: {hint if beside else f'there is no program {words[0]}'}")
    return tuple(words)


def _placed(origin: str, folder: Path | None) -> str:
    return origin if origin in _BUILT_IN or not folder else str(folder / origin)


def _parameters(game: str, origin: str | None, folder: Path | None) -> Json | None:
    if not origin:
        return None
    return Parameters.load(_placed(origin, folder))[game].model_dump(mode="json", serialize_as_any=True)


class Seater:
    """Seats `bot` at whatever table a `start` describes: what a `Responder` needs.

    A Python file runs in a process of its own, unless `apart` is false.
    """

    def __init__(self, bot: str, limits: Limits | None = None, *, apart: bool = True) -> None:
        self._bot, self._limits, self._apart = bot, limits, apart
        self._entered: dict[str, tuple[Json | None, Entrant]] = {}

    def __call__(self, start: Start) -> Any:
        parameters, known = self._entered.get(start.game, (None, None))
        if known is None or parameters != start.parameters:
            known = self._enter(start)
            self._entered[start.game] = start.parameters, known
        if isinstance(program := known.new_bot, Program) and program.python and not self._apart:
            file, name = program.arguments
            return python_file.load(file, name, replace(start, parameters=program.parameters or start.parameters))
        return sit(known, start, start.salt)

    def _enter(self, start: Start) -> Entrant:
        known = enter(start.game, self._bot, self._limits or Limits(move_seconds=start.seconds or 3600))
        if isinstance(known.new_bot, Program):
            rehearse(start.game)
            return known
        if start.parameters and "@" not in self._bot:
            known = entrant(start.game, self._bot, ROSTERS[start.game].strategy.model_validate(start.parameters))
        rehearse(start.game, known.new_bot(0))
        return known
