"""A table as each seat sees it, and as spectators do, and the sockets that show each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import orjson

from cardtable.matches.protocol.codec import Json
from cardtable.rules.events import Event
from kibitz.live.server.connection import Connection
from kibitz.live.table_setup import TableSetup
from reports.replayer.builder import SceneBuilder

LINES_SENT = 2000  # of history, to one who has just come


@dataclass
class _Screen:
    scenes: SceneBuilder
    lines: list[str]
    links: set[Connection] = field(default_factory=set)
    ahead: int = 0  # the number of events that it has been shown before the others

    def follow(self, events: Sequence[Event]) -> list[str]:
        lines = self.scenes.follow(events)
        self.lines += lines
        return lines


class Screens:
    """What each seat and the spectators are shown.

    The spectators' seat is None. `state` gives all that a seat is told besides the scene and its history.
    """

    def __init__(self, setup: TableSetup, state: Callable[[int | None], Json]) -> None:
        self._setup, self._state = setup, state
        self._shown: list[Event] = []
        self._screens: dict[int | None, _Screen] = {None: _Screen(setup.scenes(None), [])}

    @property
    def spectators(self) -> int:
        return len(self._screens[None].links)

    @property
    def hand_ended(self) -> bool:
        return self._screens[None].scenes.ended

    def _screen(self, seat: int | None) -> _Screen:
        if seat not in self._screens:
            scenes = self._setup.scenes(seat)
            self._screens[seat] = _Screen(scenes, scenes.follow(self._shown))
        return self._screens[seat]

    def watch(self, link: Connection, seat: int | None) -> None:
        self._screen(seat).links.add(link)
        link.send(self.picture(seat))

    def unwatch(self, link: Connection, seat: int | None) -> None:
        self._screens[seat].links.discard(link)

    def follow(self, frame: Sequence[Event]) -> dict[int | None, list[str]]:
        """Take in one frame's events. Gives the lines that each seat's history gains, to `send`."""
        self._shown += frame
        added = {}
        for seat, screen in self._screens.items():
            added[seat], screen.ahead = screen.follow(frame[screen.ahead :]), max(screen.ahead - len(frame), 0)
        return added

    def preview(self, seat: int, events: Sequence[Event]) -> None:
        """Show one seat the events that are next to `follow`. The others are sent nothing."""
        screen = self._screen(seat)
        lines, screen.ahead = screen.follow(events[screen.ahead :]), len(events)
        self.send(seat, lines)

    def picture(self, seat: int | None, lines: Sequence[str] | None = None) -> Json:
        """A seat's `table` message: with the `lines` to add to its history, or else with the whole history."""
        screen = self._screens[seat]
        told = {"history": screen.lines[-LINES_SENT:]} if lines is None else {"lines": lines}
        return {"type": "table", **self._state(seat), "scene": screen.scenes.scene() if self._shown else None, **told}

    def send(self, seat: int | None, lines: Sequence[str] = ()) -> None:
        if (screen := self._screens.get(seat)) and screen.links:
            text = orjson.dumps(self.picture(seat, lines)).decode()
            for link in screen.links:
                link.send(text)

    def __iter__(self) -> Iterator[int | None]:
        return iter(self._screens)

    def close(self) -> None:
        for screen in self._screens.values():
            for link in screen.links:
                link.close()
