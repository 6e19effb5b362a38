"""Building a bot for each `start` message from a remote table."""

import os
from dataclasses import replace
from pathlib import Path

from cardtable.matches.bot_specs import load_bot
from cardtable.matches.programs import python_file
from cardtable.matches.programs.limits import Limits
from cardtable.matches.programs.program import Program
from cardtable.matches.protocol.codec import Json
from cardtable.matches.protocol.messages import Start
from cardtable.matches.protocol.serving import warm_up
from cardtable.matches.seated_bots import start_bot
from cardtable.players.entrants import Entrant, entrant
from cardtable.players.roster import Bot
from cardtable.players.schema import STRATEGIES


class BotFactory:
    """Builds a bot for each `start` message from a remote table.

    A Python file runs in a process of its own, unless `apart` is false.
    """

    def __init__(self, bot: str, *, apart: bool = True) -> None:
        self._bot, self._apart, self._folder = bot, apart, Path()
        self._entered: dict[str, tuple[Json | None, Entrant]] = {}

    def __call__(self, start: Start) -> Bot:
        parameters, known = self._entered.get(start.game, (None, None))
        if known is None or parameters != start.parameters:
            known = self._enter(start)
            self._entered[start.game] = start.parameters, known
        if isinstance(program := known.new_bot, Program) and program.python and not self._apart:
            file, name = program.arguments
            self._folder = self._folder.absolute()
            os.chdir(program.folder)
            return python_file.load(file, name, replace(start, parameters=program.parameters or start.parameters))
        return start_bot(known, start, start.salt)

    def _enter(self, start: Start) -> Entrant:
        known = load_bot(start.game, self._bot, Limits(move_seconds=start.seconds or 3600), self._folder)
        if isinstance(known.new_bot, Program):
            warm_up(start.game)
            return known
        if start.parameters and "@" not in self._bot:
            known = entrant(start.game, self._bot, STRATEGIES[start.game].model_validate(start.parameters))
        warm_up(start.game, known.new_bot(0))
        return known
