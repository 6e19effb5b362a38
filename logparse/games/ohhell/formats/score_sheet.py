"""`score-sheet`: bids, tricks and scores in a table, with a row for each hand or for each player in each hand."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from logparse.games.ohhell.formats import is_sheet
from logparse.games.ohhell.formats.sheet_headings import Layout, layout_of
from logparse.plugins import Log, OhHellHand, file_format

_MADE = dict.fromkeys(("yes", "y", "true", "made", "✓", "✔"), True)
_MADE |= dict.fromkeys(("no", "n", "false", "missed", "set", "✗", "✘"), False)
_WHOLE = re.compile(r"[-+\u2212]?\d{1,6}(?=(?:[.,]0*)?$)")
_SUMMING_UP = re.compile(r"(?i)(?:grand |final |sub ?)?(?:total|sum|score|final|average|winner|place|rank)s?:?")


class Entry(NamedTuple):
    """One player's cells for one hand, with those that the row's players share."""

    line: int
    player: str
    cells: Mapping[str, str]

    def number(self, column: str) -> int | None:
        if (text := self.cells.get(column, "")) in ("", "-", "?") or (column == "taken" and text.lower() in _MADE):
            return None
        if not (found := _WHOLE.match(text)):
            what = "tricks" if column == "taken" else column
            raise ValueError(f"expected a whole number as {self.player}'s {what} on line {self.line}, found {text!r}")
        return int(found[0].replace("\u2212", "-"))


def read(log: Log) -> None:
    if (layout := layout_of(log.text)) is None:
        return
    games = _games(list(_entries(log, layout)))
    hands = [hand for game in games for hand in game]
    times = log.times({hand[0].line: date for hand in hands if (date := hand[0].cells.get("date"))})
    described = {}
    for number, game in enumerate(games):
        points = _points(game)
        for hand in game:
            if not any(entry.cells.get(column) for entry in hand for column in ("taken", "points", "total")):
                log.skip("an unfinished hand")
                continue
            with log.reading(line := hand[0].line):
                described[line] = _described(log, hand, points, number, times.get(line), goes_on=hand is not game[0])
    for line, one in described.items():
        log.add(line, one)


def _entries(log: Log, layout: Layout) -> Iterator[Entry]:
    lines = log.text.replace("\0", "").split("\n")
    rows = csv.reader((line[:100_000] for line in lines[layout.header_lines :]), delimiter=layout.separator)
    for row in rows:
        line, cells = layout.header_lines + rows.line_num, defaultdict(str, enumerate(map(str.strip, row)))
        shared = {column: cells[place] for column, place in layout.shared.items()}
        labels = (shared.get("hand", cells[0]), shared.get("player", ""), cells[0])
        if lines[line - 1] == lines[layout.header_lines - 1] or any(map(_SUMMING_UP.fullmatch, labels)):
            log.stray()
            continue
        own = {
            name or shared["player"]: {key: cells[place] for key, place in its.items()}
            for name, its in layout.own.items()
        }
        playing = {name: its for name, its in own.items() if set(its.values()) - {"", "-", its.get("total")}}
        if any(cells.values()) and not playing:
            log.stray()
        for name, its in playing.items():
            yield Entry(line, name, {"hand": "" if "" in layout.own else str(line)} | shared | its)


def _games(entries: Sequence[Entry]) -> list[list[list[Entry]]]:
    """The entries by game and hand. With no column for it, a game starts where the hands' numbers start again."""
    by_player = 2 * sum(one.player == next_one.player for one, next_one in pairwise(entries)) > len(entries)
    games: dict[object, dict[object, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    restarts, turns, last, current = Counter[object](), Counter[object](), Counter[object](), dict[str, str]()
    for entry in entries:
        current |= {key: text for key in ("game", "date", "hand") if (text := entry.cells.get(key))}  # or as above
        whose, label = entry.player if by_player else "", current.get("hand", "")
        number = int(found[0]) if (found := re.search(r"\d{1,9}", label)) else 0
        named = current.get("game") or current.get("date", "").partition(" ")[0]
        if number < last[named, whose]:
            restarts[named, whose] += 1
        last[named, whose], game = number, (named, restarts[named, whose])
        turns[game, label, entry.player] += 1  # for a sheet that numbers no hand, or gives only their sizes
        games[game][label, turns[game, label, entry.player]].append(entry)
    return [list(hands.values()) for hands in games.values()]


def _points(game: Sequence[Sequence[Entry]]) -> dict[tuple[int, str], int]:
    """The points by line and player that running totals give. Scores are such totals if that fits the bids better."""
    entries = [entry for hand in game for entry in hand]
    column = "points" if any(entry.cells.get("points") for entry in entries) else "total"
    totals, gains, cases = Counter[str](), {}, (set[object](), set[object]())
    for entry in entries:
        if found := _WHOLE.match(entry.cells.get(column, "").replace("\u2212", "-")):
            gains[entry.line, entry.player] = int(found[0]) - totals[entry.player]
            totals[entry.player] = int(found[0])
            for seen, value in zip(cases, (int(found[0]), gains[entry.line, entry.player]), strict=True):
                seen.add((entry.cells["bid"], entry.cells.get("taken"), value))
    return gains if column == "total" or len(cases[1]) < len(cases[0]) else {}


def _described(
    log: Log, hand: list[Entry], gains: Mapping[tuple[int, str], int], game: int, time: int | None, goes_on: bool
) -> OhHellHand:
    if not all(entry.player for entry in hand):
        raise ValueError("a row of this hand names no player")
    hand = sorted(hand, key=lambda entry: entry.number("seat") or 0)
    players, taken = [entry.player for entry in hand], [entry.number("taken") for entry in hand]
    size = next((size for entry in hand if (size := entry.number("size"))), None)
    dealer = hand[0].cells.get("dealer")
    return OhHellHand(
        players=log.players(players),
        rules="sheet",
        game=game,
        goes_on=goes_on,
        time=time,
        size=size,
        leader=(players.index(dealer) + 1) % len(players) if dealer in players else None,
        bids=[entry.number("bid") for entry in hand],
        taken=taken,
        exact=[_MADE.get(entry.cells.get("taken", "").lower()) for entry in hand],
        points=[gains.get((entry.line, entry.player), entry.number("points")) for entry in hand],
    )


FORMAT = file_format("score-sheet", "Oh Hell score sheets, as CSV or in a workbook", [OhHellHand], is_sheet, read)
