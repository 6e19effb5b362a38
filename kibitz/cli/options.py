"""The arguments and options that several commands share."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_READING, _CHOOSING, _TUNING = "Reading", "Choosing hands", "Tuning"
_DAY = ["%Y-%m-%d"]

Paths = Annotated[
    list[Path],
    Argument(metavar="PATH...", help="Logs: files, folders, archives, event stores, or - for standard input."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Workers = Annotated[int | None, Option(min=1, max=512, help="Processes to use.", show_default="all cores")]
Seed = Annotated[int, Option(help="Decides the deals.")]

Alias = Annotated[
    list[str] | None,
    Option(metavar="OLD=NEW", help="Rename a player, or merge two.", rich_help_panel=_READING),
]
Strict = Annotated[bool, Option("--strict", help="Exit with 1 if there is any problem.", rich_help_panel=_READING)]
Plugin = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="A Python file with a format of your own.", rich_help_panel=_READING),
]

Player = Annotated[list[str] | None, Option(metavar="NAME", help="Only this player.", rich_help_panel=_CHOOSING)]
Opponent = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Only hands against this player.", rich_help_panel=_CHOOSING),
]
Game = Annotated[list[str] | None, Option(metavar="NAME", help="Only this game.", rich_help_panel=_CHOOSING)]
Since = Annotated[datetime | None, Option(formats=_DAY, help="Only from this day on (UTC).", rich_help_panel=_CHOOSING)]
Until = Annotated[datetime | None, Option(formats=_DAY, help="Only up to and on this day.", rich_help_panel=_CHOOSING)]
Models = Annotated[str, Option("--parameters", metavar="FILE", help="The parameter file whose predictions are judged.")]

Start = Annotated[str, Option(metavar="FILE|untuned", help="The parameters to start from.", rich_help_panel=_TUNING)]
Subject = Annotated[
    str | None,
    Option("--player", metavar="NAME", help="Fit the models to this player alone.", rich_help_panel=_TUNING),
]
Against = Annotated[
    str | None, Option(metavar="NAME", help="Tune a counter to this one opponent.", rich_help_panel=_TUNING)
]
Budget = Annotated[
    float,
    Option(
        min=0,
        max=1e6,
        metavar="SECONDS",
        help="Simulation to improve each game's policy, in about seconds of one core. 0 uses the logs alone.",
        rich_help_panel=_TUNING,
    ),
]
