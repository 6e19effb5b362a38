"""The Python front door. Each function works in the calling process unless it is given `workers`.

That is a number of processes, or a Dask scheduler's address. With more than one process,
a script must guard its entry with `if __name__ == "__main__":`.
"""

import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from cardtable.matches.match import Match
from cardtable.matches.programs.limits import Limits
from cardtable.players.entrants import Entrant
from cardtable.players.parameters import Parameters
from cardtable.runtime.cluster import workers_for
from cardtable.runtime.errors import unknown
from cardtable.runtime.writing import refuse_overwriting
from kibitz import arena
from kibitz.arena.database import Database
from kibitz.arena.playing import check_entrants, play_out
from kibitz.defaults import AUDIT_BUDGET, BUDGET, REVIEW_BUDGET, REVIEW_TOP
from kibitz.jobs import comparing, converting, matching, outputs
from logparse.formats.registry import Formats
from logparse.pipeline import reading
from logparse.pipeline.corpus import Options
from logparse.pipeline.reading import Reading
from logparse.tables import Tables
from stats.logged_rules import AskedRules
from stats.models import evaluation
from stats.models.evaluation import Evaluation
from stats.ratings.standings import Standings
from stats.review import auditing, game_review
from stats.review.data import Material
from stats.review.options import Effort
from stats.review.results import Audit, Review
from stats.summary.selection import Selection
from stats.summary.summaries import Summary, Tallier, summaries
from stats.tuning.tuner import Tuner, Tuning

AnyPath: TypeAlias = str | os.PathLike[str]
# As loaded; or a file, `bundled` or `untuned`.
AnyParameters: TypeAlias = Parameters | AnyPath


def read(
    *paths: AnyPath,
    aliases: Mapping[str, str] | None = None,
    plugins: Sequence[AnyPath] = (),
    workers: int | str = 1,
) -> Reading:
    """Read files, folders, archives and event stores. What is wrong in them is in the result's `problems`."""
    files = (Path(plugins),) if isinstance(plugins, str | os.PathLike) else tuple(map(Path, plugins))
    with workers_for(workers) as pool:
        pool.require_shared([*map(Path, paths), *files])
        return reading.read(paths, Options(Formats(files), aliases or {}, pool.map))


def convert(logs: Reading, folder: AnyPath, *, to: str = "kibitz") -> list[Path]:
    """Write the hands as logs of another format. Gives the files."""
    return converting.write(logs, to, Path(folder))


def statistics(
    logs: Reading, *, parameters: AnyParameters = "bundled", selection: Selection | None = None
) -> dict[str, Summary]:
    """Each game's statistics. The predictions in them come from `parameters`."""
    return _summaries(logs, Tallier(_loaded(parameters), selection or Selection()))


def report(
    logs: Reading,
    path: AnyPath,
    *,
    parameters: AnyParameters = "bundled",
    selection: Selection | None = None,
    tuning: Tuning | None = None,
    reviews: Mapping[str, Review] | None = None,
) -> None:
    """Write the HTML report, with what `tune` and `review` or `compare` found, if that is given."""
    from reports.pages.report import Contents, render  # altair is slow to import

    refuse_overwriting(Path(path), [file.file for file in logs.files if file.format])
    outputs.check_report_path(Path(path))
    tallier = Tallier(_loaded(parameters), selection or Selection(), form=True)
    found = _summaries(logs, tallier)
    contents = Contents(found, logs.ledger, tallier.parameters, tallier.selection, tuning, reviews or {})
    outputs.write_report(Path(path), render(contents))


def review(
    logs: Reading,
    *,
    players: Sequence[str] = (),
    parameters: AnyParameters = "bundled",
    selection: Selection | None = None,
    budget: float = REVIEW_BUDGET,
    top: int = REVIEW_TOP,
    seed: int = 0,
    rules: AskedRules = "",
    workers: int | str = 1,
) -> dict[str, Review]:
    """Each game's mistakes, leaks, luck, fairness and advice: for the players named, or else the main ones.

    `players` is short for those of a `selection`, and replaces them. Advice is tested under the logs' commonest
    rules, or under `rules`, which are as for `tune`.
    """
    selection = selection or Selection()
    selection = replace(selection, players=players or selection.players)
    with workers_for(workers) as pool:
        effort = Effort(_loaded(parameters), budget, top, seed, pool, rules=rules)
        return game_review.review(_chosen(logs, selection), effort, selection.players, {})


