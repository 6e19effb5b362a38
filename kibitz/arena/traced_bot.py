"""A bot whose conversation is kept, for telling its author what it did."""

from collections.abc import Callable
from textwrap import indent
from time import monotonic

import orjson

from cardtable.matches.programs.program import Program, ProgramBot
from cardtable.matches.protocol.codec import Json
from cardtable.rules.game import View


class TracedBot(ProgramBot):
    """A program's bot whose messages and timing are recorded. `show` is given each line, in both directions."""

    def __init__(self, program: Program, show: Callable[[str], None] | None) -> None:
        super().__init__(program, self._note)
        self.asked: Json | None = None
        self.moves: list[int] = []
        self.slowest = 0.0
        self.spoke_out_of_turn = self.answered_late = False
        self._show, self._told_end = show, False

    @property
    def stderr_tail(self) -> str:
        return self.process.stderr_tail.decode(errors="replace").strip() if self.process else ""

    def choose(self, view: View) -> int:
        self.spoke_out_of_turn |= bool(self.process and self.process.spoke(0.05 if self._told_end else 0))
        self._told_end, asked = False, monotonic()
        self.moves.append(super().choose(view))
        self.slowest = max(self.slowest, monotonic() - asked)
        return self.moves[-1]

    def finish(self, view: View) -> None:
        self._told_end = len(self.moves) < 10
        super().finish(view)

    def abort(self) -> None:
        if self.process:
            before = self.process.unread
            self.process.close()
            self.answered_late = not before and bool(self.process.unread)

    def _note(self, line: bytes, from_bot: bool) -> None:
        if not from_bot:
            self.asked = orjson.loads(line) | {"parameters": "..."} if b'"parameters":{' in line else orjson.loads(line)
        if self._show:
            if from_bot and self.process and self.process.stderr_tail:
                self._show(indent(self.stderr_tail, "! "))
                self.process.stderr_tail = b""
            self._show(f"{'<' if from_bot else '>'} {line.decode(errors='replace').rstrip()}")
