"""`kaggle-arena`: Kaggle Game Arena's episodes, JSON around an OpenSpiel game. A line is an action's number."""

from collections import deque
from typing import Any

from logparse.openspiel import is_episode
from logparse.openspiel.record import KINDS, Record, add_hands, parameters_in
from logparse.plugins import Log, file_format

_FAILED = ("ERROR", "INVALID", "TIMEOUT")


def read(log: Log) -> None:
    if (episode := log.json()) is None:
        return
    with log.reading(1, "the episode"):
        info = episode["info"]
        game = info.get("openSpielGameStringResolved") or episode["configuration"]["openSpielGameString"]
        record = Record(
            parameters_in(game), deque(enumerate(map(int, info["actionHistory"]), 1)), info.get("TeamNames") or ()
        )
        for seat, turn in (one for step in episode["steps"] for one in enumerate(step)):
            if _forfeits(turn):
                record.forfeited = seat
                break
            record.moves += str(_action(turn).get("submission")) not in ("None", "-1")
        if record.forfeited is None and set(episode.get("statuses", ())) == {"DONE"}:
            record.is_over = True
            record.returns = episode.get("rewards") or () if "cribbage" in game else ()  # which name the winner
        add_hands(log, 1, game, record)


def _action(turn: Any) -> Any:
    return turn.get("action") if isinstance(turn.get("action"), dict) else {}


def _forfeits(turn: Any) -> bool:
    return turn.get("status") in _FAILED or "forfeit" in str(_action(turn).get("status")).lower()


FORMAT = file_format("kaggle-arena", "Kaggle Game Arena's episodes of those games", KINDS, is_episode, read)
