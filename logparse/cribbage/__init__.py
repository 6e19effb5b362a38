"""Cribbage logs: from a transcript, through the rules, to event tables."""

from logparse.cribbage.replay import replay
from logparse.cribbage.transcript import FRAMES
from logparse.format import GameLog

LOG = GameLog(FRAMES, replay)
