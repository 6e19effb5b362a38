"""The commands for a new install."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kibitz.cli import options as o


def samples(
    out: Annotated[
        Path | None,
        Option("--output", "-o", metavar="DIR", help="Where to write them.", show_default="sample_logs, or examples"),
    ] = None,
    examples: Annotated[bool, Option("--examples", help="The manual's example bots and formats instead.")] = False,
    as_json: o.Json = False,
) -> None:
    """Write generated logs of every game and format, to try the other commands on."""
    from shlex import quote

    from kibitz.cli.terminal import echo, show_json
    from kibitz.jobs.samples import EXAMPLES, LOGS, write_out

    kind = EXAMPLES if examples else LOGS
    folder = out or Path(kind)
    files = write_out(kind, folder)
    if as_json:
        show_json({"files": files, "outputs": {"samples": folder}})
    else:
        hint = "" if examples else f" Try:\n  kibitz run {quote(str(folder))} -o out"
        echo(f"Wrote {files} files to {folder}.{hint}")


def compile(
    games: Annotated[list[str] | None, Argument(metavar="[GAME]...", help="Only these.", show_default="all")] = None,
    workers: o.Workers = None,
    as_json: o.Json = False,
) -> None:
    """Compile the games now instead of on first use, as when building an image or readying a class's machines."""
    from cardtable.games.registry import BUILT_IN, GAMES
    from cardtable.runtime.errors import UsageError
    from cardtable.runtime.user_cache import cache_folder
    from cardtable.runtime.workers import Workers, available_cores
    from cardtable.runtime.writing import write_text
    from kibitz.cli.terminal import echo, progress, show_json
    from kibitz.jobs.warm_up import warm_up

    # The later games take longest, so they start first.
    chosen = list(dict.fromkeys(GAMES[name].name for name in games or reversed(BUILT_IN)))
    if plain := [game for game in chosen if game not in BUILT_IN]:
        raise UsageError(f"only the built-in games can be compiled ahead, and not {plain[0]}")
    try:
        write_text(cache_folder() / "README.txt", "kibitz's compiled code. Any of it is safe to delete.\n")
    except (OSError, UsageError) as error:
        raise UsageError(f"cannot write to {cache_folder()} ({error}): set KIBITZ_CACHE to another folder") from None
    with Workers(min(workers or available_cores(), len(chosen))) as pool, progress() as update:
        update("Compiling the games", 0, len(chosen))
        for done, _ in enumerate(pool.as_they_come(warm_up, chosen), 1):
            update("Compiling the games", done, len(chosen))
    if as_json:
        show_json({"games": sorted(chosen), "outputs": {"cache": cache_folder()}})
    else:
        echo(f"Ready: {', '.join(sorted(chosen))}. The compiled code is in {cache_folder()}")
