"""Trying a bot out, in a few games."""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

from cardtable.games.registry import GAMES
from cardtable.matches.bot_specs import load_bot, rules_for_players
from cardtable.matches.engine import ENGINES
from cardtable.matches.match import Match
from cardtable.matches.programs.frameworks import BuildError
from cardtable.matches.programs.limits import Limits
from cardtable.matches.programs.program import AT_THE_START, Program
from cardtable.matches.protocol.codec import CODECS
from cardtable.matches.protocol.serving import warm_up
from cardtable.players.entrants import Entrant
from cardtable.runtime.errors import UsageError
from kibitz.arena.diagnosis import Report
from kibitz.arena.traced_bot import TracedBot

_GAMES, _HANDS = 8, 200  # to try; the second where a game is one hand
_PATIENCE_SECONDS = 4.0  # with each opponent, unless a number of games was asked for
_OPPONENTS = ("random", "baseline")  # the first brings about odd positions, the second ordinary ones
_SLOW = 0.5  # of the limit


@dataclass(frozen=True)
class Check:
    """A trial of one bot. `show` is given each line of the conversation."""

    bot: str
    limits: Limits
    rules: str = ""
    games: int | None = None
    seed: int = 0
    show: Callable[[str], None] | None = None

    def run(self, games: Sequence[str] = ()) -> list[Report]:
        """Try the bot in each of the `games`, or else in those that its files name, or else in all.

        In the last two cases, a game in which it cannot make one move is taken not to be its game, unless that goes for
        them all.
        """
        if games:
            return [self._in(GAMES[game].name) for game in games]
        reports = []
        for game in self._likely_games():
            reports.append(report := self._in(game))
            if any(one.fault == "timeout" and one.where == AT_THE_START for one in report.problems):
                break
        played = [one for one in reports if one.moves or one.passed]
        if not played:
            return list({one.problems[0].reason: one for one in reversed(reports)}.values())[::-1]
        if others := [one.game for one in reports if one not in played]:
            played[-1].warn(f"it could make no move in {', '.join(others)}: --game NAME tells why")
        elif len({one.passed for one in played}) > 1:
            played[-1].warn("it was tried in several games: --game NAME picks its own")
        return played

    def _likely_games(self) -> list[str]:
        possible = [game for game in CODECS if self._suits(game)] or list(CODECS)[:1]
        text = f"{self.bot} {self._program(possible[0]).source().decode(errors='replace')}"
        letters = re.sub(r"(?<=[a-z])(?=View)", " ", text).lower().replace("oh hell", "ohhell").replace("'", "")
        return [game for game in possible if re.search(rf"(?<![a-z]){game}(?![a-z])", letters)] or possible

    def _suits(self, game: str) -> bool:
        try:
            return bool(rules_for_players(game, self.rules, None) and load_bot(game, self.bot))
        except UsageError as error:
            return isinstance(error, BuildError)

    def _in(self, game: str) -> Report:
        program, report = self._program(game), Report(game)
        warm_up(game)  # or our own loading would be timed as its first move
        seats, block = rules_for_players(game, self.rules, None).players, ENGINES[game].block
        games, first_moves = self.games or (_HANDS if block > 1 else _GAMES), None
        for turn, opponent in enumerate(_OPPONENTS):
            lives: list[TracedBot] = []
            began = monotonic()
            match = self._match(game, [self._entrant(program, lives), *[opponent] * (seats - 1)], turn)
            for series in match.game_series((games + 1 - turn) // 2):
                tables = list(match.play_series(series))
                report.judge(lives[-1], tables)
                if not report.passed:
                    return report
                if first_moves is None:
                    first_moves = lives[-1].moves
                    list(match.play_series(series))
                    if lives[-1].moves != first_moves:
                        report.warn("it played the same cards differently: seed its chance from the `salt`")
                if not self.games and monotonic() > began + _PATIENCE_SECONDS:
                    break
        if report.slowest_seconds > _SLOW * self.limits.move_seconds:
            report.warn(f"its slowest move took over half the limit of {self.limits.move_seconds:g} s")
        return report

    def _match(self, game: str, players: Sequence[str | Entrant], turn: int) -> Match:
        return Match.between(game, players, rules=self.rules, seed=2 * self.seed + turn)

    def _program(self, game: str) -> Program:
        """The bot as a program. A bundled player is tried as `kibitz bot stdio` serves it."""
        found = load_bot(game, self.bot, self.limits).new_bot
        if isinstance(found, Program):
            return found
        return Program((sys.executable, "-m", "kibitz", "bot", "stdio", self.bot), str(Path.cwd()), self.limits)

    def _entrant(self, program: Program, lives: list[TracedBot]) -> Entrant:
        def new_bot(_seed: int) -> TracedBot:
            lives.append(TracedBot(program, self.show))
            return lives[-1]

        return Entrant("you", new_bot)
