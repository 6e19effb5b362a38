"""Gin logs: from a transcript, through the rules, to event tables."""

from logparse.format import GameLog
from logparse.gin.replay import replay
from logparse.gin.transcript import FRAMES

LOG = GameLog(FRAMES, replay)
