"""Reading the promises from the manual. As a program, it prints them all, for a release's frozen folder."""

import re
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
    """What is written as code in it, outside links, with the braces multiplied out."""
    spans = re.findall(r"`([^`]+)`", re.sub(r"\[[^][]+\]\([^()]*\)", "", text))
    return [name for span in spans for name in _expanded(span)]


def _expanded(text):
    if not (innermost := re.search(r"\{([^{}]*)\}", text)):
        return [text]
    choices = re.split(r", (?![^()]*\))", innermost[1])
    before, after = text[: innermost.start()], text[innermost.end() :]
    return list(dict.fromkeys(one for choice in choices for one in _expanded(before + choice + after)))


def _paired(rows):
    """For each name in a first cell, the names in the second cells beside it."""
    found, beside = defaultdict(list), []
    for subjects, cell in rows:
        beside = beside if cell == "The same" else names(cell)
        assert names(subjects), subjects
        for subject in names(subjects):
            found[subject] += beside
    return dict(found)


def _listed(page, heading, table):
    return [name for first, *_ in tables(page, heading)[table] for name in names(first)]


def _promised(heading, table):
    return _paired(tables("promises.md", heading)[table])


_MODULES = tables("promises.md", "Python")
EVENTS = [f"cardtable.games.{name}" for (cell,) in _MODULES.pop("cardtable.games") for name in names(cell)]
PYTHON = {module: _paired(rows) for module, rows in _MODULES.items()}
FLAGS = _promised("Commands", "Commands")
JSON = _promised("JSON", "Commands")
MESSAGES = _promised("Messages", "Message")
ROUTES = _promised("Routes", "Request")

# The tables that the page links to.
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
