"""The commands that coach players and check games."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from kibitz.cli import options as o
from kibitz.defaults import AUDIT_BUDGET, REVIEW_BUDGET, REVIEW_TOP

if TYPE_CHECKING:
    from kibitz.cli.log_reader import LogReader
    from stats.summary.selection import Selection

Budget = Annotated[
    float, Option(min=0.01, max=1e6, metavar="SECONDS", help="The work for each game, in about seconds of one core.")
]
Seed = Annotated[int, Option(help="Decides the samples.")]


def review(
    paths: Annotated[list[Path] | None, Argument(metavar="PATH...", help="Logs. --compare can do without.")] = None,
    compare: Annotated[
        tuple[str, str] | None, Option(metavar="BOT BOT", help="Where two bots, or two parameter files, disagree.")
    ] = None,
    out: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="A report with the replayer.")] = None,
    budget: Budget = REVIEW_BUDGET,
    top: Annotated[int, Option(min=1, max=1000, help="The most mistakes to list for a player.")] = REVIEW_TOP,
    parameters: Annotated[str, Option(metavar="FILE", help="The parameter file that `search` reads.")] = "bundled",
    seed: Seed = 0,
    rules: o.OwnRules = None,
    anonymise: o.Anonymise = False,
    *,
    selection: "Selection",
    reader: "LogReader",
) -> None:
    """Grade decisions against `search`: the costliest mistakes, the leaks, and what was luck."""
    from cardtable.runtime.errors import UsageError
    from kibitz.cli import reviews
    from kibitz.cli.log_reader import pseudonyms_as_json
    from kibitz.cli.terminal import echo
    from kibitz.jobs import comparing

    if not paths and not compare:
        raise UsageError("give the logs to review, or --compare BOT BOT --game GAME")
    asked = o.rules_by_game(rules)
    with comparing.positions(paths or (), compare, selection.games, budget, seed, asked) as sources:
        reader = replace(reader, paths=sources)
        with reader.analysed(parameters, selection, report=out, anonymise=anonymise) as logs:
            options = logs.options(budget, top, seed, asked, judge=logs.parameters)
            found = logs.compare(compare, options, placed=bool(paths)) if compare else logs.review(options)
            if out:
                logs.write_report(out, found)
    content = reviews.as_json(found) | pseudonyms_as_json(logs) | ({"outputs": {"report": out}} if out else {})
    if reader.result(logs.ledger, content):
        if compare:
            reviews.show_comparisons(found)
        else:
            reviews.show_reviews(found, bool(selection.players))
        echo(f"Wrote {out}" if out else "With -o FILE, each mistake can be replayed in a report.")


def audit(
    budget: Budget = AUDIT_BUDGET,
    seed: Seed = 0,
    *,
    selection: "Selection",
    reader: "LogReader",
) -> None:
    """For organisers: are the deals fair, who forfeited, and does anyone seem to see hidden cards?"""
    from kibitz.cli import reviews
    from kibitz.jobs.analysing import ROOM_TO_EVALUATE

    with reader.analysed(selection=selection, room=ROOM_TO_EVALUATE) as logs:
        audits = logs.audit(budget, seed)
    games = {
        name: one.as_json() | {"penalties": logs.summaries[name].record.penalties.to_dicts()}
        for name, one in audits.items()
    }
    flags = [
        {"game": name, "subject": flag.subject, "message": str(flag)}
        for name, one in audits.items()
        for flag in one.flags
    ]
    if reader.result(logs.ledger, {"flags": flags, "games": games}):
        reviews.show_audits(audits, logs.summaries, logs.ledger)
