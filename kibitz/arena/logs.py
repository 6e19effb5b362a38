"""Games as text in the `kibitz` format."""

from collections.abc import Iterable, Sequence

from cardtable.games.events import Event
from logparse.format import Naming
from logparse.formats import native


def log_opening(note: str = "") -> str:
    assert native.FORMAT.writer
    return native.FORMAT.writer.opening(Naming("", (), 0, note))


def log_of(games: Iterable[Sequence[Event]]) -> str:
    """To follow the opening."""
    naming = Naming("", (), 0)
    return "".join(text for events in games if events for text in native.write_game(events, naming).values())
