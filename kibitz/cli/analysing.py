"""The commands that turn logs into knowledge."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from kibitz.cli import options as o
from kibitz.defaults import BUDGET

if TYPE_CHECKING:
    from kibitz.cli.session import Session
    from kibitz.jobs import Study
    from stats.selection import Selection


def run(
    paths: o.Paths,
    out: Annotated[Path, Option("--out", "-o", metavar="DIR", help="Gets report.html, strategy.toml and events/.")],
    start: o.Start = "bundled",
    player: o.Subject = None,
    against: o.Against = None,
    budget: o.Budget = BUDGET,
    seed: o.Seed = 0,
    alias: o.Alias = None,
    plugin: o.Plugin = None,
    strict: o.Strict = False,
    workers: o.Workers = None,
    as_json: o.Json = False,
) -> None:
    """The main job: read logs, write the report and the event tables, and tune a parameter file."""
    from cardtable.players.parameters import Parameters
    from kibitz import jobs
    from kibitz.cli import results
    from kibitz.cli.session import Session
    from kibitz.cli.terminal import say
    from logparse.files.writing import write_text
    from logparse.store import Store
    from reports.page import render
    from stats.summary import Tallier
    from stats.tuning.tuner import Tuner

    session, parameters = Session(paths, alias, plugin, strict, workers, as_json), Parameters.load(start)
    outputs = {"report": out / "report.html", "strategy": out / "strategy.toml", "events": out / "events"}
    with session.open(store=outputs["events"], prune=True) as (corpus, pool):
        session.check_outputs(corpus, [outputs["report"], outputs["strategy"]], start)
        study = jobs.study(corpus, Tallier(parameters), room=jobs.ROOM_TO_FIT, store=Store(outputs["events"], corpus))
        session.account(study.ledger)
        tuner = Tuner(parameters, player, against, budget, seed, pool, corpus.options.progress)
        tuning = tuner.tune(study.samples, study.summaries, study.ledger)
        write_text(outputs["strategy"], tuning.parameters.text_for(outputs["strategy"]))
        corpus.options.progress("Drawing the report", 0, 1)
        write_text(outputs["report"], render(study.summaries, study.ledger, parameters, tuning))
    verdicts = {game: verdict.as_json() for game, verdict in tuning.verdicts.items()}
    if session.result(study.ledger, {"games": _games(study), "tuning": verdicts, "outputs": outputs}):
        results.show_overview(study.summaries)
        results.show_tuning(tuning)
        say(f"Wrote {outputs['report']}, {outputs['strategy']} and {outputs['events']}")


def stats(
    paths: o.Paths,
    player: o.Player = None,
    opponent: o.Opponent = None,
    game: o.Game = None,
    since: o.Since = None,
    until: o.Until = None,
    parameters: o.Models = "bundled",
    alias: o.Alias = None,
    plugin: o.Plugin = None,
    strict: o.Strict = False,
    workers: o.Workers = None,
    as_json: o.Json = False,
) -> None:
    """Each player's statistics, with intervals."""
    from cardtable.players.parameters import Parameters
    from kibitz import jobs
    from kibitz.cli import results
    from kibitz.cli.session import Session
    from stats.summary import Tallier

    session = Session(paths, alias, plugin, strict, workers, as_json)
    tallier = Tallier(Parameters.load(parameters), _selection(game, player, opponent, since, until))
    with session.open() as (corpus, _):
        study = jobs.study(corpus, tallier)
    _account(session, study, tallier.selection)
    if session.result(study.ledger, {"games": _games(study)}):
        results.show_statistics(study.summaries)


def report(
    paths: o.Paths,
    out: Annotated[Path, Option("--out", "-o", metavar="FILE", help="The HTML file to write.")],
    player: o.Player = None,
    opponent: o.Opponent = None,
    game: o.Game = None,
    since: o.Since = None,
    until: o.Until = None,
    parameters: o.Models = "bundled",
    alias: o.Alias = None,
    plugin: o.Plugin = None,
    strict: o.Strict = False,
    workers: o.Workers = None,
    as_json: o.Json = False,
) -> None:
    """Write one HTML file that needs no network."""
    from cardtable.players.parameters import Parameters
    from kibitz import jobs
    from kibitz.cli.session import Session
    from kibitz.cli.terminal import say
    from logparse.files.writing import write_text
    from reports.page import render
    from stats.summary import Tallier

    session = Session(paths, alias, plugin, strict, workers, as_json)
    tallier = Tallier(Parameters.load(parameters), _selection(game, player, opponent, since, until))
    with session.open() as (corpus, _):
        session.check_outputs(corpus, [out], parameters)
        study = jobs.study(corpus, tallier)
        _account(session, study, tallier.selection)
        corpus.options.progress("Drawing the report", 0, 1)
        write_text(out, render(study.summaries, study.ledger, tallier.parameters, selection=tallier.selection))
    if session.result(study.ledger, {"games": _games(study), "outputs": {"report": out}}):
        say(f"Wrote {out}")


