"""Changing a ladder's entrants, from any process. A change holds from the next round."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from cardtable.runtime.errors import UsageError, unknown
from kibitz.arena.database import Changes, Database, Entry
from kibitz.arena.plan import check_name


def join(database: Database, bots: Mapping[str, str], home: Path) -> None:
    """Enter bots in the ladder. A name that has played before keeps its rating, whatever its bot."""
    _require_ladder(database)
    for name in bots:
        check_name(name)
    database.change(Changes({name: Entry(bot, str(home.absolute())) for name, bot in bots.items()}))


def leave(database: Database, names: Sequence[str]) -> None:
    _require_ladder(database)
    known = database.entrants()
    for name in names:
        if name not in known:
            raise unknown("entrant", name, known)
    database.change(Changes({name: known[name]._replace(active=False) for name in names}))


def _require_ladder(database: Database) -> None:
    if (kind := database.terms()["format"]) != "ladder":
        held = f"{database.path.parent} holds a {kind}: see `kibitz tournament --amend`"
        raise UsageError(f"only a ladder's entrants may come and go, and {held}")
