"""Log analytics for card games.

    reading = kibitz.read("logs")
    reading.tables["ohhell"]["bids"]    # a polars table
    for event in reading.events(): ...  # the same, as typed events

The names in `__all__` are promised, as docs/promises.md says, and so is `kibitz.openspiel`. Every other module below
this one is internal. Everything heavy is imported when it is first used, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kibitz.shadowing import refuse_shadowed_packages

refuse_shadowed_packages()

from cardtable.runtime.errors import UsageError  # noqa: E402

if TYPE_CHECKING:
    from cardtable.matches.programs.limits import Limits
    from cardtable.players.entrants import Entrant
    from cardtable.players.parameters import Parameters
    from kibitz.api import (
        audit,
        compare,
        convert,
        diff,
        evaluate,
        export,
        hands,
        match,
        read,
        replay,
        report,
        review,
        run,
        save,
        standings,
        statistics,
        tournament,
        tune,
    )
    from kibitz.arena import Plan
    from kibitz.jobs.any_log import read_with_grammar
    from stats.summary.selection import Selection

__all__ = [
    "Entrant",
    "Limits",
    "Parameters",
    "Plan",
    "Selection",
    "UsageError",
    "audit",
    "compare",
    "convert",
    "diff",
    "evaluate",
    "export",
    "hands",
    "match",
    "read",
    "read_with_grammar",
    "replay",
    "report",
    "review",
    "run",
    "save",
    "standings",
    "statistics",
    "tournament",
    "tune",
]

_HOMES = {
    "Entrant": "cardtable.players.entrants",
    "Parameters": "cardtable.players.parameters",
    "Limits": "cardtable.matches.programs.limits",
    "Plan": "kibitz.arena",
    "Selection": "stats.summary.selection",
    "read_with_grammar": "kibitz.jobs.any_log",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'kibitz' has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "kibitz.api")), name)


def __dir__() -> list[str]:
    return __all__
