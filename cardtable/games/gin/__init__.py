"""Gin rummy: draw and discard until your cards form melds."""

from cardtable.games.gin.events import EVENT_TABLES
from cardtable.games.gin.rules import RULE_SETS
from cardtable.games.gin.table import GinTable
from cardtable.rules.game import Game

GAME = Game("gin", "Gin rummy", RULE_SETS, GinTable, EVENT_TABLES)
