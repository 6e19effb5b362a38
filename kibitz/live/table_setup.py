"""What is to be played at a table and by whom."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cardtable.games.registry import GAMES
from cardtable.matches.bot_specs import rules_for_players
from cardtable.rules.game import Table
from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.errors import UsageError
from cardtable.runtime.seeds import derive
from kibitz.live.table_ui import TABLE_UIS
from reports.replayer.builder import SCENE_BUILDERS, SceneBuilder

LONGEST_NAME = 40
MOST_GAMES = 500


@dataclass(frozen=True)
class TableSetup:
    """What is to be played at a table: the game, its rules, and how many games."""

    game: str
    rules: RuleSet
    games: int = 1

    @classmethod
    def of(cls, game: str, rules: str = "", players: int | None = None, hands: int | None = None) -> "TableSetup":
        """A setup from a user's choices. `hands` is for a game that is one hand long."""
        rule_set, ui = rules_for_players(game, rules, players), TABLE_UIS[game]
        if hands is not None and ui.games == 1:
            raise UsageError(f"the rules decide how many hands a game of {GAMES[game].title} has")
        if hands is not None and not 1 <= hands <= MOST_GAMES:
            raise UsageError(f"a sitting has from 1 to {MOST_GAMES} hands, not {hands}")
        return cls(game, rule_set, hands or ui.games)

    def tables(self, names: Sequence[str], seed: int) -> Iterator[Table]:
        """A table for each game. Each is numbered as the first of a match's next deal, so that a button moves on."""
        for number in range(self.games):
            yield GAMES[self.game].table(self.rules, names, derive(seed % 2**63, number), number * len(names))

    def scenes(self, seat: int | None) -> SceneBuilder:
        """The scene builder for the player in a seat, or for a spectator."""
        return SCENE_BUILDERS[self.game](
            () if seat is None else (seat,), TABLE_UIS[self.game].opening(self.rules, self.games)
        )


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise UsageError(f"a name has from 1 to {LONGEST_NAME} printable characters, unlike {name!r:.60}")
    return name
