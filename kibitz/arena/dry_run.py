"""How many games a tournament has and how long they would take, from a short trial of which nothing is kept."""

from dataclasses import dataclass, replace
from time import monotonic

from cardtable.matches.forfeits import ForfeitTotal, summed
from cardtable.runtime.scratch import scratch_folder
from cardtable.runtime.workers import Workers
from kibitz.arena import knockout
from kibitz.arena.plan import Plan
from kibitz.arena.playing import Playing
from kibitz.arena.tournament import Tournament
from kibitz.arena.work_units import WorkUnit

_TRIAL_SECONDS = 2.0  # the least for which games are timed


@dataclass(frozen=True)
class Forecast:
    """`games` and `seconds` are of one round, if the tournament is `endless`. `penalties` are the trial's."""

    entrants: int
    games: int
    seconds: float
    endless: bool
    penalties: list[ForfeitTotal]


def forecast(plan: Plan, workers: Workers) -> Forecast:
    """Time a deal of every entrant's. The trial has a seed of its own, so that no bot sees the real deals."""
    with scratch_folder() as folder, Tournament(folder, replace(plan, seed=None)) as trial:
        units, playing, seen = list[WorkUnit](), Playing(trial, workers), set[str]()
        for unit in trial.due():
            if len(units) < 2 * workers.count or not seen.issuperset(unit.players):
                units.append(unit)
                seen.update(unit.players)
        rows = [row for _, result in playing.results(units) for row in result.rows]  # untimed, as it starts the workers
        started, timed = monotonic(), 0
        while units and monotonic() < started + _TRIAL_SECONDS:
            timed += sum(len(unit.games) for unit, _ in playing.results(units))
        seconds_a_game, games = (monotonic() - started) / max(timed, 1), _games_in(trial)
    penalties = summed((row.game, row.player, row.fault, row.reason or "") for row in rows if row.fault)
    endless = plan.format == "ladder" and not plan.rounds
    return Forecast(len(plan.entrants), games, round(games * seconds_a_game, 1), endless, penalties)


def _games_in(begun: Tournament) -> int:
    plan = begun.plan
    if plan.format == "knockout":
        rounds = knockout.bracket(plan, lambda *_: None, ())
        return plan.fixture_games * sum(len(one.players) > 1 for matchups in rounds for one in matchups)
    return begun.games_drawn * ((plan.rounds or 1) if plan.format == "ladder" else 1)
