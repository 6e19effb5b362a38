"""The Python functions. Each works in the calling process unless it is given `workers`.

That is a number of processes, or a Dask scheduler's address. With more than one process,
a script must guard its entry with `if __name__ == "__main__":`.
"""

import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import polars as pl

from cardtable.matches.match import Match
from cardtable.matches.programs.limits import Limits
from cardtable.players.entrants import Entrant
from cardtable.players.parameters import Parameters
from cardtable.rules.events import Event
from cardtable.runtime.cluster import workers_for
from cardtable.runtime.errors import UsageError, unknown
from cardtable.runtime.workers import Workers
from kibitz import arena
from kibitz.arena.database import Database
from kibitz.arena.playing import check_entrants, play_out
from kibitz.defaults import AUDIT_BUDGET, REVIEW_BUDGET, REVIEW_TOP
from kibitz.jobs import converting, main_job, matching, outputs, report_file
from kibitz.jobs.analysing import ROOM_TO_EVALUATE, AnalysedLogs, analyse, hands_by_player, own_bot
from kibitz.jobs.finding_hands import Place, list_hands
from logparse.formats.registry import Formats
from logparse.pipeline import reading
from logparse.pipeline.corpus import Options, scan
from logparse.pipeline.reading import Reading
from stats.logged_rules import AskedRules, rules_for_reading
from stats.models.evaluation import Evaluation
from stats.ratings.match_result import MatchResult
from stats.review.options import ReviewOptions
from stats.review.results import Audit, Review
from stats.summary.differences import Changes, differences
from stats.summary.listing import SortKey
from stats.summary.selection import Selection
from stats.summary.summaries import Summary
from stats.tuning.tuner import Tuning

AnyPath: TypeAlias = str | os.PathLike[str]
# As loaded; or a file, `bundled` or `untuned`.
AnyParameters: TypeAlias = Parameters | AnyPath
AnyKnobs: TypeAlias = AnyPath | Mapping[str, object]  # a file, or its content

_FILES_SHOWN = 20


def read(
    *paths: AnyPath,
    aliases: Mapping[str, str] | None = None,
    plugins: Sequence[AnyPath] = (),
    rules: AskedRules = "",
    workers: int | str = 1,
) -> Reading:
    """Read files, folders, archives and event stores. What is wrong in them is in the result's `problems`.

    `rules` are for logs that state none, such as score sheets.
    """
    with workers_for(workers) as pool:
        return reading.read(paths, _reading_options(paths, aliases, plugins, rules, pool))


def run(
    *paths: AnyPath,
    output: AnyPath,
    start: AnyParameters = "bundled",
    player: str | None = None,
    against: str | None = None,
    budget: float | None = None,
    review_budget: float | None = None,
    seed: int = 0,
    rules: AskedRules = "",
    bot: str | None = None,
    knobs: AnyKnobs | None = None,
    limits: Limits | None = None,
    anonymise: bool = False,
    prune: bool = False,
    aliases: Mapping[str, str] | None = None,
    plugins: Sequence[AnyPath] = (),
    workers: int | str = 1,
) -> main_job.Run:
    """Do what `kibitz run` does: write `report.html`, `strategy.toml` and `events/` in the folder `output`."""
    files, start = main_job.RunFiles.under(Path(output)), _loaded(start)
    with workers_for(workers) as pool:
        options = _reading_options([*paths, files.events], aliases, plugins, rules, pool)
        with scan(paths, options, store=files.events, prune=prune) as corpus:
            return main_job.run(
                corpus,
                files,
                start=start,
                player=player,
                against=against,
                budget=budget,
                review_budget=review_budget,
                seed=seed,
                rules=rules,
                own=own_bot(bot, _placed(knobs), limits),
                anonymise=anonymise,
                workers=pool,
                after_reading=_require_hands,
            )


def convert(logs: Reading, folder: AnyPath, *, to: str = "kibitz") -> list[Path]:
    """Write the hands as logs of another format. Gives the files."""
    return converting.convert(logs, to, Path(folder)).files


def statistics(
    logs: Reading, *, parameters: AnyParameters = "bundled", selection: Selection | None = None
) -> dict[str, Summary]:
    """Each game's statistics. The predictions in them come from `parameters`."""
    return dict(analyse(logs, _loaded(parameters), selection, room=0).summaries)


def hands(
    logs: Reading,
    *,
    selection: Selection | None = None,
    sort: SortKey | None = None,
    reverse: bool = False,
    top: int = 0,
    budget: float = REVIEW_BUDGET,
) -> pl.DataFrame:
    """A row for each hand. Sorted, the largest or latest is first. `budget` is to grade them, for `cost`."""
    grading = ReviewOptions(Parameters.load(), budget, 0)
    return list_hands(logs, _checked(selection, logs), sort, reverse, top, grading)[0]


