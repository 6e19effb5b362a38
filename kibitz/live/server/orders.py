"""What an organiser can ask the server to open."""

import shlex

from pydantic import BaseModel, ConfigDict, Field

from cardtable.games.registry import GAMES
from cardtable.matches.protocol.codec import Json
from cardtable.runtime.errors import UsageError
from kibitz.arena.plan import Plan
from kibitz.live.server.guest import Guest
from kibitz.live.server.lobby import Lobby
from kibitz.live.server.occupants import HouseBot, Occupant
from kibitz.live.server.room import Room, TableOptions
from kibitz.live.table_setup import TableSetup, checked_name


class _Order(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Player(_Order):
    """One of the server's bots or, without `bot`, a guest: a person, or a bot that runs elsewhere."""

    name: str | None = None
    bot: str | None = None

    def called(self) -> str:
        return checked_name("Guest" if self.name is None and self.bot is None else self.name or self.bot or "")


class TableOrder(_Order):
    game: str
    seats: list[Player] = Field(min_length=1, max_length=20)
    rules: str = ""
    hands: int | None = None
    pace: float = Field(0, ge=0, le=10)
    hints: bool = True
    host: str = ""  # whom a guest's page names as inviting them

    @classmethod
    def typed(cls, text: str, pace: float, lobby: Lobby) -> "TableOrder":
        """An order from text such as `gin,oklahoma Ann search`."""
        try:
            first, *names = shlex.split(text)
            game, _, rules = first.partition(",")
            bots = lobby.bots(GAMES[game].name)
            seats = [Player(bot=name) if name in bots else Player(name=name) for name in names]
            return cls(game=game, rules=rules, seats=seats, pace=pace)
        except UsageError:
            raise
        except ValueError:
            raise UsageError(f"--table takes a game and its seats, as in 'gin Ann search', not {text!r}") from None

    def open(self, lobby: Lobby) -> Json:
        """Open the table. Gives its links, each as a path."""
        setup = TableSetup.of(self.game, self.rules, len(self.seats), self.hands)
        occupants: list[Occupant] = []
        for seat in self.seats:
            occupants.append(
                HouseBot(lobby.bot(self.game, seat.bot), lobby.bot_pool) if seat.bot else Guest("", lobby.limits)
            )
            occupants[-1].name = seat.called()
        host = self.host and checked_name(self.host)
        room = lobby.open_table(setup, occupants, TableOptions(self.pace, self.hints, host=host))
        seats = [{"name": name, "link": link} for name, link in zip(room.names, seat_links(lobby, room), strict=True)]
        return {"id": room.id, "game": self.game, "watch": f"/table/{room.id}", "seats": seats}


def seat_links(lobby: Lobby, room: Room) -> list[str | None]:
    """The link to each seat that is a guest's."""
    return [
        f"/table/{room.id}#{lobby.keys.token('seat', room.id, seat)}" if seat in room.guests else None
        for seat in range(len(room.names))
    ]


class TournamentOrder(_Order):
    game: str
    entrants: list[Player] = []
    format: str = "round-robin"
    rules: str = ""
    table_size: int | None = None
    games: int | None = Field(None, le=10_000)
    rounds: int | None = Field(None, le=1000)
    pace: float = Field(0, ge=0, le=10)

    def plan(self, lobby: Lobby) -> Plan:
        TableSetup.of(self.game, self.rules, self.table_size)
        entrants = {one.called(): lobby.bot_spec(self.game, one.bot) if one.bot else "" for one in self.entrants}
        if len(entrants) < len(self.entrants):
            raise UsageError("each entrant needs a name of their own")
        if len(entrants) > lobby.limits.entrants:
            raise UsageError(f"a tournament here has at most {lobby.limits.entrants} entrants")
        return Plan(entrants=entrants, **self.model_dump(exclude={"entrants", "pace"}))
