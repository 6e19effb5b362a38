"""The commands that seat people: play, serve, join and advise."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from kibitz.cli import options as o

_Game = Annotated[str, Argument(metavar="GAME", help=o.GAME_HELP)]
_Parameters = Annotated[str, Option(metavar="FILE", help="The parameter file that advice comes from.")]
_Host = Annotated[str, Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets other machines in.")]
_Port = Annotated[int, Option(min=0, max=65535, help="0 takes any that is free.")]
_Names = Annotated[
    list[str] | None, Option("--host-name", metavar="NAME", help="Another name that the server goes by.")
]
_Logs = Annotated[Path | None, Option(metavar="DIR", help="Where the log goes.", show_default="your data folder")]
_Open = Annotated[bool, Option("--open", help="Open the page in a browser.")]
_Links = Annotated[bool, Option("--json", help="Print the links as one line of JSON.")]


def _seconds(purpose: str) -> Any:
    return Option(min=0.01, max=86_400, metavar="SECONDS", help=purpose, rich_help_panel="Time limits")


def _log_folder(chosen: Path | None) -> Path:
    from platformdirs import user_data_path

    from cardtable.runtime.writing import refuse_misplaced

    folder = chosen or user_data_path("kibitz") / "games"
    refuse_misplaced(folder / "game.kibitz")
    return folder


def play(
    game: _Game,
    bots: Annotated[
        list[str] | None, Argument(metavar="[BOT]...", help="Your opponents, as for match.", show_default="search")
    ] = None,
    rules: o.Rules = None,
    name: Annotated[str, Option(help="Your name in the log.")] = "Player",
    hands: Annotated[int | None, Option(help="In hold'em, how many to play.", show_default="20")] = None,
    seed: Annotated[int | None, Option(help="Decides the deals.", show_default="by chance")] = None,
    logs: _Logs = None,
    parameters: _Parameters = "bundled",
) -> None:
    """Play against bots in the terminal."""
    import secrets
    import shlex
    import time

    from kibitz.cli.terminal import echo
    from kibitz.live import playing
    from kibitz.live.advice import parameters_in
    from kibitz.live.table_setup import TableSetup, checked_name

    setup = TableSetup.of(game, rules or "", len(bots) + 1 if bots else None, hands)
    parameters_in(parameters)[game]
    log = _log_folder(logs) / f"{game}-{time.strftime('%Y%m%d-%H%M%S')}.kibitz"
    log = log.with_stem(f"{log.stem}-{secrets.token_hex(2)}")
    opponents = bots or ["search"] * (setup.rules.players - 1)
    if playing.play(
        setup, checked_name(name), opponents, secrets.randbits(63) if seed is None else seed, parameters, log
    ):
        echo(f"To go over the game: {shlex.join(['kibitz', 'review', str(log), '--player', checked_name(name)])}")


def serve(
    port: _Port = 8000,
    host: _Host = "127.0.0.1",
    names: _Names = None,
    data: Annotated[Path, Option(metavar="DIR", help="Where games are kept.")] = Path("kibitz-table"),
    table: Annotated[
        list[str] | None,
        Option(metavar="'GAME[,RULES] SEAT...'", help="Open a table. A seat is a bundled bot, or a guest's name."),
    ] = None,
    tournament: Annotated[
        list[Path] | None, Option(metavar="FILE", help='Host a tournament. An entrant whose bot is "" joins.')
    ] = None,
    pace: Annotated[float, Option(min=0, max=10, metavar="SECONDS", help="How long those show each move.")] = 0,
    open_house: Annotated[bool, Option("--open-house", help="Let any visitor open a table.")] = False,
    parameters: Annotated[str, Option(metavar="FILE", help="The parameter file for bots and hints.")] = "bundled",
    seed: Annotated[int | None, Option(help="Decides the deals, for anyone who knows it.")] = None,
    bot_seconds: Annotated[float, _seconds("For a bot's move.")] = 10,
    person_seconds: Annotated[float, _seconds("For a person's move.")] = 300,
    away_seconds: Annotated[float, _seconds("For a seat to be disconnected, in all.")] = 60,
    browse: _Open = False,
    as_json: _Links = False,
) -> None:
    """Host tables and tournaments, for browsers and for bots on other machines."""
    import asyncio
    import logging

    from kibitz.live.server.limits import Limits
    from kibitz.live.server.lobby import Lobby
    from kibitz.live.server.orders import TableOrder
    from kibitz.live.server.service import Service
    from kibitz.live.server.web import Address, Site

    limits = Limits(bot_seconds=bot_seconds, person_seconds=person_seconds, away_seconds=away_seconds)

    async def run(site: Site) -> None:
        async with Service(Lobby(data, limits, parameters, seed), open_house) as service:
            tables = [TableOrder.typed(text, pace, service.lobby).open(service.lobby) for text in table or ()]
            contests = [service.host_file(path, pace).links() for path in tournament or ()]
            opened = {"token": service.token, "logs": str(service.lobby.archive.logs)}
            _announce(site.url, service.token, opened | {"tables": tables, "tournaments": contests}, as_json, browse)
            await site.serve(service.routes())

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("kibitz").setLevel(logging.INFO)
    with Site(Address(host, port, names or ()), limits) as site, suppress(KeyboardInterrupt):
        asyncio.run(run(site))


def _announce(url: str, token: str, opened: dict[str, Any], as_json: bool, browse: bool) -> None:
    import json
    import webbrowser
    from threading import Thread

    from kibitz.cli.terminal import echo

    link = f"{url}/#{token}" if token else f"{url}/"
    if as_json:
        print(json.dumps({"url": url, "link": link} | opened))
    else:
        echo(f"Open {link}")
        if "tables" in opened:
            echo(f"That link is the organiser's. Anyone may watch at {url}/.")
        echo(f"Logs go to {opened['logs']}.")
        for one in opened.get("tables", ()):
            echo(f"A table of {one['game']}: {url}{one['watch']}")
            for seat in filter(lambda seat: seat["link"], one["seats"]):
                echo(f"  {seat['name']}: {url}{seat['link']}")
        for one in opened.get("tournaments", ()):
            echo(f"A tournament: {url}{one['watch']}")
            for name, path in [*one["entrants"].items(), ("Anyone, under a new name", one["invitation"])]:
                if path:
                    echo(f"  {name}: {url}{path}")
        echo("Ctrl+C stops it.")
    sys.stdout.flush()
    if browse:
        Thread(target=webbrowser.open, args=[link], daemon=True).start()


def join(
    link: Annotated[str, Argument(metavar="LINK", help="The link to a seat or a tournament, with its #token.")],
    bot: Annotated[str, Argument(metavar="BOT", help="As for match. It runs on this machine.")],
    name: Annotated[str | None, Option(help="What the bot is called, where the link leaves that open.")] = None,
    patience: Annotated[float, Option(min=0, metavar="SECONDS", help="How long to keep trying after a drop.")] = 300,
    as_json: o.Json = False,
) -> None:
    """Seat a bot of yours at a server's table, or in its tournament."""
    from cardtable.matches.bot_factory import BotFactory
    from kibitz.cli.terminal import echo, echo_error, show_json, show_table
    from kibitz.live.joining import Joiner, check_bot

    check_bot(bot)
    result = Joiner(link, BotFactory(bot), name, patience, echo_error).play()
    if as_json:
        show_json(result)
    elif "cells" in result:
        rows = ([one["name"], *cells] for one, cells in zip(result["players"], result["cells"], strict=True))
        show_table(["Player", *result["headings"]], rows)
    else:
        faults = dict(result["forfeits"])
        echo("The game is over." if result["status"] == "over" else "The table was closed before the end.")
        seats = enumerate(zip(result["players"], result["totals"], strict=True))
        show_table(["Player", "Score", "Forfeit"], ([*row, faults.get(seat, "")] for seat, row in seats))


def advise(
    game: _Game,
    rules: o.Rules = None,
    parameters: _Parameters = "bundled",
    logs: _Logs = None,
    port: _Port = 8001,
    host: _Host = "127.0.0.1",
    names: _Names = None,
    browse: _Open = False,
    as_json: _Links = False,
) -> None:
    """Mirror a game played with real cards, in a browser, and get advice on it."""
    import asyncio
    import secrets

    from kibitz.live.server.advising import adviser_routes
    from kibitz.live.server.guard import is_loopback
    from kibitz.live.server.limits import Limits
    from kibitz.live.server.web import Address, Site

    token = "" if is_loopback(host) and not names else secrets.token_hex(16)
    routes = adviser_routes(game, rules or "", parameters, token, logs := _log_folder(logs))
    with Site(Address(host, port, names or ()), Limits()) as site, suppress(KeyboardInterrupt):
        _announce(site.url, token, {"logs": str(logs)}, as_json, browse)
        asyncio.run(site.serve(routes))
