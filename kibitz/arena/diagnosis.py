"""What a bot did wrong, in what position, and how to mend it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from textwrap import indent

import orjson

from cardtable.games.penalties import Fault
from cardtable.matches.programs.process import describe_exit, shown
from cardtable.matches.programs.program import AT_THE_START
from cardtable.matches.protocol.codec import Json
from cardtable.rules.game import Table
from cardtable.runtime.wording import counted
from kibitz.arena.traced_bot import TracedBot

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
_FRAMEWORK_ADVICE = {Fault.TIMEOUT: "--move-seconds sets the limit.", Fault.CRASH: "", Fault.ILLEGAL: ""}
_UNFLUSHED = "It answered only once its input was closed. Read one line at a time, and flush after each answer."
_ANSWERED_END = "It seems to have answered an `end`, or to have answered twice: only `start` and `move` take an answer."


@dataclass
class Problem:
    """One fault of a bot. `asked` is the message that it had been sent, and `stderr` the end of what it wrote there."""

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
    """How a bot did in its trial in one game."""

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

    def judge(self, bot: TracedBot, tables: Sequence[Table]) -> None:
        """Take in one run of the bot's process, and the games that it played."""
        assert bot.process
        self.moves, self.slowest_seconds = self.moves + len(bot.moves), max(self.slowest_seconds, bot.slowest)
        for table in tables:
            self.games += 1
            for penalty in table.penalties:
                started = bot.asked is not None and bot.asked["type"] != "start"
                where = f"in hand {penalty.hand_id} of game {self.games}, in seat {penalty.seat}"
                reason = penalty.reason.removeprefix(f"{AT_THE_START}, ")
                self._fail(bot, penalty.fault, reason, where if started else AT_THE_START)
                return
        verdict = bot.process.exit_report
        if bot.process.unread.strip() or bot.spoke_out_of_turn:
            what = shown(bot.process.unread.partition(b"\n")[0]) if bot.process.unread else "a line"
            reason = f"it printed {what} when no answer was due"
            self._fail(bot, Fault.GARBLED, reason, f"by the end of game {self.games}")
        elif verdict and verdict.status:
            self._fail(bot, Fault.CRASH, describe_exit(verdict), f"after game {self.games}")
        elif verdict and verdict.status is None:
            self.warn("it does not exit when its input ends, so each game waits half a second for it")

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def _fail(self, bot: TracedBot, fault: Fault, reason: str, where: str) -> None:
        stderr = "\n".join(line[:200] for line in bot.stderr_tail.splitlines()[-15:])
        self.problems.append(Problem(str(fault), reason, where, _advice(bot, fault, where), bot.asked, stderr))
        self.passed = False


@dataclass
class Checked:
    """One bot's reports, or the `error` that kept it from being tried."""

    name: str
    bot: str
    reports: Sequence[Report] = ()
    error: str | None = None

    @property
    def passed(self) -> bool:
        return not self.error and all(one.passed for one in self.reports)

    def __str__(self) -> str:
        return self.error or "\n".join(map(str, self.reports))

    def as_json(self) -> Json:
        games = {one.game: asdict(one) for one in self.reports}
        return {"name": self.name, "bot": self.bot, "passed": self.passed, "error": self.error, "games": games}


def _advice(bot: TracedBot, fault: Fault, where: str) -> str:
    if bot.program.framework:
        return (_ADVICE | _FRAMEWORK_ADVICE)[fault]
    if bot.program.python:
        return (_ADVICE | _PYTHON_ADVICE)[fault]
    if fault is Fault.TIMEOUT and bot.answered_late:
        return _UNFLUSHED if where == AT_THE_START else f"Its answer came just after the limit. {_ADVICE[fault]}"
    return _ANSWERED_END if fault is Fault.ILLEGAL and bot.spoke_out_of_turn else _ADVICE[fault]
