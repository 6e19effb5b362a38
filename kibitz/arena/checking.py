"""Trying a bot out, for its author: what it did wrong, in what position, and how to mend it."""

import re
import shlex
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import indent
from time import monotonic
from typing import Any

import orjson

from cardtable.games.game import View
from cardtable.games.penalties import Fault, ForfeitError
from cardtable.games.registry import GAMES, game_named
from cardtable.matches.entering import enter
from cardtable.matches.match import Match
from cardtable.matches.programs.limits import Limits
from cardtable.matches.programs.process import fate, shown
from cardtable.matches.programs.program import Program, ProgramBot
from cardtable.matches.protocol.codec import Json
from cardtable.matches.registry import ENGINES
from cardtable.players.entrants import Entrant
from stats.wording import counted

_GAMES, _HANDS = 8, 200  # to try; the second where a game is one hand
_PATIENCE_SECONDS = 4.0  # with each opponent, unless a number of games was asked for
_OPPONENTS = ("random", "baseline")  # the first brings about odd positions, the second ordinary ones
_SLOW = 0.5  # of the limit

_ADVICE = {
    Fault.TIMEOUT: "Answer each `start` and `move` with one line, and flush it. --move-seconds sets the limit.",
    Fault.CRASH: "It must run until its input ends.",
    Fault.MEMORY: "The limit counts all its processes. --memory-mb sets it.",
    Fault.FLOOD: "Print less. --output-kb sets the limit.",
    Fault.GARBLED: 'Standard output is for answers alone: {"protocol": 1} to a `start`, {"move": "..."} to a `move`, '
    "and none to an `end`. Print anything else to standard error.",
    Fault.ILLEGAL: "Give one of the message's `legal` moves.",
}
_PYTHON_ADVICE = {
    Fault.TIMEOUT: "`choose` must return sooner. --move-seconds sets the limit.",
    Fault.CRASH: "",
    Fault.GARBLED: "Standard output carries its moves. Debug with print(..., file=sys.stderr).",
    Fault.ILLEGAL: "`choose` must return one of `view.legal`.",
}
_UNFLUSHED = "It answered only once its input was closed. Read one line at a time, and flush after each answer."
_ANSWERED_END = "It seems to have answered an `end`, or to have answered twice: only `start` and `move` take an answer."


@dataclass
class Problem:
    """`asked` is the message that it had been sent, and `stderr` the end of what it wrote there."""

    fault: str
    reason: str
    where: str
    advice: str
    asked: Json | None
    stderr: str

    def __str__(self) -> str:
        lines = [f"{self.fault}, {self.where}: {self.reason}", self.advice]
        if self.asked:
            lines += ["It had been sent:", f"  {orjson.dumps(self.asked).decode():.3000}"]
        if self.stderr:
            lines += ["Its standard error ended:", indent(self.stderr, "  ")]
        return "\n".join(filter(None, lines))


@dataclass
class Report:
    game: str
    passed: bool = True
    games: int = 0
    moves: int = 0
    slowest_seconds: float = 0.0
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        tried = f"{counted(self.moves, 'move')} in {counted(self.games, 'game')}"
        verdict = f"passed: {tried}, the slowest in {1000 * self.slowest_seconds:,.1f} ms" if self.passed else "FAILED"
        details = [*map(str, self.problems), *(f"warning: {one}" for one in self.warnings)]
        return "\n".join([f"{self.game}: {verdict}", *(indent(one, "  ") for one in details)])


class _Watched(ProgramBot):
    """A program's bot that remembers its conversation."""

    def __init__(self, program: Program, show: Callable[[str], None] | None) -> None:
        super().__init__(program, self._note)
        self.asked: Json | None = None
        self.moves: list[int] = []
        self.slowest = 0.0
        self.spoke_out_of_turn = self.answered_late = False
        self._show, self._told_end = show, False

    @property
    def remarks(self) -> str:
        return self.process.remarks.decode(errors="replace").strip() if self.process else ""

    def choose(self, view: View) -> int:
        self.spoke_out_of_turn |= bool(self.process and self.process.spoke(0.05 if self._told_end else 0))
        self._told_end, asked = False, monotonic()
        self.moves.append(super().choose(view))
        self.slowest = max(self.slowest, monotonic() - asked)
        return self.moves[-1]

    def finish(self, view: View) -> None:
        self._told_end = len(self.moves) < 10
        super().finish(view)

    def dismiss(self) -> None:
        if self.process:
            before = self.process.unread
            self.process.close()
            self.answered_late = not before and bool(self.process.unread)

    def _note(self, line: bytes, from_bot: bool) -> None:
        if not from_bot:
            self.asked = orjson.loads(line) | {"parameters": "..."} if b'"parameters":{' in line else orjson.loads(line)
        if self._show:
            if from_bot and self.process and self.process.remarks:
                self._show(indent(self.remarks, "! "))
                self.process.remarks = b""
            self._show(f"{'<' if from_bot else '>'} {line.decode(errors='replace').rstrip()}")


