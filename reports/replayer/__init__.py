"""Pictures of a card table, for the report's replayer and the live table.

Each game's `SceneBuilder` turns events into scenes, which know no game. felt.js draws a scene with the cards of
cards.js.
"""

import re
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


def unnumbered(text: str) -> str:
    """A scene's text without the number of its hand, which by itself is always the first."""
    text = re.sub(r"^Hand 1(: |$)", "", text)
    return text[:1].upper() + text[1:]


def plain(text: str, names: Sequence[str]) -> str:
    """A scene's text with its players' names, and no marks."""
    return re.sub(r"\{(\d+)\}|\[(\w\w?)\]", lambda mark: mark[2] or names[int(mark[1])], unnumbered(text))
