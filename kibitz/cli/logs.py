"""The commands about logs themselves."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from kibitz.cli import options as o
from kibitz.cli.terminal import NOTHING_USABLE, echo, fail, show_json, show_rows, show_table

if TYPE_CHECKING:
    from kibitz.cli.log_reader import LogReader
    from logparse.formats.registry import Formats


def parse(
    out: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The event store to make or bring up to date.")],
    to: Annotated[Literal["parquet", "jsonl", "csv"], Option(help="The tables' file format.")] = "parquet",
    prune: o.Prune = False,
    *,
    reader: "LogReader",
) -> None:
    """Write event tables. A second run reads only new or changed files, and DIR is itself a valid PATH."""
    from cardtable.runtime.wording import counted
    from kibitz.jobs import analysing
    from logparse.store.writer import Store

    with reader.open(store=out, prune=prune) as (corpus, _):
        logs = analysing.analyse(corpus, summarise=False, room=0, store=Store(out, corpus, to))
    reader.account(logs.ledger)
    games = {game: {"hands": hands} for game, hands in logs.hands.items()}
    if reader.result(logs.ledger, {"games": games, "files_parsed": corpus.fresh, "outputs": {"events": out}}):
        held = " and ".join(counted(hands, f"{game} hand") for game, hands in logs.hands.items())
        echo(f"Parsed {counted(corpus.fresh, 'new or changed file')}. {out} holds {held}.")


def sql(
    query: Annotated[
        str, Argument(metavar="QUERY", help="For example: select player, count(*) from gin_seats group by 1")
    ],
    csv: Annotated[bool, Option("--csv", help="Print all the rows as CSV.")] = False,
    *,
    reader: "LogReader",
) -> None:
    """Query the event tables, which are named as in ohhell_bids and gin_discards."""
    from kibitz.jobs import querying
    from logparse.store.writer import TableSaver

    with reader.open() as (corpus, _):
        saved, ledger = corpus.replay(TableSaver(corpus.scratch))
        reader.account(ledger)
        rows = querying.query(query, querying.event_tables(saved))
    if reader.as_json:
        reader.result(ledger, {"columns": rows.columns, "rows": rows.fill_nan(None).to_dicts()})
    else:
        show_rows(rows, csv)


def convert(
    out: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder for the new logs.")],
    to: Annotated[str, Option(metavar="FORMAT", help="The format to write.")] = "kibitz",
    *,
    reader: "LogReader",
) -> None:
    """Rewrite logs in another format."""
    from cardtable.runtime.wording import counted
    from kibitz.jobs import converting

    with reader.open() as (corpus, _):
        files, refusals, ledger = converting.convert(corpus, to, out)
    reader.account(ledger)
    if reader.result(ledger, {"outputs": {"logs": files}, "refused": refusals}):
        echo(f"Wrote {counted(len(files), 'file')} in {out}")


def formats(
    check: Annotated[Path | None, Option(metavar="FILE", help="Show line by line how this file is read.")] = None,
    explain: Annotated[bool, Option("--explain", help="Show which kinds of line are read in bulk.")] = False,
    plugin: o.Plugin = None,
    as_json: o.Json = False,
) -> None:
    """List the log formats, or show how one file is read."""
    from logparse.formats.registry import Formats

    known = Formats(tuple(plugin or ()))
    if check:
        _check(check, known, as_json)
        return
    listed = sorted(known, key=lambda one: one.name)
    rows = [
        {"name": one.name, "games": list(one.games), "writes": bool(one.writer), "description": one.description}
        | ({"explain": "\n".join(lines.explain() for lines in one.grammars(""))} if explain else {})
        for one in listed
    ]
    if as_json:
        show_json({"formats": rows})
        return
    cells = ([one.name, ", ".join(one.games), "yes" if one.writer else "no", one.description] for one in listed)
    show_table(["Format", "Games", "Writes", "What it is"], cells, left=4)
    for row in rows if explain else ():
        echo(f"\n{row['name']}\n{row['explain']}")


def _check(path: Path, known: "Formats", as_json: bool) -> None:
    from dataclasses import asdict

    from kibitz.cli.terminal import progress
    from logparse.pipeline.checking import MOST_LINES, check
    from logparse.pipeline.ledger import by_reason

    with progress():
        checks = check(path, known)
    if as_json:
        show_json({"files": [asdict(one.account) | {"lines": list(map(asdict, one.lines))} for one in checks]})
    for one in () if as_json else checks:
        account = one.account
        echo(f"{account.file}: {account.format or 'not a log'}{f' ({account.reason})' * bool(account.reason)}")
        for line in one.lines:
            echo(f"{line.line:>6}  {line.text}\n{'':8}-> {line.read_as}")
            for problem in line.problems:
                echo(f"{'':8}{problem.severity} at column {problem.column}: {problem.message}")
        if len(one.lines) == MOST_LINES:
            echo(f"Only the first {MOST_LINES:,} lines are shown.")
        echo(f"Hands: {account.hands_read} read, {account.hands_duplicate} duplicate, {account.hands_broken} broken")
        if account.skipped:
            echo(f"Skipped: {by_reason(account.skipped)}")
    if not any(one.account.hands_read for one in checks):
        fail("no usable hand was found", NOTHING_USABLE)
