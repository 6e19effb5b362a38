"""The commands that play."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kibitz.cli import options as o


def match(
    game: Annotated[str, Argument(metavar="GAME", help="ohhell, gin, cribbage or holdem.")],
    bots: Annotated[list[str], Argument(metavar="[NAME=]BOT...", help=o.BOTS)],
    games: Annotated[int, Option(min=1, max=10**8, help="Games in all. Each deal is played from every seat.")] = 1000,
    seed: o.Seed = 0,
    rules: o.Rules = None,
    logs: Annotated[Path | None, Option(metavar="DIR", help="Write the games' logs here.")] = None,
    log_format: Annotated[str, Option(metavar="NAME", help="The logs' format.")] = "kibitz",
    sprt: Annotated[bool, Option("--sprt", help="Stop once the first bot is proved better or worse.")] = False,
    plugin: o.Plugin = None,
    move_seconds: o.MoveSeconds = None,
    start_seconds: o.StartSeconds = None,
    memory_mb: o.MemoryMb = None,
    output_kb: o.OutputKb = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    as_json: o.Json = False,
) -> None:
    """Play bots against each other on mirrored deals."""
    from cardtable.matches.forfeits import summed
    from cardtable.matches.match import Match
    from cardtable.matches.programs.limits import Limits
    from cardtable.matches.workers import workers_for
    from kibitz import jobs
    from kibitz.cli import results
    from kibitz.cli.ratings import show_penalties
    from kibitz.cli.terminal import note, progress, show_json
    from logparse.registry import Formats
    from stats.wording import counted

    formats = Formats(tuple(plugin or ()))
    limits = o.given(move_seconds=move_seconds, start_seconds=start_seconds, memory_mb=memory_mb, output_kb=output_kb)
    rules = jobs.rules_for(game, rules or "", log_format, formats)
    contest = Match.between(game, bots, rules=rules, seed=seed, limits=Limits(**limits))
    with workers_for(cluster or workers) as pool, progress() as update:
        standings, files = jobs.play(
            contest, games, logs, log_format, formats, pool, lambda done: update("Playing", done, games), sprt
        )
    if files:
        note(f"Wrote {counted(len(files), 'log')} in {logs}")
    penalties = summed(standings.outcome.forfeits)
    if as_json:
        result = standings.as_json() | {"penalties": penalties}
        for player in result["players"]:
            player["forfeits"] = sum(one["games"] for one in penalties if one["player"] == player["name"])
        show_json(result)
    else:
        results.show_standings(standings)
        show_penalties(penalties)
