"""A person against bots, in a terminal."""

import sys
from collections.abc import Sequence
from pathlib import Path

from cardtable.matches.bot_names import name_and_bot, public_names
from cardtable.matches.bot_specs import load_bot
from cardtable.matches.seated_bots import SeatedBots
from cardtable.matches.seating import bot_seed
from cardtable.players.entrants import Entrant
from cardtable.rules.game import Table, View
from cardtable.runtime.writing import write_text
from kibitz.arena.logs import log_of, log_opening
from kibitz.cli.screen import Screen
from kibitz.cli.terminal import telling_of_compiling
from kibitz.live.advice import advise
from kibitz.live.console import options, show_advice, typed
from kibitz.live.table_setup import TableSetup
from kibitz.live.table_ui import TABLE_UIS
from reports.replayer.scene import who

_HELP = "Type a card as 10h or TH, a number, or a move's first letters. `hint` advises, and `quit` leaves."


class _Left(Exception):
    """The person has left the table."""


class Person:
    """A bot that asks the user for each move, on standard input, after telling what has happened since the last.

    Each hand is written to `log` before its score is shown.
    """

    def __init__(self, setup: TableSetup, names: Sequence[str], parameters: str, log: Path) -> None:
        self.screen = Screen(names, 0)
        self.has_logged = False
        self._setup, self._parameters, self._scenes = setup, parameters, setup.scenes(0)
        self._log, self._logged = log, log_opening()  # the text of the finished games

    def sit_at(self, table: Table) -> None:
        self._table, self._told = table, 0

    def catch_up(self) -> None:
        for frame in self._scenes.split(self._table.events[self._told :]):
            self._told += len(frame)
            for line in self._scenes.follow(frame):
                self.screen.say(line)
            if self._scenes.ended:
                self._log_hands()
                self.screen.score(self._scenes.scene())

    def _log_hands(self) -> None:
        text = self._logged + log_of([self._table.events[: self._told]])
        write_text(self._log, text)
        self.has_logged = True
        if self._told == len(self._table.events):
            self._logged = text

    def choose(self, view: View) -> int:
        self.catch_up()
        self.screen.scene(self._scenes.scene())
        ask = TABLE_UIS[self._setup.game].ask(view)
        while True:
            self.screen.say(f"{ask.prompt} ({options(ask)}) > ", end="")
            text = _read_line()
            if text.lower() in ("quit", "exit"):
                raise _Left
            if text.lower() == "hint":
                show_advice(self.screen, advise(self._setup.game, view, self._table.players, self._parameters))
            elif text.lower() in ("help", "?"):
                self.screen.say(_HELP)
            elif choice := ask.choices[0] if not text and len(ask.choices) == 1 else typed(ask, text):
                return next(move for move in view.legal if str(move) == choice.move)
            else:
                self.screen.say(f"That is not a move that you can make now. {_HELP}", "yellow")


def _read_line() -> str:
    try:
        line = sys.stdin.readline()
    except UnicodeDecodeError:
        return "?"
    if not line or not sys.stdin.isatty():
        print()
    if not line:
        raise _Left
    return line.strip()


def play(setup: TableSetup, name: str, bots: Sequence[str], seed: int, parameters: str, log: Path) -> bool:
    """Play in the terminal. Gives whether any hand was finished, and so logged. Leaving loses only the hand in play."""
    named = [name_and_bot(bot) for bot in bots]
    names = public_names([name, *(bot_name for bot_name, _ in named)])
    person = Person(setup, names, parameters, log)
    seated = [Entrant(name, lambda _: person), *(load_bot(setup.game, bot) for _, bot in named)]
    seeds = [bot_seed(seed % 2**63, 0, seat) for seat in range(len(names))]
    totals = [0] * len(names)
    person.screen.say(_HELP + "\n")
    try:
        with (
            telling_of_compiling(),
            SeatedBots(setup.game, setup.rules, seated, seeds) as bots_seated,
        ):
            for table in setup.tables(names, seed):
                person.sit_at(table)
                bots_seated.play(table)
                person.catch_up()
                totals = [before + points for before, points in zip(totals, table.totals, strict=True)]
        ranked = sorted(range(len(names)), key=lambda seat: -totals[seat])
        person.screen.say("Final: " + ", ".join(f"{who(seat)} {totals[seat]}" for seat in ranked), "bold")
    except (_Left, KeyboardInterrupt):
        person.screen.say("You have left the table.")
    return person.has_logged
