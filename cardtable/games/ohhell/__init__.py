"""Oh Hell: bid the exact number of tricks that you will take."""

from cardtable.games.ohhell.events import EVENT_TABLES
from cardtable.games.ohhell.rules import RULE_SETS
from cardtable.games.ohhell.table import OhHellTable
from cardtable.rules.game import Game

GAME = Game("ohhell", "Oh Hell", RULE_SETS, OhHellTable, EVENT_TABLES)
