"""Our players in OpenSpiel's games, and its bots in ours. It needs the `openspiel` extra."""

from dataclasses import dataclass

from cardtable.players.entrants import Entrant, entrant
from cardtable.players.roster import Bot
from cardtable.rules.game import View
from cardtable.runtime.errors import UsageError, unknown

try:
    import pyspiel
except ImportError:
    raise UsageError("this needs OpenSpiel: install kibitz with its `openspiel` extra") from None

from kibitz.games.gin.openspiel import BRIDGE as GIN
from kibitz.games.ohhell.openspiel import BRIDGE as OH_HELL
from kibitz.openspiel.bridge import Bridge, Game, NewBot, State

__all__ = ["OurPlayer", "their_player"]

BRIDGES: dict[str, Bridge] = {"ohhell": OH_HELL, "gin": GIN}


class OurPlayer(pyspiel.Bot):  # type: ignore[misc]
    """An OpenSpiel bot that is one of ours: `OurPlayer(game, "search")`. It is shown its seat's view and no more."""

    def __init__(self, game: Game, player: str | Entrant, seed: int = 0) -> None:
        pyspiel.Bot.__init__(self)
        names = {bridge.their_name: name for name, bridge in BRIDGES.items()}
        if (their_name := game.get_type().short_name) not in names:
            raise unknown("OpenSpiel game of ours named", their_name, names)
        self._bridge = BRIDGES[names[their_name]]
        self._bridge.check(game.get_parameters())
        self._bot = (entrant(names[their_name], player) if isinstance(player, str) else player).new_bot(seed)

    def restart(self) -> None:
        pass

    def restart_at(self, _state: State) -> None:
        pass

    def step(self, state: State) -> int:
        return self._bridge.our_action(state, self._bot)


def their_player(game: str, name: str, new_bot: NewBot) -> Entrant:
    """An OpenSpiel bot for our matches. `new_bot` is given the OpenSpiel game, the seat and a seed for each hand.

    The state that the bot is shown has the true history, with the cards hidden from its seat dealt afresh.
    """
    if game not in BRIDGES:
        raise unknown("game", game, BRIDGES)
    return Entrant(name, _Guests(game, new_bot))


@dataclass(frozen=True)
class _Guests:
    game: str
    new_bot: NewBot

    def __call__(self, seed: int) -> Bot[View]:
        return BRIDGES[self.game].guest(self.new_bot, seed)