def tune(
    paths: o.Paths,
    out: Annotated[Path, Option("--out", "-o", metavar="FILE", help="The file to write: .toml or .json.")],
    start: o.Start = "bundled",
    player: o.Subject = None,
    against: o.Against = None,
    budget: o.Budget = BUDGET,
    seed: o.Seed = 0,
    alias: o.Alias = None,
    plugin: o.Plugin = None,
    strict: o.Strict = False,
    workers: o.Workers = None,
    as_json: o.Json = False,
) -> None:
    """Fit a parameter file to logs, and prove its policy on fresh deals."""
    from cardtable.games.errors import UsageError
    from cardtable.players.parameters import Parameters
    from kibitz import jobs
    from kibitz.cli import results
    from kibitz.cli.session import Session
    from kibitz.cli.terminal import say
    from logparse.files.writing import write_text
    from stats.summary import Tallier
    from stats.tuning.tuner import Tuner

    if out.suffix.lower() not in (".toml", ".json"):
        raise UsageError(f"{out}: a parameter file's name ends in .toml or .json")
    session, parameters = Session(paths, alias, plugin, strict, workers, as_json), Parameters.load(start)
    with session.open() as (corpus, pool):
        session.check_outputs(corpus, [out], start)
        study = jobs.study(corpus, Tallier(parameters), room=jobs.ROOM_TO_FIT)
        session.account(study.ledger)
        tuner = Tuner(parameters, player, against, budget, seed, pool, corpus.options.progress)
        tuning = tuner.tune(study.samples, study.summaries, study.ledger)
    write_text(out, tuning.parameters.text_for(out))
    verdicts = {game: verdict.as_json() for game, verdict in tuning.verdicts.items()}
    if session.result(study.ledger, {"tuning": verdicts, "outputs": {"strategy": out}}):
        results.show_tuning(tuning)
        say(f"Wrote {out}")


def evaluate(
    file: Annotated[str, Argument(metavar="FILE", help="A parameter file, or bundled, or untuned.")],
    paths: o.Paths,
    plugin: o.Plugin = None,
    strict: o.Strict = False,
    workers: o.Workers = None,
    as_json: o.Json = False,
) -> None:
    """Score a parameter file's models on logs that it was not fitted on."""
    from cardtable.players.parameters import Parameters
    from kibitz import jobs
    from kibitz.cli import results
    from kibitz.cli.session import Session
    from stats import evaluation

    session, parameters = Session(paths, None, plugin, strict, workers, as_json), Parameters.load(file)
    with session.open() as (corpus, _):
        study = jobs.study(corpus, room=jobs.ROOM_TO_EVALUATE)
        session.account(study.ledger)
        evaluations = evaluation.evaluate(parameters, study.samples, study.ledger)
    results.warn_of_fitted_logs(evaluations)
    if session.result(study.ledger, {game: one.as_json() for game, one in evaluations.items()}):
        results.show_evaluations(evaluations)


def _selection(
    games: Sequence[str] | None,
    players: Sequence[str] | None,
    opponents: Sequence[str] | None,
    since: datetime | None,
    until: datetime | None,
) -> "Selection":
    from cardtable.games.registry import game_named
    from stats.selection import Selection

    names = [game_named(game).name for game in games or ()]
    return Selection(names, players or (), opponents or (), since and since.date(), until and until.date())


def _account(session: "Session", study: "Study", selection: "Selection") -> None:
    from kibitz.cli.terminal import note

    session.account(study.ledger)
    if selection.describe():
        chosen = sum(summary.hands for summary in study.summaries.values())
        undated = " A hand whose log has no time passes no date." * bool(selection.since or selection.until)
        note(f"{chosen:,} of them fit ({selection.describe()}).{undated}")
        if not chosen:
            session.give_up(study.ledger, "no hand fits; `kibitz stats` with no filter lists the games and players")


def _games(study: "Study") -> Mapping[str, object]:
    return {game: summary.as_json() for game, summary in study.summaries.items()}
