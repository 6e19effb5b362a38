"""The commands that turn logs into knowledge."""

from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from kibitz.cli import options as o

if TYPE_CHECKING:
    from cardtable.matches.programs.limits import Limits
    from kibitz.cli.log_reader import LogReader
    from kibitz.jobs.analysing import AnalysedLogs
    from stats.summary.selection import Selection


def run(
    out: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Gets report.html, strategy.toml and events/.")],
    start: o.Start = "bundled",
    player: o.Subject = None,
    against: o.Against = None,
    budget: o.RunBudget = None,
    seed: o.Seed = 0,
    rules: o.OwnRules = None,
    review_budget: o.ReviewBudget = None,
    anonymise: o.Anonymise = False,
    prune: o.Prune = False,
    bot: o.OwnBot = None,
    knobs: o.Knobs = None,
    *,
    limits: "Limits",
    reader: "LogReader",
) -> None:
    """The main job: read logs, write the report with its review and the event tables, and tune a parameter file."""
    from cardtable.players.parameters import Parameters
    from kibitz.cli import reviews
    from kibitz.cli.log_reader import show_pseudonyms, summaries_as_json
    from kibitz.cli.run_summary import show_run
    from kibitz.jobs import main_job
    from kibitz.jobs.analysing import own_bot

    def account(logs: "AnalysedLogs") -> None:
        reader.account(logs.ledger, briefly=True)
        show_pseudonyms(logs)

    asked, parameters, files = o.rules_by_game(rules), Parameters.load(start), main_job.RunFiles.under(out)
    with reader.open(store=files.events, prune=prune) as (corpus, pool):
        done = main_job.run(
            corpus,
            files,
            start=parameters,
            player=player,
            against=against,
            budget=budget,
            review_budget=review_budget,
            seed=seed,
            rules=asked,
            own=own_bot(bot, knobs, limits),
            anonymise=anonymise,
            workers=pool,
            after_reading=account,
        )
    verdicts = {game: verdict.as_json() for game, verdict in done.tuning.verdicts.items()}
    found = {"tuning": verdicts, "review": reviews.as_json(done.reviews), "outputs": files._asdict()}
    if reader.result(done.logs.ledger, summaries_as_json(done.logs) | found):
        show_run(done, done.logs.name(player))


def stats(
    by: Annotated[
        list[str] | None,
        Option(
            metavar="BREAKDOWN",
            help="Split the figures, as by position; or money by session, day, stake or tournament.",
        ),
    ] = None,
    csv: Annotated[bool, Option("--csv", help="Print every player's figures as CSV.")] = False,
    parameters: o.Models = "bundled",
    *,
    selection: "Selection",
    reader: "LogReader",
) -> None:
    """Each player's statistics, with intervals."""
    from kibitz.cli import statistics
    from kibitz.cli.log_reader import summaries_as_json

    statistics.check_breakdowns(by := by or [], selection.games)
    with reader.analysed(parameters, selection, room=0, form=statistics.asks_for_money(by)) as logs:
        content = summaries_as_json(logs) if reader.as_json else {}
    money = {game: one.takings for game, one in logs.highlights.items() if one.takings}
    if reader.result(logs.ledger, content | statistics.money_as_json(logs.summaries, money, by)):
        (statistics.show_csv if csv else statistics.show_statistics)(logs.summaries, by, money)


def report(
    out: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The HTML file to write.")],
    parameters: o.Models = "bundled",
    review_budget: o.ReviewBudget = None,
    anonymise: o.Anonymise = False,
    *,
    selection: "Selection",
    reader: "LogReader",
) -> None:
    """Write one HTML file that needs no network."""
    from kibitz.cli import reviews
    from kibitz.cli.log_reader import summaries_as_json
    from kibitz.cli.terminal import echo

    with reader.analysed(parameters, selection, report=out, anonymise=anonymise) as logs:
        found = logs.review_for_report(review_budget)
        logs.write_report(out, found)
    content = summaries_as_json(logs) | {"review": reviews.as_json(found), "outputs": {"report": out}}
    if reader.result(logs.ledger, content):
        echo(f"Wrote {out}")


def tune(
    out: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write: .toml or .json.")],
    start: o.Start = "bundled",
    player: o.Subject = None,
    against: o.Against = None,
    budget: o.Budget = None,
    seed: o.Seed = 0,
    rules: o.OwnRules = None,
    bot: o.OwnBot = None,
    knobs: o.Knobs = None,
    *,
    limits: "Limits",
    reader: "LogReader",
) -> None:
    """Fit a parameter file to logs, or tune your own bot's knobs, and prove the result on fresh deals."""
    from cardtable.runtime.errors import UsageError
    from kibitz.cli import results
    from kibitz.cli.terminal import echo
    from kibitz.jobs.analysing import own_bot
    from kibitz.jobs.outputs import write_parameters

    if out.suffix.lower() not in (".toml", ".json"):
        raise UsageError(f"{out}: a parameter file's name ends in .toml or .json")
    asked, own = o.rules_by_game(rules), own_bot(bot, knobs, limits)
    with reader.analysed(start, strategy=out) as logs:
        tuning = logs.tune(player, against, budget, seed, asked, own)
    write_parameters(out, tuning.parameters)
    verdicts = {game: verdict.as_json() for game, verdict in tuning.verdicts.items()}
    if reader.result(logs.ledger, {"tuning": verdicts, "outputs": {"strategy": out}}):
        results.show_tuning(tuning)
        echo(f"Wrote {out}")
        results.show_how_to_use(tuning, out)
        if own:
            echo(f"For a plot of each knob: kibitz report LOGS --parameters {quote(str(out))} -o report.html")


def evaluate(
    file: Annotated[str, Argument(metavar="FILE", help="A parameter file, or bundled, or untuned.")],
    *,
    reader: "LogReader",
) -> None:
    """Score a parameter file's models on logs that it was not fitted on."""
    from cardtable.players.parameters import Parameters
    from kibitz.cli import results
    from kibitz.jobs.analysing import ROOM_TO_EVALUATE, analyse

    parameters = Parameters.load(file)
    with reader.open() as (corpus, _):
        logs = analyse(corpus, parameters, summarise=False, room=ROOM_TO_EVALUATE)
        reader.account(logs.ledger)
        evaluations = logs.evaluate()
    results.warn_of_fitted_logs(evaluations)
    if reader.result(logs.ledger, {game: one.as_json() for game, one in evaluations.items()}):
        results.show_evaluations(evaluations)
