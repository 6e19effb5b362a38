"""Changing a ladder's entrants, from any process. A change holds from the next round."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from cardtable.matches.bot_names import other_names
from cardtable.runtime.errors import UsageError, unknown
from kibitz.arena.database import Changes, Database, Entry
from kibitz.arena.plan import check_name
from kibitz.arena.resume import recorded_name


def join(database: Database, bots: Mapping[str, str], home: Path) -> list[str]:
    """Enter bots in the ladder, and give their names. A name that has played before keeps its rating.

    A bot that is named after its absolute path takes nobody's place: it gets as much of the path as tells them apart.
    """
    _require_ladder(database)
    known, entries = database.entrants(), {}
    for given, bot in bots.items():
        free = (name for name in other_names(given, bot) if name not in known and name not in entries)
        check_name(name := recorded_name(given, bot, known) or next(free, given))
        entries[name] = Entry(bot, str(home.absolute()))
    database.change(Changes(entries))
    return list(entries)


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
