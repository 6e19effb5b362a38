"""Tuning the knobs of a user's own bot.

Such bots are slow, so the knobs are taken one at a time. A knob's values race on common deals, and each is dropped as
soon as it is clearly behind. A second round looks closer at the numbers that made a difference.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from cardtable.matches.bot_specs import load_bot
from cardtable.matches.engine import ENGINES
from cardtable.matches.match import Match
from cardtable.matches.programs.limits import Limits
from cardtable.matches.programs.program import Program
from cardtable.players.entrants import Entrant, entrant
from cardtable.players.knobs import Knobs, Value
from cardtable.players.schema import KnobTrial
from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.errors import UsageError
from cardtable.runtime.records import Floats
from cardtable.runtime.seeds import derive
from cardtable.runtime.workers import Workers
from stats.estimation.estimates import mean_of
from stats.tuning.knob_file import Knob
from stats.tuning.method import TUNING_METHODS
from stats.tuning.simulation import Opponent, games_played, policy_scores

# Each round's share of the games, the share of a knob's range that it covers, and the number of values tried.
_ROUNDS = ((0.6, 1.0, 7), (0.4, 0.25, 5))
_DEALS_AT_ONCE, _FEWEST_DEALS = 4, 8
_CLEARLY = 2.5  # standard errors

Effect = Literal["mattered", "no clear effect", "did nothing"]


@dataclass(frozen=True)
class OwnBot:
    """A user's `BOT`, and the knobs of it that are to be tuned."""

    bot: str
    knobs: Mapping[str, Knob]
    limits: Limits = field(default_factory=Limits)

    @property
    def start(self) -> Knobs:
        return {name: knob.first for name, knob in self.knobs.items()}

    def program(self, game: str) -> Program:
        found = load_bot(game, self.bot, self.limits).new_bot
        if not isinstance(found, Program):
            raise UsageError(f"{self.bot} is a bundled player, and has no knobs: tune it without --bot")
        return found.with_knobs(self.start)

    def check(self, game: str, rules: RuleSet) -> None:
        """Raise `UsageError` unless it can play a game with its knobs as they start."""
        others = [entrant(game, "baseline")] * (rules.players - 1)
        for forfeit in Match(game, rules, (Entrant("", self.program(game)), *others), 0).play(1).forfeits:
            raise UsageError(f"{self.bot} cannot play {game}: {forfeit.reason}. `kibitz bot check` tells more")


@dataclass(frozen=True)
class KnobResult:
    """What the search made of one knob. `trials` are of its first round."""

    name: str
    start: Value
    found: Value
    effect: Effect
    trials: Sequence[KnobTrial]

    def as_json(self) -> dict[str, object]:
        return vars(self) | {"trials": [trial.model_dump() for trial in self.trials]}

    def __str__(self) -> str:
        if self.effect == "did nothing":
            return f"{self.name} did nothing: every value gave the same results. Does the bot read it?"
        moved = f"and went from {self.start} to {self.found}" if self.found != self.start else f"and stays {self.start}"
        gains = [trial.gain for trial in self.trials]
        spread = f"its values' results lie {max(gains) - min(gains):.1f} apart"
        return f"{self.name} {'mattered' if self.effect == 'mattered' else 'had no clear effect'}, {moved}: {spread}."


class _Race(NamedTuple):
    winner: Value
    gains: Mapping[Value, Floats]  # on the value that it began with, by deal, for as long as each ran


@dataclass(frozen=True)
class KnobSearch:
    """A search of the knobs of a program against some opponents, in at most about `games` games."""

    program: Program
    knobs: Mapping[str, Knob]
    opponents: Sequence[Opponent]
    games: int
    seed: int
    workers: Workers

    def run(self) -> list[KnobResult]:
        best = {name: knob.first for name, knob in self.knobs.items()}
        first_races: dict[str, _Race] = {}
        seeds, names = (derive(self.seed, batch) // 2 for batch in count()), list(self.knobs)
        for share, width, number in _ROUNDS:
            for name in names:
                values = list(dict.fromkeys([best[name], *self.knobs[name].values(best[name], width, number)]))
                programs = {value: self.program.with_knobs(best | {name: value}) for value in values}
                race = self._race(programs, share * self.games / len(names), lambda: next(seeds))
                best[name] = race.winner
                first_races.setdefault(name, race)
            names = [one for one in names if not self.knobs[one].choices and _effect(first_races[one]) != "did nothing"]
        return [self._result(name, best[name], race) for name, race in first_races.items()]

    def _race(self, programs: Mapping[Value, Program], games: float, next_seed: Callable[[], int]) -> _Race:
        """Race a knob's values, the first of which is the one to beat."""
        (current, *running), game = programs, self.opponents[0].game
        gains: dict[Value, Floats] = {value: np.zeros(0) for value in programs}
        deals = max(_DEALS_AT_ONCE, len(self.opponents)) * ENGINES[game].block
        at_once = deals * self.opponents[0].rules.players
        while running and (games > 0 or len(gains[current]) < _FEWEST_DEALS):
            racing = [programs[value] for value in (current, *running)]
            rivalry = TUNING_METHODS[game].rivalry
            scores = policy_scores(racing, self.opponents, at_once, next_seed(), rivalry, self.workers)
            for value, row in zip((current, *running), scores, strict=True):
                gains[value] = np.concatenate([gains[value], row - scores[0]])
            games -= len(racing) * games_played(self.opponents, at_once)
            if len(gains[current]) >= _FEWEST_DEALS:
                running = _still_running({value: gains[value] for value in (current, *running)})
                if len(running) == 1 and _lead(gains[running[0]]) > _CLEARLY:
                    break
        leader = max(running, key=lambda value: gains[value].mean(), default=current)
        return _Race(leader if _lead(gains[leader]) > 1 else current, gains)

    def _result(self, name: str, found: Value, race: _Race) -> KnobResult:
        trials, seats = [], self.opponents[0].rules.players
        for value, gains in race.gains.items():
            gain = mean_of(gains if len(gains) else np.zeros(1))
            ends = (round(gain.value if end is None else end, 2) for end in (gain.value, gain.low, gain.high))
            figures = dict(zip(("gain", "low", "high"), ends, strict=True))
            trials.append(KnobTrial(knob=name, value=value, games=len(gains) * seats, **figures))
        trials.sort(key=lambda trial: 0 if self.knobs[name].choices else float(trial.value))
        return KnobResult(name, self.knobs[name].first, found, _effect(race), trials)


def _lead(gains: Floats) -> float:
    """A mean gain, in standard errors."""
    return float(gains.mean() / max(gains.std(ddof=1) / np.sqrt(len(gains)), 1e-9)) if len(gains) > 1 else 0.0


def _still_running(gains: Mapping[Value, Floats]) -> list[Value]:
    """The values after the first that are not clearly behind the leader, and play unlike any earlier one."""
    leader, rows = max(gains.values(), key=np.mean), list(gains.values())
    return [
        value
        for place, (value, row) in enumerate(gains.items())
        if place and _lead(leader - row) < _CLEARLY and not any(np.array_equal(row, other) for other in rows[:place])
    ]


def _effect(race: _Race) -> Effect:
    if not any(gains.any() for gains in race.gains.values()):
        return "did nothing"
    return "mattered" if any(abs(_lead(gains)) > _CLEARLY for gains in race.gains.values()) else "no clear effect"