def replay(
    place: str, *, logs: Reading | None = None, path: AnyPath | None = None, player: str | None = None
) -> list[Event]:
    """The events of the hand at `FILE:LINE`, which is looked for in the `logs` if given. `path` gets it as a page."""
    wanted = Place.of(place)
    hand = wanted.hand_in(logs := logs or read(wanted.container))
    if path is not None:
        report_file.write_replay(Path(path), hand, player, logs.inputs)
    return list(hand.events)


def diff(before: Reading, after: Reading, *, selection: Selection | None = None) -> dict[str, Changes]:
    """How each player's figures changed, in each game that both sets of logs have."""
    return differences(*(statistics(logs, selection=selection) for logs in (before, after)))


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
    outputs.check_paths(logs.inputs, report=Path(path))
    analyse(logs, _loaded(parameters), selection, form=True, room=0).write_report(Path(path), reviews or {}, tuning)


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
    selection = _checked(replace(selection, players=players or selection.players), logs)
    with workers_for(workers) as pool:
        analysed = analyse(logs, _loaded(parameters), selection, workers=pool)
        return analysed.review(analysed.options(budget, top, seed, rules, judge=analysed.parameters))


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
    """Find where two bots disagree in the logs' positions. Each one's mistakes are where the other does better."""
    with workers_for(workers) as pool:
        analysed = analyse(logs, selection=_checked(selection, logs), summarise=False, workers=pool)
        return analysed.compare((first, second), analysed.options(budget, top, seed))


def audit(
    logs: Reading,
    *,
    selection: Selection | None = None,
    budget: float = AUDIT_BUDGET,
    seed: int = 0,
    workers: int | str = 1,
) -> dict[str, Audit]:
    """Each game's luck and its tests of fairness."""
    with workers_for(workers) as pool:
        analysed = analyse(
            logs, selection=_checked(selection, logs), summarise=False, room=ROOM_TO_EVALUATE, workers=pool
        )
        return analysed.audit(budget, seed)


def tune(
    logs: Reading,
    *,
    start: AnyParameters = "bundled",
    player: str | None = None,
    against: str | None = None,
    budget: float | None = None,
    seed: int = 0,
    rules: AskedRules = "",
    bot: str | None = None,
    knobs: AnyKnobs | None = None,
    limits: Limits | None = None,
    workers: int | str = 1,
) -> Tuning:
    """Fit a parameter file, and prove it under the logs' commonest rules. `save` writes it.

    `rules` chooses others: `"monash,target=50"` for each game that has them, or by game, as `{"gin": "monash"}`.
    With a `bot` of your own, its `knobs` are tuned in place of the policy of `heuristic`.
    """
    own = own_bot(bot, _placed(knobs), limits)
    with workers_for(workers) as pool:
        return analyse(logs, _loaded(start), workers=pool).tune(player, against, budget, seed, rules, own)


def save(parameters: Parameters, path: AnyPath) -> None:
    """Write a parameter file: JSON if the name ends in .json, otherwise TOML."""
    outputs.write_parameters(Path(path), parameters)


def export(parameters: AnyParameters, path: AnyPath, *, game: str, rules: str = "") -> Path:
    """Write a bot in one file that plays as `heuristic` does with the parameters. `path` ends in .py, .hs or .java.

    A bot in Haskell or Java is not told the rules, so `rules` are written into it.
    """
    from kibitz.exporting import write_bot

    return write_bot(_loaded(parameters), game, Path(path), rules)


def evaluate(parameters: AnyParameters, logs: Reading) -> dict[str, Evaluation]:
    """How well the parameters' models predict each game's logs."""
    return analyse(logs, _loaded(parameters), summarise=False, room=ROOM_TO_EVALUATE).evaluate()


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
) -> MatchResult:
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


def _placed(knobs: AnyKnobs | None) -> Path | Mapping[str, object] | None:
    return Path(knobs) if isinstance(knobs, str | os.PathLike) else knobs


def _reading_options(
    paths: Sequence[AnyPath],
    aliases: Mapping[str, str] | None,
    plugins: Sequence[AnyPath],
    rules: AskedRules,
    pool: Workers,
) -> Options:
    files = (Path(plugins),) if isinstance(plugins, str | os.PathLike) else tuple(map(Path, plugins))
    pool.require_shared([*map(Path, paths), *files])
    return Options(Formats(files), aliases or {}, pool.map, rules=rules_for_reading(rules))


def _require_hands(logs: AnalysedLogs) -> None:
    if not logs.hands:
        reasons = "".join(f"\n  {file.file}: {file.reason}" for file in logs.ledger.files[:_FILES_SHOWN])
        raise UsageError(f"no usable hand was found{reasons}")


def _checked(selection: Selection | None, logs: Reading) -> Selection:
    """The selection, if all the players that it names are in the logs."""
    selection, everyone = selection or Selection(), hands_by_player(logs)
    for name in {*selection.players, *selection.opponents} - everyone.keys():
        raise unknown("player", name, sorted(everyone))
    return selection
