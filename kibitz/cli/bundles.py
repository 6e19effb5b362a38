"""Options that always come together. A command asks for a bundle by naming a parameter after it."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING

from kibitz.cli import options as o

if TYPE_CHECKING:
    from cardtable.matches.programs.limits import Limits
    from kibitz.cli.log_reader import LogReader
    from stats.summary.selection import Selection


def _reader(
    paths: o.Paths,
    alias: o.Alias = None,
    plugin: o.Plugin = None,
    rules: o.LoggedRules = None,
    strict: o.Strict = False,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    as_json: o.Json = False,
) -> "LogReader":
    from kibitz.cli.log_reader import LogReader

    return LogReader(paths, alias, plugin, strict, cluster or workers, as_json, o.rules_by_game(rules))


def _selection(
    game: o.Game = None,
    player: o.Player = None,
    opponent: o.Opponent = None,
    since: o.Since = None,
    until: o.Until = None,
    where: o.Where = "",
    position: o.Position = None,
) -> "Selection":
    from cardtable.games.registry import GAMES
    from stats.summary.selection import Selection

    games = [GAMES[name].name for name in game or ()]
    days = since and since.date(), until and until.date()
    return Selection(games, player or (), opponent or (), *days, where, position or ())


def _limits(
    move_seconds: o.MoveSeconds = None,
    start_seconds: o.StartSeconds = None,
    memory_mb: o.MemoryMb = None,
    output_kb: o.OutputKb = None,
) -> "Limits":
    from cardtable.matches.programs.limits import Limits

    given = o.given(move_seconds=move_seconds, start_seconds=start_seconds, memory_mb=memory_mb, output_kb=output_kb)
    return Limits(**given)


_MAKERS: dict[str, Callable[..., object]] = {"selection": _selection, "reader": _reader, "limits": _limits}


def with_bundles(command: Callable[..., None]) -> Callable[..., None]:
    """The command as typer should see it: with each bundle's options in place of the bundle.

    Where the command has a parameter of an option's name, its own declaration holds, and both get the value.
    """
    own = signature(command).parameters
    bundles = {name: signature(make).parameters for name, make in _MAKERS.items() if name in own}
    options = {name: one for name, one in own.items() if name not in bundles}
    options |= {name: one for bundle in bundles.values() for name, one in bundle.items() if name not in own}

    @wraps(command)
    def run(**given: object) -> None:
        made = {name: _MAKERS[name](**{key: given[key] for key in keys}) for name, keys in bundles.items()}
        command(**{name: (given | made)[name] for name in own})

    run.__signature__ = Signature([one.replace(kind=Parameter.KEYWORD_ONLY) for one in options.values()])  # type: ignore[attr-defined]
    run.__annotations__ = {name: one.annotation for name, one in options.items()}
    return run
