"""`Conversation`: what is said to a bot's process, and what is made of its answers."""

from collections.abc import Callable
from typing import Generic, TypeAlias

from cardtable.matches.protocol.codec import Json
from cardtable.matches.protocol.messages import Start, ending, request
from cardtable.players.search import SeenBy
from cardtable.rules.game import Table

# Sends a message of the type `move`, and gives the `move` in the answer.
Ask: TypeAlias = Callable[[Json], object]


class Conversation(Generic[SeenBy]):
    """A conversation in the bot protocol. A subclass speaks to a bot that was written for another framework."""

    def __init__(self, start: Start, ask: Ask) -> None:
        self.start, self.ask = start, ask

    def opening(self) -> Json:
        return self.start.message()

    def attend(self, table: Table) -> None:
        """Learn the table of the coming game, where it is in this process."""

    def move(self, view: SeenBy) -> object:
        """The bot's move as it named it, whether or not it is legal."""
        return self.ask(request(self.start.game, view))

    def ending(self, view: SeenBy) -> Json:
        return ending(self.start.game, view)
