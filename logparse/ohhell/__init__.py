"""Oh Hell logs: from a transcript, through the rules, to event tables."""

from logparse.format import GameLog
from logparse.ohhell.replay import replay
from logparse.ohhell.transcript import FRAMES
from logparse.ohhell.views import IDENTITY

LOG = GameLog(FRAMES, replay, IDENTITY)
