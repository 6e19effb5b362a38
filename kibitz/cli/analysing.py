"""The commands that turn logs into knowledge."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from kibitz.cli import options as o
from kibitz.defaults import BUDGET, REPORT_BUDGET, REPORT_TOP

if TYPE_CHECKING:
    from kibitz.cli.session import Session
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
    *,
    session: "Session",
) -> None:
    """The main job: read logs, write the report with its review and the event tables, and tune a parameter file."""
    from kibitz.cli import results, reviews, statistics
    from kibitz.cli.studying import studying
    from kibitz.cli.terminal import tell
    from kibitz.jobs import analysing
    from kibitz.jobs.outputs import write_parameters

    asked = o.rules_by_game(rules)
    page, strategy, events = out / "report.html", out / "strategy.toml", out / "events"
    with studying(
        session, start, report=page, strategy=strategy, store=events, prune=prune, anonymise=anonymise
    ) as studied:
        tuning = studied.tune(player, against, studied.allowed(budget, BUDGET), seed, asked)
        write_parameters(strategy, tuning.parameters)
        reviewed = [name] if (name := studied.name(player)) else []
        effort = studied.effort(studied.allowed(review_budget, REPORT_BUDGET), REPORT_TOP, seed, rules=asked)
        found = analysing.reviews(studied.study, effort, reviewed)
        studied.write_report(page, found, tuning)
    verdicts = {game: verdict.as_json() for game, verdict in tuning.verdicts.items()}
    outputs = {"report": page, "strategy": strategy, "events": events}
    content = studied.as_json() | {"tuning": verdicts, "review": reviews.as_json(found), "outputs": outputs}
    if session.result(studied.study.ledger, content):
        statistics.show_overview(studied.study.summaries, name)
        reviews.show_first_leaks(found)
        results.show_tuning(tuning, briefly=True)
        tell(f"Wrote {page}, {strategy} and {events}. Open the report in a browser.")
        reviews.show_how_to_go_on(found, events)
        results.show_how_to_use(tuning, strategy)


def stats(
    by: Annotated[
        list[str] | None, Option(metavar="BREAKDOWN", help="Split the figures, as by position, stake or month.")
    ] = None,
    csv: Annotated[bool, Option("--csv", help="Print every player's figures as CSV.")] = False,
    parameters: o.Models = "bundled",
    *,
    selection: "Selection",
    session: "Session",
) -> None:
    """Each player's statistics, with intervals."""
    from kibitz.cli import statistics
    from kibitz.cli.studying import studying

    statistics.check_breakdowns(by or (), selection.games)
    with studying(session, parameters, selection, room=0) as studied:
        study = studied.study
    if session.result(study.ledger, studied.as_json() if session.as_json else {}):
        (statistics.show_csv if csv else statistics.show_statistics)(study.summaries, by or ())


def report(
    out: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The HTML file to write.")],
    parameters: o.Models = "bundled",
    review_budget: o.ReviewBudget = None,
    anonymise: o.Anonymise = False,
    *,
    selection: "Selection",
    session: "Session",
) -> None:
    """Write one HTML file that needs no network."""
    from kibitz.cli import reviews
    from kibitz.cli.studying import studying
    from kibitz.cli.terminal import say
    from kibitz.jobs import analysing

    with studying(session, parameters, selection, report=out, anonymise=anonymise) as studied:
        effort = studied.effort(studied.allowed(review_budget, REPORT_BUDGET), REPORT_TOP)
        found = analysing.reviews(studied.study, effort, studied.tallier.selection.players)
        studied.write_report(out, found)
    content = studied.as_json() | {"review": reviews.as_json(found), "outputs": {"report": out}}
    if session.result(studied.study.ledger, content):
        say(f"Wrote {out}")


def tune(
    out: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write: .toml or .json.")],
    start: o.Start = "bundled",
    player: o.Subject = None,
    against: o.Against = None,
    budget: o.Budget = BUDGET,
    seed: o.Seed = 0,
    rules: o.OwnRules = None,
    *,
    session: "Session",
) -> None:
    """Fit a parameter file to logs, and prove its policy on fresh deals."""
    from cardtable.runtime.errors import UsageError
    from kibitz.cli import results
    from kibitz.cli.studying import studying
    from kibitz.cli.terminal import say
    from kibitz.jobs.outputs import write_parameters

    if out.suffix.lower() not in (".toml", ".json"):
        raise UsageError(f"{out}: a parameter file's name ends in .toml or .json")
    asked = o.rules_by_game(rules)
    with studying(session, start, strategy=out) as studied:
        tuning = studied.tune(player, against, budget, seed, asked)
    write_parameters(out, tuning.parameters)
    verdicts = {game: verdict.as_json() for game, verdict in tuning.verdicts.items()}
    if session.result(studied.study.ledger, {"tuning": verdicts, "outputs": {"strategy": out}}):
        results.show_tuning(tuning)
        say(f"Wrote {out}")
        results.show_how_to_use(tuning, out)


def evaluate(
    file: Annotated[str, Argument(metavar="FILE", help="A parameter file, or bundled, or untuned.")],
    *,
    session: "Session",
) -> None:
    """Score a parameter file's models on logs that it was not fitted on."""
    from cardtable.players.parameters import Parameters
    from kibitz.cli import results
    from kibitz.jobs import analysing
    from stats.models import evaluation

    parameters = Parameters.load(file)
    with session.open() as (corpus, _):
        study = analysing.study(corpus, room=analysing.ROOM_TO_EVALUATE)
        session.account(study.ledger)
        evaluations = evaluation.evaluate(parameters, study.samples, study.ledger)
    results.warn_of_fitted_logs(evaluations)
    if session.result(study.ledger, {game: one.as_json() for game, one in evaluations.items()}):
        results.show_evaluations(evaluations)
