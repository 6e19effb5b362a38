"""Texas hold'em. Logs may be fixed, pot or no limit; play at the table is fixed limit, and a game is one hand."""

import re

from cardtable.games.holdem.events import EVENT_TABLES
from cardtable.games.holdem.rules import RULE_SETS, HoldemRules
from cardtable.games.holdem.table import HoldemTable
from cardtable.rules.game import Game
from cardtable.runtime.errors import UsageError


class _Holdem(Game[HoldemRules]):
    def rules(self, text: str = "") -> HoldemRules:
        if re.match(r"\s*(no|pot)[-_ ]?limit", text, re.IGNORECASE):
            raise UsageError(
                "no bundled player plays no-limit or pot-limit: kibitz reads logs of those, and plays fixed limit; "
                f"choose from {', '.join(RULE_SETS)}"
            )
        return super().rules(text)


GAME = _Holdem("holdem", "Texas hold'em", RULE_SETS, HoldemTable, EVENT_TABLES)