def compare(
    first: str | Entrant,
    second: str | Entrant,
    logs: Reading,
    *,
    selection: Selection | None = None,
    budget: float = REVIEW_BUDGET,
    top: int = REVIEW_TOP,
    seed: int = 0,
    workers: int | str = 1,
) -> dict[str, Review]:
    """Where two bots disagree in the logs' positions. Each one's mistakes are those where the other does better."""
    with workers_for(workers) as pool:
        effort = Effort(Parameters.load(), budget, top, seed, pool)
        return comparing.compare(_chosen(logs, selection or Selection()), (first, second), effort)


def audit(
    logs: Reading,
    *,
    selection: Selection | None = None,
    budget: float = AUDIT_BUDGET,
    seed: int = 0,
    workers: int | str = 1,
) -> dict[str, Audit]:
    """Each game's luck and its tests of fairness."""
    selection = selection or Selection()
    with workers_for(workers) as pool:
        effort, chosen = Effort(Parameters.load(), budget, 0, seed, pool), _chosen(logs, selection)
        return {game: auditing.audit(Material(game, its, effort), selection.players) for game, its in chosen.items()}


def tune(
    logs: Reading,
    *,
    start: AnyParameters = "bundled",
    player: str | None = None,
    against: str | None = None,
    budget: float = BUDGET,
    seed: int = 0,
    rules: AskedRules = "",
    workers: int | str = 1,
) -> Tuning:
    """Fit a parameter file, and prove it under the logs' commonest rules. `save` writes it.

    `rules` chooses others: `"monash,target=50"` for each game that has them, or by game, as `{"gin": "monash"}`.
    """
    start = _loaded(start)
    with workers_for(workers) as pool:
        tuner = Tuner(start, player, against, budget, seed, pool, rules=rules)
        return tuner.tune(logs.tables, statistics(logs, parameters=start), logs.ledger)


def save(parameters: Parameters, path: AnyPath) -> None:
    """Write a parameter file: JSON if the name ends in .json, otherwise TOML."""
    outputs.write_parameters(Path(path), parameters)


def evaluate(parameters: AnyParameters, logs: Reading) -> dict[str, Evaluation]:
    """How well the parameters' models predict each game's logs."""
    return evaluation.evaluate(_loaded(parameters), logs.tables, logs.ledger)


def match(
    game: str,
    bots: Sequence[str | Entrant],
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
    contest = Match.between(game, bots, rules=rules, seed=seed, limits=limits)
    folder = None if logs is None else Path(logs)
    with workers_for(workers) as pool:
        result, _ = matching.play(contest, games, folder, log_format, workers=pool, sprt=sprt)
    return result


def tournament(plan: arena.Plan, folder: AnyPath, *, amend: bool = False, workers: int | str = 1) -> arena.Standings:
    """Play the tournament out, or the rest of it if `folder` holds its beginning. `amend` takes changed entrants."""
    digests = check_entrants(Path(folder), plan)
    with workers_for(workers) as pool, arena.Tournament(Path(folder), plan, digests, amend) as running:
        return play_out(running, pool)


def standings(folder: AnyPath) -> arena.Standings:
    """How the tournament in `folder` stands, even while it runs."""
    with closing(Database(Path(folder))) as database:
        return arena.Standings.of(database)


def _loaded(parameters: AnyParameters) -> Parameters:
    return parameters if isinstance(parameters, Parameters) else Parameters.load(os.fspath(parameters))


def _summaries(logs: Reading, tallier: Tallier) -> dict[str, Summary]:
    return summaries({game: [tallier(game, tables)] for game, tables in logs.tables.items()})


def _chosen(logs: Reading, selection: Selection) -> dict[str, Tables]:
    everyone = {player for tables in logs.tables.values() for player in tables["seats"]["player"].unique()}
    for name in {*selection.players, *selection.opponents} - everyone:
        raise unknown("player", name, sorted(everyone))
    return {game: chosen for game, tables in logs.tables.items() if (chosen := selection.apply(game, tables))}
