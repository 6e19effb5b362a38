"""The command line as typer parses it: each command, by the words that name it."""

from typer.main import get_command

from kibitz.cli import app


def _within(group, words=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _within(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


COMMANDS = dict(_within(get_command(app)))
