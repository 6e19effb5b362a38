"""The promises, from docs/promises.toml and the manual's tables of names. Run it to list them for a frozen folder."""

import re
import tomllib
from collections import defaultdict

from tests.support import ROOT

GAMES = {"ohhell": "Oh Hell", "gin": "Gin", "cribbage": "Cribbage", "holdem": "Hold'em"}


def section(page, heading):
    """The text under a heading, up to the next of any level."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    found = re.search(rf"(?ms)^#+ {re.escape(heading)}\n(.*?)(?=^#+ |\Z)", text)
    assert found, f"{page} has no heading {heading!r}"
    return found[1]


def tables(page, heading):
    """By each table's first heading, its rows. A row is its cells' text."""
    found = defaultdict(list)
    for table in re.findall(r"(?m)(?:^\|.*\n)+", section(page, heading)):
        head, _, *rows = ([cell.strip() for cell in re.split(r"(?<!\\)\|", row)[1:-1]] for row in table.splitlines())
        found[head[0].strip("`")] += rows
    return dict(found)


def names(text):
    """What is written as code in it, outside links."""
    return re.findall(r"`([^`]+)`", re.sub(r"\[[^][]+\]\([^()]*\)", "", text))


def _listed(page, heading, table):
    return [name for first, *_ in tables(page, heading)[table] for name in names(first)]


_LISTED = tomllib.loads((ROOT / "docs/promises.toml").read_text(encoding="utf-8"))
EVENTS, PYTHON, FLAGS, MESSAGES, ROUTES = (_LISTED[key] for key in ("events", "python", "flags", "messages", "routes"))
JSON = {
    command: [key for group in _LISTED["json"] if command in group["commands"] for key in group["keys"]]
    for group in _LISTED["json"]
    for command in group["commands"]
}

_EVERY_VIEW = ["seat", "hand", "mover", "totals"]
VIEWS = {game: _EVERY_VIEW + _listed("bots.md", "Views", title) for game, title in GAMES.items()}
_COUNTS = {title: names(cell) for title, cell in tables("statistics.md", "Counts")["Game"]}
COUNTS = {game: _COUNTS.get(title, ["hands", "vpip", "pfr", "showdowns", "net"]) for game, title in GAMES.items()}
MEASURES = {game: _listed("statistics.md", GAMES[game], "Key") for game in ("ohhell", "gin", "cribbage")}
MEASURES["holdem"] = _listed("holdem-logs.md", "Statistics", "Key")
NAMES = {
    "formats": _listed("formats.md", "Log formats", "Format"),
    "options": _listed("players.md", "Rules", "Option") + _listed("holdem-players.md", "Rules", "Option"),
    "players": _listed("players.md", "Players", "Name") + _listed("holdem-players.md", "Players", "Name"),
    "rates": _listed("statistics.md", "In a match", "Key"),
    "scores": _listed("statistics.md", "Scoring the models", "Score"),
    "plan": _listed("tournaments.md", "The plan", "Key"),
}


def every_promise():
    """One a line. A signature is taken apart, so that one more argument changes no line."""
    kinds = {"flag": FLAGS, "json": JSON, "message": MESSAGES, "route": ROUTES, "view": VIEWS}
    kinds |= {"count": COUNTS, "measure": MEASURES, "name": NAMES | {"events": EVENTS}, **PYTHON}
    return sorted(
        {
            f"{kind} {line}"
            for kind, subjects in kinds.items()
            for subject, beside in subjects.items()
            for line in _apart(subject) + [f"{_apart(subject)[0]} {one}" for name in beside for one in _apart(name)]
        }
    )


def _apart(name):
    bare, _, arguments = name.partition("(")
    return [bare, *(f"{bare}({one})" for one in re.findall(r"(?:^|, )\**([a-z_]+)", arguments))]


if __name__ == "__main__":
    print("\n".join(every_promise()))
