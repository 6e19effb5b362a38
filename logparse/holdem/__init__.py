"""Hold'em logs: from a transcript, through the rules, to event tables."""

from logparse.format import GameLog
from logparse.holdem.accounts import usual_names
from logparse.holdem.replay import replay
from logparse.holdem.transcript import FRAMES
from logparse.holdem.views import IDENTITY

LOG = GameLog(FRAMES, replay, IDENTITY, usual_names)
