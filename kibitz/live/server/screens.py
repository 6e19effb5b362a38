"""A table as each seat sees it, and as spectators do, and the sockets that show each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import orjson

from cardtable.matches.protocol.codec import Json
from cardtable.rules.events import Event
from kibitz.live.server.link import Link
from kibitz.live.setting import Setting
from reports.replayer.stage import Stage

LINES_SENT = 2000  # of history, to one who has just come


@dataclass
class _Screen:
    stage: Stage
    lines: list[str]
    links: set[Link] = field(default_factory=set)
    ahead: int = 0  # the number of events that it has been shown before the others

    def follow(self, events: Sequence[Event]) -> list[str]:
        lines = self.stage.follow(events)
        self.lines += lines
        return lines


class Screens:
    """The spectators' seat is None. `state` gives all that a seat is told besides the scene and its history."""

    def __init__(self, setting: Setting, state: Callable[[int | None], Json]) -> None:
        self._setting, self._state = setting, state
        self._shown: list[Event] = []
        self._screens: dict[int | None, _Screen] = {None: _Screen(setting.stage(None), [])}

    @property
    def spectators(self) -> int:
        return len(self._screens[None].links)

    @property
    def hand_ended(self) -> bool:
        return self._screens[None].stage.ended

    def _screen(self, seat: int | None) -> _Screen:
        if seat not in self._screens:
            stage = self._setting.stage(seat)
            self._screens[seat] = _Screen(stage, stage.follow(self._shown))
        return self._screens[seat]

    def watch(self, link: Link, seat: int | None) -> None:
        self._screen(seat).links.add(link)
        link.send(self.picture(seat))

    def unwatch(self, link: Link, seat: int | None) -> None:
        self._screens[seat].links.discard(link)

    def follow(self, beat: Sequence[Event]) -> dict[int | None, list[str]]:
        """Gives the lines that each seat's history gains, to `send`."""
        self._shown += beat
        added = {}
        for seat, screen in self._screens.items():
            added[seat], screen.ahead = screen.follow(beat[screen.ahead :]), max(screen.ahead - len(beat), 0)
        return added

    def preview(self, seat: int, events: Sequence[Event]) -> None:
        """Show one seat the events that are next to `follow`. The others are sent nothing."""
        screen = self._screen(seat)
        lines, screen.ahead = screen.follow(events[screen.ahead :]), len(events)
        self.send(seat, lines)

    def picture(self, seat: int | None, lines: Sequence[str] | None = None) -> Json:
        """Without `lines` to add to its history, it has the whole history."""
        screen = self._screens[seat]
        told = {"history": screen.lines[-LINES_SENT:]} if lines is None else {"lines": lines}
        return {"type": "table", **self._state(seat), "scene": screen.stage.scene() if self._shown else None, **told}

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
