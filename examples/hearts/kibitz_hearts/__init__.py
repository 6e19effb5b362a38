"""Hearts for kibitz. This module only says where the game's parts are, so it costs other games nothing."""

from cardtable.games.registry import GameParts

PARTS = GameParts(
    rules="kibitz_hearts.rules:GAME",
    players="kibitz_hearts.players:ROSTER",
    codec="kibitz_hearts.players:CODEC",
    notation="kibitz_hearts.logs:NOTATION",
    replay="kibitz_hearts.logs:LOG",
    analysis="kibitz_hearts.figures:ANALYSIS",
    ranking="kibitz_hearts.figures:RANKING",
    layout="kibitz_hearts.pages:LAYOUT",
)
