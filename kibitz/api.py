"""The Python front door. Each function works in the calling process unless it is given `workers`.

That is a number of processes, or a Dask scheduler's address. With more than one process,
a script must guard its entry with `if __name__ == "__main__":`.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from cardtable.games.errors import unknown
from cardtable.matches.match import Match
from cardtable.matches.programs.limits import Limits
from cardtable.matches.workers import workers_for
from cardtable.players.entrants import Entrant
from cardtable.players.parameters import Parameters
from kibitz import arena, comparing, matching
from kibitz.arena.playing import check_entrants, play_out
from kibitz.defaults import AUDIT_BUDGET, BUDGET, REVIEW_BUDGET, REVIEW_TOP
from logparse import reading
from logparse.corpus import Options
from logparse.files.writing import write_text
from logparse.ledger import refuse_overwriting
from logparse.reading import Reading
from logparse.registry import Formats
from stats import evaluation
from stats.evaluation import Evaluation
from stats.review import auditing, reviewer
from stats.review.effort import Effort
from stats.review.material import Material
from stats.review.results import Audit, Review
from stats.selection import Selection
from stats.standings import Standings
from stats.summary import Summary, Tallier, summaries
from stats.tuning.tuner import Tuner, Tuning

AnyPath: TypeAlias = str | os.PathLike[str]


def read(
    *paths: AnyPath,
    aliases: Mapping[str, str] | None = None,
    plugins: Sequence[AnyPath] = (),
    workers: int | str = 1,
) -> Reading:
    """Read files, folders, archives and event stores. What is wrong in them is in the result's `problems`."""
    with workers_for(workers) as pool:
        pool.require_shared([*map(Path, paths), *map(Path, plugins)])
        return reading.read(paths, Options(Formats(tuple(map(Path, plugins))), aliases or {}, pool.map))


def statistics(
    logs: Reading, *, parameters: Parameters | None = None, selection: Selection | None = None
) -> dict[str, Summary]:
    """Each game's statistics. The predictions in them come from `parameters`, by default the bundled ones."""
    tallier = Tallier(parameters or Parameters.load(), selection or Selection())
    return summaries({game: [tallier(game, tables)] for game, tables in logs.tables.items()})


def report(
    logs: Reading,
    path: AnyPath,
    *,
    tuning: Tuning | None = None,
    reviews: Mapping[str, Review] | None = None,
    selection: Selection | None = None,
) -> None:
    """Write the HTML report, with what `tune` and `review` or `compare` found, if that is given."""
    from reports.page import Contents, render  # altair is slow to import

    refuse_overwriting(Path(path), [Path(file.file) for file in logs.files if file.format])
    tallier = Tallier(Parameters.load(), selection or Selection(), form=True)
    found = summaries({game: [tallier(game, tables)] for game, tables in logs.tables.items()})
    contents = Contents(found, logs.ledger, tallier.parameters, tallier.selection, tuning, reviews or {})
    write_text(Path(path), render(contents))


def review(
    logs: Reading,
    *,
    players: Sequence[str] = (),
    parameters: Parameters | None = None,
    budget: float = REVIEW_BUDGET,
    top: int = REVIEW_TOP,
    seed: int = 0,
    workers: int | str = 1,
) -> dict[str, Review]:
    """Each game's mistakes, leaks, luck, fairness and advice: for the players named, or else the main ones."""
    everyone = {player for tables in logs.tables.values() for player in tables["seats"]["player"].unique()}
    for name in set(players) - everyone:
        raise unknown("player", name, sorted(everyone))
    chosen = {game: Selection(players=players).apply(game, tables) for game, tables in logs.tables.items()}
    with workers_for(workers) as pool:
        effort = Effort(parameters or Parameters.load(), budget, top, seed, pool)
        return reviewer.review({game: tables for game, tables in chosen.items() if tables}, effort, players, {})


def compare(
    first: str | Entrant,
    second: str | Entrant,
    logs: Reading,
    *,
    budget: float = REVIEW_BUDGET,
    top: int = REVIEW_TOP,
    seed: int = 0,
    workers: int | str = 1,
) -> dict[str, Review]:
    """Where two bots disagree in the logs' positions. Each one's mistakes are those where the other does better."""
    with workers_for(workers) as pool:
        return comparing.compare(logs.tables, (first, second), Effort(Parameters.load(), budget, top, seed, pool))


def audit(logs: Reading, *, budget: float = AUDIT_BUDGET, seed: int = 0, workers: int | str = 1) -> dict[str, Audit]:
    """Each game's luck and its tests of fairness, for all players."""
    with workers_for(workers) as pool:
        effort = Effort(Parameters.load(), budget, 0, seed, pool)
        return {game: auditing.audit(Material(game, tables, effort)) for game, tables in logs.tables.items()}


def tune(
    logs: Reading,
    *,
    start: Parameters | None = None,
    player: str | None = None,
    against: str | None = None,
    budget: float = BUDGET,
    seed: int = 0,
    workers: int | str = 1,
) -> Tuning:
    """Fit and prove a parameter file. `save` writes it."""
    start = start or Parameters.load()
    with workers_for(workers) as pool:
        return Tuner(start, player, against, budget, seed, pool).tune(
            logs.tables, statistics(logs, parameters=start), logs.ledger
        )


def save(parameters: Parameters, path: AnyPath) -> None:
    """Write a parameter file: JSON if the name ends in .json, otherwise TOML."""
    write_text(Path(path), parameters.text_for(Path(path)))


def evaluate(parameters: Parameters, logs: Reading) -> dict[str, Evaluation]:
    return evaluation.evaluate(parameters, logs.tables, logs.ledger)


def match(
    game: str,
    players: Sequence[str | Entrant],
    *,
    games: int,
    seed: int = 0,
    rules: str = "",
    logs: AnyPath | None = None,
    log_format: str = "kibitz",
    sprt: bool = False,
    limits: Limits | None = None,
    workers: int | str = 1,
) -> Standings:
    """Play `games` games in all, with each deal played once from every seat. `sprt` may stop sooner."""
    rules = matching.rules_for(game, rules, log_format, Formats())
    contest = Match.between(game, players, rules=rules, seed=seed, limits=limits)
    with workers_for(workers) as pool:
        return matching.play(contest, games, None if logs is None else Path(logs), log_format, workers=pool, sprt=sprt)[
            0
        ]


def tournament(plan: arena.Plan, folder: AnyPath, *, workers: int | str = 1, amend: bool = False) -> arena.Standings:
    """Play the tournament out, or the rest of it if `folder` holds its beginning. `amend` takes changed entrants."""
    digests = check_entrants(Path(folder), plan)
    with workers_for(workers) as pool, arena.Tournament(Path(folder), plan, digests, amend) as running:
        return play_out(running, pool)
