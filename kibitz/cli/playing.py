"""The commands that play."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kibitz.cli import options as o


def match(
    game: Annotated[str, Argument(metavar="GAME", help="ohhell, gin, cribbage or holdem.")],
    bots: Annotated[
        list[str],
        Argument(
            metavar="BOT...",
            help="random, baseline, heuristic, search or clone:PLAYER; in gin also groups and ladder. "
            "NAME:key=value,... sets weights, and @FILE after a name picks its parameters.",
        ),
    ],
    games: Annotated[int, Option(min=1, max=10**8, help="Games in all. Each deal is played from every seat.")] = 1000,
    seed: o.Seed = 0,
    rules: Annotated[str, Option(metavar="NAME", help="A rule set, and any options: monash,hook=off.")] = "",
    logs: Annotated[Path | None, Option(metavar="DIR", help="Write the games' logs here.")] = None,
    log_format: Annotated[str, Option(metavar="NAME", help="The logs' format.")] = "kibitz",
    sprt: Annotated[bool, Option("--sprt", help="Stop once the first bot is proved better or worse.")] = False,
    plugin: o.Plugin = None,
    workers: o.Workers = None,
    as_json: o.Json = False,
) -> None:
    """Play bots against each other on mirrored deals."""
    from cardtable.matches.match import Match
    from cardtable.matches.workers import Workers
    from kibitz import jobs
    from kibitz.cli import results
    from kibitz.cli.terminal import note, progress, show_json
    from logparse.registry import Formats
    from stats.wording import counted

    formats = Formats(tuple(plugin or ()))
    contest = Match.between(game, bots, rules=jobs.rules_for(game, rules, log_format, formats), seed=seed)
    with Workers(workers) as pool, progress() as update:
        standings, files = jobs.play(
            contest, games, logs, log_format, formats, pool, lambda done: update("Playing", done, games), sprt
        )
    if files:
        note(f"Wrote {counted(len(files), 'log')} in {logs}")
    if as_json:
        show_json(standings.as_json())
    else:
        results.show_standings(standings)
