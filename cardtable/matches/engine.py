"""`Engine`: how a match plays and scores a game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from cardtable.games.registry import PerGame
from cardtable.runtime.jit import Floats, Ints, Record


@dataclass(frozen=True)
class Engine:
    """`tally` reads a seat's counts, named by `tallies`, off a finished game. Each game has wins, score and hands.

    `play_out` plays one whole game between bundled players without leaving machine code. `rates` names further
    results, each as one tally over another. A bot keeps its memory through `block` deals.
    """

    new_state: Callable[[Any], Record]
    play_out: Callable[[Record, int, int, Ints, Any, Ints, Floats], None]
    tally: Callable[[Record, int], tuple[float, ...]]
    tallies: tuple[str, ...]
    rates: Mapping[str, tuple[str, str]]
    block: int = 1


ENGINES = PerGame[Engine](lambda parts: parts.engine, "match engine")
