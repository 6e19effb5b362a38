"""Pictures of a card table, for the report's replayer and the live table.

Each game's `SceneBuilder` turns events into scenes, which know no game. felt.js draws a scene with the cards of
cards.js.
"""

from collections.abc import Container, Iterable, Sequence
from decimal import Decimal
from importlib.resources import files

from cardtable.rules.events import Event
from reports.replayer.builder import EVERY_SEAT, SCENE_BUILDERS
from reports.replayer.scene import Frame


def frames(
    game: str, events: Iterable[Event], visible: Container[int] = EVERY_SEAT, totals: Sequence[int | Decimal] = ()
) -> list[Frame]:
    """Whole hands as pictures, for one who sees the cards of the `visible` seats. `totals` are the scores before."""
    return list(SCENE_BUILDERS[game](visible, totals).frames(events))


def script() -> str:
    return "".join((files(__name__) / name).read_text(encoding="utf-8") for name in ("cards.js", "felt.js"))


def style() -> str:
    return (files(__name__) / "cards.css").read_text(encoding="utf-8")
