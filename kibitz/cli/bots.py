"""The commands for a bot's author."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from kibitz.cli import options as o

Bot = Annotated[str, Argument(metavar="BOT", help=o.BOTS)]


def new(
    game: Annotated[str, Argument(metavar="GAME", help="ohhell, gin, cribbage or holdem.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Where to write it.", show_default="GAME_bot.py")
    ] = None,
    language: Annotated[
        Literal["python", "javascript"] | None, Option(help="javascript speaks the protocol.", show_default="by FILE")
    ] = None,
) -> None:
    """Write a bot to start from."""
    from kibitz.arena.starters import write_starter
    from kibitz.cli.terminal import say

    path, bot = write_starter(game, output, language)
    say(f"Wrote {path}. Try it:\n  kibitz bot check {bot}\n  kibitz match {game} {bot} {_opponents(game)} --games 100")


def _opponents(game: str) -> str:
    from cardtable.games.registry import GAMES

    return " ".join(["baseline"] * (GAMES[game].rules().players - 1))


def check(
    bot: Bot,
    game: Annotated[
        list[str] | None, Option(metavar="NAME", help="The game that it plays.", show_default="found from the bot")
    ] = None,
    rules: o.Rules = None,
    games: Annotated[int | None, Option(min=1, max=10**6, help="Games to try it in.", show_default="a few")] = None,
    seed: o.Seed = 0,
    trace: Annotated[bool, Option("--trace", help="Show every message, and its standard error.")] = False,
    move_seconds: o.MoveSeconds = None,
    start_seconds: o.StartSeconds = None,
    memory_mb: o.MemoryMb = None,
    output_kb: o.OutputKb = None,
    as_json: o.Json = False,
) -> None:
    """Try a bot in a few games, and say what it does wrong."""
    from dataclasses import asdict

    from cardtable.matches.programs.limits import Limits
    from kibitz.arena.checking import Check
    from kibitz.cli.terminal import NOTHING_USABLE, note, say, show_json

    limits = o.given(move_seconds=move_seconds, start_seconds=start_seconds, memory_mb=memory_mb, output_kb=output_kb)
    reports = Check(bot, Limits(**limits), rules or "", games, seed, note if trace else None).run(game or [])
    passed = all(one.passed for one in reports)
    if as_json:
        show_json({"bot": bot, "passed": passed, "games": {one.game: asdict(one) for one in reports}})
    else:
        say("\n".join(map(str, reports)))
    if not passed:
        raise Exit(NOTHING_USABLE)


def stdio(bot: Bot) -> None:
    """Serve a bundled player or a Python file over the protocol, on standard input and output."""
    from cardtable.games.penalties import ForfeitError
    from cardtable.matches.entering import Seater
    from cardtable.matches.protocol.serving import serve
    from kibitz.cli.terminal import NOTHING_USABLE, fail

    try:
        serve(Seater(bot, apart=False))
    except ForfeitError as forfeit:
        fail(f"{bot}: {forfeit}", NOTHING_USABLE)
