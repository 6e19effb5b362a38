"""The commands for a bot's author."""

from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

from cardtable.runtime.errors import UsageError
from kibitz.cli import options as o

if TYPE_CHECKING:
    from cardtable.matches.programs.limits import Limits

Bots = Annotated[list[str] | None, Argument(metavar="[NAME=]BOT...", help=o.BOTS)]
Submissions = Annotated[Path | None, Option(metavar="DIR", help="A folder with a file or a folder from each entrant.")]


def new(
    game: Annotated[str, Argument(metavar="GAME", help=o.GAME_HELP)],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Where to write it.", show_default="GAME_bot.py")
    ] = None,
    language: Annotated[
        Literal["python", "javascript", "haskell", "java"] | None,
        Option(help="haskell is for the Oh Hell course, and java for the gin contest.", show_default="by FILE"),
    ] = None,
) -> None:
    """Write a bot to start from."""
    from kibitz.arena.starters import write_starter
    from kibitz.cli.terminal import echo

    bot = quote(str(path := write_starter(game, output, language)))
    echo(f"Wrote {path}. Try it:\n  kibitz bot check {bot}\n  kibitz match {game} {bot} {_opponents(game)} --games 100")


def _opponents(game: str) -> str:
    from cardtable.games.registry import GAMES

    return " ".join(["baseline"] * (GAMES[game].rules().players - 1))


def check(
    bots: Bots = None,
    submissions: Submissions = None,
    game: Annotated[
        list[str] | None, Option(metavar="NAME", help="The game that it plays.", show_default="found from the bot")
    ] = None,
    rules: o.Rules = None,
    games: Annotated[int | None, Option(min=1, max=10**6, help="Games to try it in.", show_default="a few")] = None,
    seed: o.Seed = 0,
    trace: Annotated[bool, Option("--trace", help="Show every message, and its standard error.")] = False,
    *,
    limits: "Limits",
    as_json: o.Json = False,
) -> None:
    """Try bots in a few games, and say what each does wrong."""
    from textwrap import indent

    from cardtable.matches.bot_names import named_bots
    from kibitz.arena import submissions as handed_in
    from kibitz.arena.checking import Check
    from kibitz.arena.diagnosis import Checked
    from kibitz.cli.terminal import NOTHING_USABLE, echo, echo_error, show_json

    found = handed_in.Submissions.of(submissions) if submissions else handed_in.Submissions({}, {})
    entrants, left_out = found.besides(named_bots(bots or ()))
    if not entrants and not left_out:
        raise UsageError(f"{submissions} is empty" if submissions else "give a BOT, or --submissions DIR")
    alone, checked = len(entrants) == 1 and not submissions, []
    for name, bot in entrants.items():
        try:
            reports = Check(bot, limits, rules or "", games, seed, echo_error if trace else None).run(game or [])
            checked.append(Checked(name, bot, reports))
        except UsageError as error:
            if alone:
                raise
            checked.append(Checked(name, bot, error=str(error)))
        if not as_json:
            echo(str(checked[-1]) if alone else f"{name}\n{indent(str(checked[-1]), '  ')}")
    failed = [one.name for one in checked if not one.passed]
    if as_json:
        show_json(
            {"passed": not failed and bool(checked), "bots": [one.as_json() for one in checked], "left_out": left_out}
        )
    elif not alone:
        echo(
            f"\n{len(checked) - len(failed)} of {len(checked)} passed."
            + f" Failed: {', '.join(failed)}." * bool(failed)
        )
        for reason in left_out.values():
            echo(f"Left out: {reason}")
    if failed or not checked:
        raise Exit(NOTHING_USABLE)


def seat(
    bot: Annotated[str, Argument(metavar="BOT", help=o.BOTS)],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="Where to write it.")] = Path("Kibitz.java"),
) -> None:
    """Write a Java class that seats any gin bot in the contest's own engine."""
    from kibitz.arena.starters import write_seat
    from kibitz.cli.terminal import echo

    write_seat(bot, output)
    echo(f"Wrote {output}. Compile it with the engine, and give the engine a `new {output.stem}()`.")


def export(
    file: Annotated[str, Argument(metavar="FILE", help="A parameter file, or bundled.")],
    game: Annotated[str, Option(metavar="NAME", help="ohhell, gin or cribbage.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="bot.py, Player.hs or MyPlayer.java.")],
    rules: o.Rules = None,
    as_json: o.Json = False,
) -> None:
    """Write a bot in one file, with no dependencies, that plays as heuristic@FILE."""
    from cardtable.players.parameters import Parameters
    from kibitz.cli.terminal import echo, show_json
    from kibitz.exporting import write_bot

    write_bot(Parameters.load(file), game, output, rules or "")
    if as_json:
        show_json({"outputs": {"bot": output}})
    else:
        echo(f"Wrote {output}. Try it:\n  kibitz match {game} {quote(str(output))} {_opponents(game)} --games 100")


def stdio(bot: Annotated[str, Argument(metavar="BOT", help=o.BOTS)]) -> None:
    """Serve a bundled player or a Python file over the protocol, on standard input and output."""
    from cardtable.games.penalties import ForfeitError
    from cardtable.matches.bot_factory import BotFactory
    from cardtable.matches.protocol.serving import serve
    from kibitz.cli.terminal import NOTHING_USABLE, fail

    try:
        serve(BotFactory(bot, apart=False))
    except ForfeitError as forfeit:
        fail(f"{bot}: {forfeit}", NOTHING_USABLE)
