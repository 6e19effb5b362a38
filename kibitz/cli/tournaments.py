"""The commands that run a tournament, publish it, and change a ladder's entrants."""

import os
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from cardtable.runtime.errors import UsageError
from kibitz.cli import options as o
from kibitz.cli.bots import Bots, Submissions

if TYPE_CHECKING:
    from cardtable.runtime.workers import Workers
    from kibitz.arena import Plan, Standings

_INTERRUPTED = 130

Folder = Annotated[Path, Argument(metavar="DIR", help="The tournament's folder.")]


def tournament(
    what: Annotated[str, Argument(metavar="GAME|FILE", help="ohhell, gin, cribbage or holdem; or a TOML file.")],
    bots: Bots = None,
    submissions: Submissions = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="For the record and the logs. It is resumed from.")
    ] = None,
    kind: Annotated[
        str | None,
        Option(
            "--format", metavar="NAME", help="round-robin, gauntlet, knockout or ladder.", show_default="round-robin"
        ),
    ] = None,
    table_size: Annotated[int | None, Option(help="Players at a table.", show_default="the rules'")] = None,
    games: Annotated[int | None, Option(help="Games in each fixture.", show_default="10 deals from every seat")] = None,
    rounds: Annotated[int | None, Option(help="Times through the schedule. Without it a ladder never ends.")] = None,
    challengers: Annotated[int | None, Option(help="How many of the first entrants run a gauntlet.")] = None,
    seeded: Annotated[bool, Option("--seeded", help="Seed a knockout in the order given, with no draw.")] = False,
    seed: Annotated[int | None, Option(help="Decides the deals and the draw.", show_default="a secret one")] = None,
    rules: o.Rules = None,
    amend: Annotated[
        bool, Option("--amend", help="Take changed entries. A corrected or withdrawn bot's games are void.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Say how many games and how long, and keep nothing.")] = False,
    move_seconds: o.MoveSeconds = None,
    start_seconds: o.StartSeconds = None,
    memory_mb: o.MemoryMb = None,
    output_kb: o.OutputKb = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    as_json: o.Json = False,
) -> None:
    """Run a tournament, or resume it."""
    from dataclasses import replace

    from cardtable.runtime.cluster import workers_for
    from kibitz.arena import Tournament
    from kibitz.arena.playing import check_entrants, play_out
    from kibitz.cli.terminal import echo_error, progress

    settings = o.given(
        format=kind, table_size=table_size, games=games, rounds=rounds, challengers=challengers, seed=seed, rules=rules
    )
    plan = _plan(what, bots or [], settings | o.given(seeded=seeded or None, output=output, submissions=submissions))
    limits = o.given(move_seconds=move_seconds, start_seconds=start_seconds, memory_mb=memory_mb, output_kb=output_kb)
    plan, interrupted = replace(plan, limits=replace(plan.limits, **limits)), False
    for reason in plan.left_out.values():
        echo_error(f"Left out: {reason}")
    if dry_run:
        check_entrants(None, plan)
        with workers_for(cluster or workers) as pool:
            _show_forecast(plan, pool, as_json)
        return
    if plan.output is None:
        raise UsageError("a tournament needs a folder for its record and logs: give -o DIR")
    digests = check_entrants(plan.output, plan)
    with workers_for(cluster or workers) as pool, Tournament(plan.output, plan, digests, amend) as running:
        try:
            with progress() as update:
                play_out(running, pool, update)
        except KeyboardInterrupt:
            interrupted = True
            echo_error("Stopped. The same command goes on from here.")
        _show(running.standings(), as_json)
    echo_error(f"The logs are in {running.logs}, for `kibitz report` and `kibitz audit`.")
    if interrupted:
        raise Exit(_INTERRUPTED)


def _plan(what: str, bots: list[str], settings: dict[str, Any]) -> "Plan":
    from cardtable.games.registry import GAMES
    from cardtable.matches.bot_names import named_bots
    from kibitz.arena.plan import Plan

    if what in GAMES or not (what.lower().endswith(".toml") or Path(what).is_file()):
        return Plan(game=what, entrants=named_bots(bots), **settings)
    if bots:
        raise UsageError(f"{what} lists the entrants, so give none after it")
    if "submissions" in settings:  # which the plan would take from its own folder
        settings["submissions"] = os.path.relpath(settings["submissions"], Path(what).parent)
    return Plan.load(what, **settings)


def _show_forecast(plan: "Plan", pool: "Workers", as_json: bool) -> None:
    from dataclasses import asdict
    from datetime import timedelta

    from cardtable.runtime.wording import counted
    from kibitz.arena.dry_run import forecast
    from kibitz.cli.ratings import show_penalties
    from kibitz.cli.terminal import echo, show_json

    found = forecast(plan, pool)
    if as_json:
        show_json(asdict(found))
        return
    games = counted(found.games, "game") + " a round" * found.endless
    time = f"{timedelta(seconds=max(round(found.seconds), 1))} on {counted(pool.count, 'worker')}"
    echo(f"{counted(found.entrants, 'entrant')} would play {games}, in about {time}. Nothing was recorded.")
    show_penalties(found.penalties)


def standings(
    folder: Folder,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="DIR", help="Also write a spreadsheet, a site, and each entrant's logs."),
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Show how a tournament stands, even while it runs."""
    from kibitz.arena import Standings
    from kibitz.arena.database import Database
    from kibitz.cli.terminal import echo_error

    with closing(Database(folder)) as database, database.snapshot():
        found = Standings.of(database)
        if output:
            from kibitz.arena.publishing import publish

            publish(database, found, output)
    _show(found, as_json)
    if output:
        echo_error(f"Wrote standings.csv, standings.html and entrants/ in {output}.")


def join(folder: Folder, bots: Annotated[list[str], Argument(metavar="[NAME=]BOT...", help=o.BOTS)]) -> None:
    """Enter bots in a ladder, from its next round. A name that is known keeps its rating."""
    from cardtable.matches.bot_names import named_bots
    from cardtable.matches.bot_specs import load_bot
    from kibitz.arena import ladder
    from kibitz.arena.database import Database
    from kibitz.cli.terminal import echo_error

    entrants = named_bots(bots)
    with closing(Database(folder)) as database:
        for bot in entrants.values():
            load_bot(database.terms()["game"], bot)
        names = ladder.join(database, entrants, Path())
    echo_error(f"From the next round: {', '.join(names)}.")


def leave(folder: Folder, names: Annotated[list[str], Argument(metavar="NAME...")]) -> None:
    """Take entrants out of a ladder, after this round. Their results stay."""
    from kibitz.arena import ladder
    from kibitz.arena.database import Database
    from kibitz.cli.terminal import echo_error

    with closing(Database(folder)) as database:
        ladder.leave(database, names)
    echo_error(f"Leaving after this round: {', '.join(names)}.")


def _show(standings: "Standings", as_json: bool) -> None:
    from kibitz.arena.knockout import TIE_BREAK, picture
    from kibitz.cli.ratings import show_penalties, show_ratings
    from kibitz.cli.terminal import echo, show_json

    if as_json:
        show_json(standings.as_json())
        return
    left = {one.name: " (left)" for one in standings.players if not one.active}
    show_ratings([one.rating for one in standings.players], standings.title, left)
    echo(standings.explanation)
    show_penalties(standings.penalties)
    if standings.left_out:
        echo(f"Could not play: {', '.join(standings.left_out)}.")
    if standings.bracket:
        echo(f"\n{picture(standings.bracket)}\n{TIE_BREAK}")
    if standings.winner:
        echo(f"\nThe winner is {standings.winner}.")
