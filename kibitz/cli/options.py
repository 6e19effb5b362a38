"""The arguments and options that several commands share."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from kibitz.defaults import BUDGET, GAMES_IN_FULL, KNOB_BUDGET, REPORT_BUDGET

_READING, _CHOOSING, _TUNING, _LIMITS = "Reading", "Choosing hands", "Tuning", "Limits on a bot in its own process"
_DAY = ["%Y-%m-%d"]

Paths = Annotated[
    list[Path],
    Argument(metavar="PATH...", help="Logs: files, folders, archives, event stores, or - for standard input."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Workers = Annotated[int | None, Option(min=1, max=512, help="Processes to use.", show_default="all cores")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler, whose workers do the work.")]
Seed = Annotated[int, Option(help="Decides the deals.")]


def _spelled_out(text: str | None) -> str | None:
    from cardtable.rules.rule_sets import spelled_out

    return text and spelled_out(text)


Rules = Annotated[
    str | None,
    Option(metavar="NAME", help="A rule set or a TOML file, and any options: monash,hook=off.", callback=_spelled_out),
]

GAME_HELP = "ohhell, gin, cribbage, holdem, or a game that a package adds."
BOTS = (
    "random, baseline, heuristic, search, clone:PLAYER, a file, a folder or cmd:COMMAND; in gin also groups and "
    "ladder. BOT:key=value,... sets weights or knobs, and @FILE after any picks its parameters."
)
MoveSeconds = Annotated[float | None, Option(help="For each move.", show_default="1", rich_help_panel=_LIMITS)]
StartSeconds = Annotated[float | None, Option(help="To start.", show_default="30", rich_help_panel=_LIMITS)]
MemoryMb = Annotated[int | None, Option(help="For all its processes.", show_default="1024", rich_help_panel=_LIMITS)]
OutputKb = Annotated[int | None, Option(help="For each answer.", show_default="256", rich_help_panel=_LIMITS)]

Alias = Annotated[
    list[str] | None,
    Option(metavar="OLD=NEW", help="Rename a player, or merge two.", rich_help_panel=_READING),
]
Strict = Annotated[bool, Option("--strict", help="Exit with 1 if there is any problem.", rich_help_panel=_READING)]
LoggedRules = Annotated[
    list[str] | None,
    Option(
        "--rules", metavar="RULES", help="The rules of logs that state none, as score sheets.", rich_help_panel=_READING
    ),
]
Plugin = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="A Python file with a format of your own.", rich_help_panel=_READING),
]

Player = Annotated[list[str] | None, Option(metavar="NAME", help="Only this player.", rich_help_panel=_CHOOSING)]
Opponent = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Only hands against this player.", rich_help_panel=_CHOOSING),
]
Position = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Only hold'em hands played from there, as button or bb.", rich_help_panel=_CHOOSING),
]
Game = Annotated[list[str] | None, Option(metavar="NAME", help="Only this game.", rich_help_panel=_CHOOSING)]
Since = Annotated[datetime | None, Option(formats=_DAY, help="Only from this day on (UTC).", rich_help_panel=_CHOOSING)]
Until = Annotated[datetime | None, Option(formats=_DAY, help="Only up to and on this day.", rich_help_panel=_CHOOSING)]
Where = Annotated[
    str,
    Option(metavar="SQL", help="Only hands whose row in deals fits: unit = 'USD'.", rich_help_panel=_CHOOSING),
]
Models = Annotated[str, Option("--parameters", metavar="FILE", help="The parameter file whose predictions are judged.")]

Start = Annotated[str, Option(metavar="FILE|untuned", help="The parameters to start from.", rich_help_panel=_TUNING)]
Subject = Annotated[
    str | None,
    Option(
        "--player",
        metavar="NAME",
        help="Your bot: fit to it, and spar with the others.",
        rich_help_panel=_TUNING,
    ),
]
Against = Annotated[
    str | None, Option(metavar="NAME", help="Tune a counter to this one opponent.", rich_help_panel=_TUNING)
]
OwnRules = Annotated[
    list[str] | None,
    Option(
        "--rules",
        metavar="[GAME:]RULES",
        help="The rules to simulate under: monash,target=50. Options alone change the logs' own.",
        show_default="the logs' commonest",
    ),
]
_SECONDS: dict[str, Any] = {"min": 0, "max": 1e6, "metavar": "SECONDS"}
_SEARCH = "Simulation to improve each game's policy, in about seconds of one core. 0 uses the logs alone."
_REVIEW = "The review of each game, in about seconds of one core. 0: none."
_LESS = f"; less with over {GAMES_IN_FULL} games"
Budget = Annotated[
    float | None,
    Option(**_SECONDS, help=_SEARCH, show_default=f"{BUDGET:g}; {KNOB_BUDGET:g} with --bot", rich_help_panel=_TUNING),
]
OwnBot = Annotated[
    str | None,
    Option("--bot", metavar="BOT", help="A bot of your own, whose knobs are tuned.", rich_help_panel=_TUNING),
]
Knobs = Annotated[
    Path | None,
    Option(metavar="FILE", help="Its knobs: lean = { start = 2.0, low = -3.0, high = 3.0 }", rich_help_panel=_TUNING),
]
RunBudget = Annotated[
    float | None, Option(**_SECONDS, help=_SEARCH, show_default=f"{BUDGET:g}{_LESS}", rich_help_panel=_TUNING)
]
ReviewBudget = Annotated[float | None, Option(**_SECONDS, help=_REVIEW, show_default=f"{REPORT_BUDGET:g}{_LESS}")]
Prune = Annotated[bool, Option("--prune", help="Drop the store's hands that the logs given no longer hold.")]
Anonymise = Annotated[bool, Option("--anonymise", help="Keep the names of players and files out of the report.")]


def rules_by_game(texts: list[str] | None) -> str | dict[str, str]:
    """What `--rules` asks for: text for any game that it suits, or text for each game that is named."""
    from cardtable.runtime.errors import UsageError

    asked = {game: _spelled_out(text) or "" for game, _, text in (one.rpartition(":") for one in texts or [""])}
    if len(asked) < len(texts or ()) or ("" in asked and len(asked) > 1):
        raise UsageError("give --rules once, or once for each game, as in --rules gin:monash --rules cribbage:short")
    return asked.get("", asked)


def given(**options: Any) -> dict[str, Any]:
    """The options that were not left out."""
    return {name: value for name, value in options.items() if value is not None}
