"""The command line: wiring only. Commands import what they need when they run, so that `--help` is quick."""

import signal
from collections.abc import Callable
from typing import Annotated

import typer

from cardtable.runtime.workers import collect_less_often
from kibitz.cli import analysing, bots, hands, live, logs, playing, reviewing, starting, tournaments
from kibitz.cli.any_log import or_with_grammar
from kibitz.cli.bundles import with_bundles
from kibitz.cli.terminal import guarded

app = typer.Typer(
    help="Read card-game logs, see how everyone plays, and tune a player that does better.",
    epilog="To try it: kibitz samples, then kibitz run sample_logs -o out",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

_PANELS: dict[str, list[Callable[..., None]]] = {
    "Study logs": [
        analysing.run,
        analysing.stats,
        analysing.report,
        hands.hands,
        hands.replay,
        hands.diff,
        reviewing.review,
        reviewing.audit,
        analysing.tune,
        analysing.evaluate,
    ],
    "Handle logs": [logs.parse, logs.sql, logs.convert, logs.formats],
    "Run bots": [playing.match, bots.export, tournaments.tournament, tournaments.standings],
    "Play": [live.play, live.serve, live.join, live.advise],
    "After installing": [starting.samples, starting.compile],
}

for panel, its_commands in _PANELS.items():
    for command in its_commands:
        app.command(rich_help_panel=panel)(guarded(or_with_grammar(with_bundles(command))))

for name, purpose, commands in (
    ("bot", "Write, check and serve bots.", (bots.new, bots.check, bots.seat, bots.stdio)),
    ("ladder", "Change a ladder's entrants, even while it runs.", (tournaments.join, tournaments.leave)),
):
    app.add_typer(group := typer.Typer(help=purpose, no_args_is_help=True), name=name, rich_help_panel="Run bots")
    for member in commands:
        group.command()(guarded(with_bundles(member)))


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"kibitz {version('kibitz')}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass


def _end_tidily(number: int, _frame: object) -> None:
    from cardtable.runtime.scratch import remove_own

    remove_own()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def main() -> None:
    for ending in (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)):
        if signal.getsignal(ending) is signal.SIG_DFL:  # nohup has SIGHUP ignored
            signal.signal(ending, _end_tidily)
    collect_less_often()
    app(prog_name="kibitz")
