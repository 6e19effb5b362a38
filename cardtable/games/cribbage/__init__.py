"""Cribbage: lay two cards away, peg to 31, and count fifteens, pairs and runs."""

from cardtable.games.cribbage.events import EVENT_TABLES
from cardtable.games.cribbage.rules import RULE_SETS
from cardtable.games.cribbage.table import CribbageTable
from cardtable.rules.game import Game

GAME = Game("cribbage", "Cribbage", RULE_SETS, CribbageTable, EVENT_TABLES)
