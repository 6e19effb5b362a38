"""Games as text in the `kibitz` format."""

import json
import re
from collections.abc import Iterable, Sequence

from cardtable.rules.events import Event
from logparse.formats.interface import Naming
from logparse.native import format as native

# The log's own writer puts each name and each reason on one line, as a JSON string.
_SEAT_OR_PENALTY = re.compile(
    r'^seat (?P<seat>\d) (?P<name>".*)$|^(?P<penalty>penalty (?P<offender>\d) \w+ step \d+) (?P<reason>".*)$',
    re.MULTILINE,
)
_FOLDERS = re.compile(r"""(?:file://|(?<![\w.:/~]))(?:/[^/\n'"():,]+)+/""")
_WITHHELD = "the reason is given only to the bot's owner"


def log_opening(note: str = "") -> str:
    assert native.FORMAT.writer
    return native.FORMAT.writer.opening(Naming("", (), 0, note))


def log_of(games: Iterable[Sequence[Event]]) -> str:
    """The games as text in the `kibitz` format, to follow `log_opening`."""
    naming = Naming("", (), 0)
    return "".join(text for events in games if events for text in native.write_game(events, naming).values())


def with_own_reasons(log: str, player: str | None) -> str:
    """The log as `player` may see it, or with None a spectator: without the reasons for the others' forfeits.

    A reason can quote a bot's code, its output, its cards and the paths of its machine.
    """
    seated: dict[str, str] = {}

    def rewritten(line: re.Match[str]) -> str:
        if line["seat"]:
            seated[line["seat"]] = json.loads(line["name"])
            return line[0]
        own = seated[line["offender"]] == player
        return f"{line['penalty']} {json.dumps(without_folders(json.loads(line['reason'])) if own else _WITHHELD)}"

    return _SEAT_OR_PENALTY.sub(rewritten, log) if "\npenalty " in log else log


def without_folders(reason: str) -> str:
    """A forfeit's reason, with each absolute path cut down to its file's name."""
    return _FOLDERS.sub("", reason)