@dataclass(frozen=True)
class Check:
    """`show` is given each line of the conversation."""

    bot: str
    limits: Limits
    rules: str = ""
    games: int | None = None
    seed: int = 0
    show: Callable[[str], None] | None = None

    def run(self, games: Sequence[str] = ()) -> list[Report]:
        """With no game named, it is tried in those that its files name, or else in all.

        Of those, a game in which it cannot make one move is taken not to be its game, unless that goes for them all.
        """
        if games:
            return [self._in(game_named(game).name) for game in games]
        reports = []
        for game in self._likely_games():
            reports.append(report := self._in(game))
            if any(one.fault == "timeout" and one.where == "at the start" for one in report.problems):
                break
        played = [one for one in reports if one.moves or one.passed]
        if not played:
            return list({one.problems[0].reason: one for one in reversed(reports)}.values())[::-1]
        if others := [one.game for one in reports if one not in played]:
            _warn(played[-1], f"it could make no move in {', '.join(others)}: --game NAME tells why")
        elif len({one.passed for one in played}) > 1:
            _warn(played[-1], "it was tried in several games: --game NAME picks its own")
        return played

    def _likely_games(self) -> list[str]:
        text = self.bot
        with suppress(ValueError):
            for word in [self.bot, *shlex.split(self.bot.removeprefix("cmd:"))[1:]]:
                with suppress(OSError), Path(re.sub(r"(?<=\.py)[:@].*", "", word)).open("rb") as file:
                    text += " " + file.read(1 << 20).decode(errors="replace")
        letters = re.sub(r"(?<=[a-z])(?=View)", " ", text).lower().replace("oh hell", "ohhell").replace("'", "")
        possible = [game for game in GAMES if self._has_rules(game) and self._can_enter(game)] or list(GAMES)[:1]
        return [game for game in possible if re.search(rf"(?<![a-z]){game}(?![a-z])", letters)] or possible

    def _has_rules(self, game: str) -> bool:
        with suppress(ValueError):
            return bool(GAMES[game].rules(self.rules))
        return False

    def _can_enter(self, game: str) -> bool:
        with suppress(ValueError):
            return bool(enter(game, self.bot))
        return False

    def _in(self, game: str) -> Report:
        program, report = self._program(game), Report(game)
        seats, block = GAMES[game].rules(self.rules).players, ENGINES[game].block
        games, first_moves = self.games or (_HANDS if block > 1 else _GAMES), None
        for turn, opponent in enumerate(_OPPONENTS):
            lives: list[_Watched] = []
            began = monotonic()
            match = self._match(game, [self._entrant(program, lives), *[opponent] * (seats - 1)], turn)
            for sitting in match.sittings((games + 1 - turn) // 2):
                tables = list(match.play_sitting(sitting))
                self._judge(report, lives[-1], program, tables)
                if not report.passed:
                    return report
                if first_moves is None:
                    first_moves = lives[-1].moves
                    list(match.play_sitting(sitting))
                    if lives[-1].moves != first_moves:
                        _warn(report, "it played the same cards differently: seed its chance from the `salt`")
                if not self.games and monotonic() > began + _PATIENCE_SECONDS:
                    break
        if report.slowest_seconds > _SLOW * self.limits.move_seconds:
            _warn(report, f"its slowest move took over half the limit of {self.limits.move_seconds:g} s")
        return report

    def _match(self, game: str, players: Sequence[str | Entrant], turn: int) -> Match:
        return Match.between(game, players, rules=self.rules, seed=2 * self.seed + turn)

    def _program(self, game: str) -> Program:
        """A bundled player is tried as `kibitz bot stdio` serves it."""
        found = enter(game, self.bot, self.limits).new_bot
        if isinstance(found, Program):
            return found
        return Program((sys.executable, "-m", "kibitz", "bot", "stdio", self.bot), str(Path.cwd()), self.limits)

    def _entrant(self, program: Program, lives: list[_Watched]) -> Entrant:
        def new_bot(_seed: int) -> _Watched:
            lives.append(_Watched(program, self.show))
            return lives[-1]

        return Entrant("you", new_bot)

    def _judge(self, report: Report, bot: _Watched, program: Program, tables: Sequence[Any]) -> None:
        assert bot.process
        report.moves, report.slowest_seconds = report.moves + len(bot.moves), max(report.slowest_seconds, bot.slowest)
        for table in tables:
            report.games += 1
            for penalty in table.penalties:
                started = bot.asked is not None and bot.asked["type"] != "start"
                where = f"in hand {penalty.hand_id} of game {report.games}, in seat {penalty.seat}"
                reason = penalty.reason.removeprefix("at the start, ")
                _fail(report, bot, program, ForfeitError(penalty.fault, reason), where if started else "at the start")
                return
        verdict = bot.process.verdict
        if bot.process.unread.strip() or bot.spoke_out_of_turn:
            what = shown(bot.process.unread.partition(b"\n")[0]) if bot.process.unread else "a line"
            forfeit = ForfeitError(Fault.GARBLED, f"it printed {what} when no answer was due")
            _fail(report, bot, program, forfeit, f"by the end of game {report.games}")
        elif verdict and verdict.status:
            _fail(report, bot, program, ForfeitError(Fault.CRASH, fate(verdict)), f"after game {report.games}")
        elif verdict and verdict.status is None:
            _warn(report, "it does not exit when its input ends, so each game waits half a second for it")


def _fail(report: Report, bot: _Watched, program: Program, forfeit: ForfeitError, where: str) -> None:
    advice = (_ADVICE | _PYTHON_ADVICE if program.python else _ADVICE)[forfeit.fault]
    if not program.python and forfeit.fault is Fault.TIMEOUT and bot.answered_late:
        advice = _UNFLUSHED if where == "at the start" else f"Its answer came just after the limit. {advice}"
    if not program.python and forfeit.fault is Fault.ILLEGAL and bot.spoke_out_of_turn:
        advice = _ANSWERED_END
    stderr = "\n".join(line[:200] for line in bot.remarks.splitlines()[-15:])
    report.problems.append(Problem(str(forfeit.fault), forfeit.reason, where, advice, bot.asked, stderr))
    report.passed = False


def _warn(report: Report, warning: str) -> None:
    if warning not in report.warnings:
        report.warnings.append(warning)
