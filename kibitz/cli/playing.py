"""The commands that play."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from kibitz.cli import options as o

if TYPE_CHECKING:
    from cardtable.matches.programs.limits import Limits


def match(
    game: Annotated[str, Argument(metavar="GAME", help=o.GAME_HELP)],
    bots: Annotated[list[str], Argument(metavar="[NAME=]BOT...", help=o.BOTS)],
    games: Annotated[int, Option(min=1, max=10**8, help="Games in all. Each deal is played from every seat.")] = 1000,
    seed: o.Seed = 0,
    rules: o.Rules = None,
    logs: Annotated[Path | None, Option(metavar="DIR", help="Write the games' logs here.")] = None,
    log_format: Annotated[str, Option(metavar="NAME", help="The logs' format.")] = "kibitz",
    sprt: Annotated[bool, Option("--sprt", help="Stop once the first bot is proved better or worse.")] = False,
    plugin: o.Plugin = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    as_json: o.Json = False,
    *,
    limits: "Limits",
) -> None:
    """Play bots against each other on mirrored deals."""
    from cardtable.matches.match import Match
    from cardtable.runtime.cluster import workers_for
    from cardtable.runtime.wording import counted
    from kibitz.cli.match_results import show_match
    from kibitz.cli.ratings import show_penalties
    from kibitz.cli.terminal import echo_error, progress, show_json
    from kibitz.jobs import matching
    from logparse.formats.registry import Formats
    from stats.logged_rules import tuned_for_other_rules

    formats = Formats(tuple(plugin or ()))
    rules = matching.rules_for(game, rules or "", log_format, formats)
    contest = Match.between(game, bots, rules=rules, seed=seed, limits=limits)
    for file, tuned_under in tuned_for_other_rules(contest.game, bots, contest.rules).items():
        echo_error(
            f"{file} was tuned under other rules than this match's. To play under those, give --rules {tuned_under}"
        )
    with workers_for(cluster or workers) as pool, progress() as update:
        result, files = matching.play(
            contest, games, logs, log_format, formats, pool, lambda done: update("Playing", done, games), sprt
        )
    if files:
        echo_error(f"Wrote {counted(len(files), 'log')} in {logs}")
    if as_json:
        show_json(result.as_json())
    else:
        show_match(result)
        show_penalties(result.penalties)
