"""Playing a tournament out on workers."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

from cardtable.games.penalties import Fault, ForfeitError
from cardtable.matches.bot_names import other_names, shortenings
from cardtable.matches.bot_specs import load_bot
from cardtable.matches.forfeits import stand_in
from cardtable.matches.programs.frameworks import BuildError, MissingCompilerError
from cardtable.matches.programs.program import Program
from cardtable.matches.protocol.serving import warm_up
from cardtable.players.entrants import Entrant
from cardtable.runtime.errors import UsageError
from cardtable.runtime.workers import Workers
from cardtable.runtime.writing import NOTICES
from kibitz.arena.database import Database, Entry, NotBegunError
from kibitz.arena.plan import Plan
from kibitz.arena.standings import Standings
from kibitz.arena.tournament import Tournament
from kibitz.arena.work_units import Result, WorkUnit

_WAIT_SECONDS = 0.5  # between looks for a ladder's new entrants


@dataclass(frozen=True)
class _Absent:
    """The bot of an entrant whose files have gone since it was entered."""

    reason: str

    def __call__(self, _seed: int) -> NoReturn:
        raise ForfeitError(Fault.CRASH, self.reason)


def check_entrants(folder: Path | None, plan: Plan) -> dict[str, str]:
    """Refuse a slip in a bot's name before anything is recorded. Gives a digest of each bot that has files of code.

    A ladder goes on without a bot that has gone, and any tournament with one that does not compile.
    """
    known, digests = {}, {}
    if folder and plan.format == "ladder":
        with suppress(NotBegunError), closing(Database(folder)) as database:
            known = database.terms()["entrants"]
    for name, bot in plan.entrants.items():
        if any(known.get(one) == bot for one in other_names(name, bot)):
            continue
        try:
            found = load_bot(plan.game, bot, plan.limits, plan.home).new_bot
        except UsageError as error:
            if isinstance(error, BuildError) and not isinstance(error, MissingCompilerError):
                NOTICES.warning("%s will forfeit its games: %s", name, error)
                continue
            raise UsageError(f"entrant {name}: {error}" if name not in shortenings(bot) else str(error)) from None
        if isinstance(found, Program):
            digests[name] = found.digest()
    return digests


def play_out(
    tournament: Tournament, workers: Workers, progress: Callable[[str, int, int], None] = lambda *_: None
) -> Standings:
    """Play a tournament to its end. A ladder with no number of rounds has none, and waits for entrants."""
    plan, playing = tournament.plan, Playing(tournament, workers)
    while (units := tournament.due()) or not (tournament.finished or plan.rounds):
        if not units:
            progress("Waiting for entrants", sum(one.active for one in tournament.entrants().values()), plan.seats)
            time.sleep(_WAIT_SECONDS)
            continue
        done = tournament.games_drawn - sum(len(unit.games) for unit in units)
        for unit, result in playing.results(units):
            tournament.keep(unit, result)
            done += len(unit.games)
            progress("Playing", done, tournament.games_drawn)
    return tournament.standings()


def _play(task: tuple[WorkUnit, Mapping[str, Entrant]]) -> tuple[WorkUnit, Result]:
    unit, entrants = task
    return unit, unit.play(entrants)


class Playing:
    """Plays a tournament's work units. Each bot is made ready once, and one that cannot be is tried again each time."""

    def __init__(self, tournament: Tournament, workers: Workers) -> None:
        self._tournament, self._plan, self._workers = tournament, tournament.plan, workers
        self._ready: dict[tuple[str, Entry], Entrant] = {}
        warm_up(self._plan.game, stand_in(self._plan.game).new_bot(0))  # so that the workers find the kernels compiled

    def results(self, units: Sequence[WorkUnit]) -> Iterator[tuple[WorkUnit, Result]]:
        entries, names = self._tournament.entrants(), {name for unit in units for name in unit.players}
        entrants = {name: self._one(name, entries[name]) for name in names}
        tasks = ((unit, {name: entrants[name] for name in unit.players}) for unit in units)
        return self._workers.as_they_come(_play, tasks)

    def _one(self, name: str, entry: Entry) -> Entrant:
        if (name, entry) not in self._ready:
            try:
                found = load_bot(self._plan.game, entry.bot, self._plan.limits, Path(entry.home))
            except UsageError as error:
                return Entrant(name, _Absent(f"it could not be entered: {error}"))
            self._ready[name, entry] = replace(found, name=name)
        return self._ready[name, entry]
