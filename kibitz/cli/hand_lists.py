"""Lists of hands, single hands and sums of money, as text."""

from collections.abc import Sequence
from shlex import quote

import polars as pl

from cardtable.games.registry import GAMES
from cardtable.runtime.wording import amount, date_of
from kibitz.cli.screen import Screen
from kibitz.cli.terminal import echo, show_table
from reports import replayer
from reports.replayer.builder import EVERY_SEAT
from reports.replayer.scene import Frame
from stats.review.hands import Hand
from stats.summary.listing import Grouping, Takings


def as_json(rows: pl.DataFrame) -> list[dict[str, object]]:
    """The rows, with amounts as numbers."""
    return rows.with_columns(pl.selectors.decimal().cast(pl.Float64)).to_dicts()


def show_hands(rows: pl.DataFrame, cut: bool) -> None:
    figures = [name for name in ("result", "pot", "cost") if name in rows]
    cells = (
        [
            f"{row['file']}:{row['line']}",
            row["game"],
            date_of(row["time"]) or "",
            row["player"],
            *(amount(row[name], row.get("unit") if name != "cost" else None, name == "result") for name in figures),
        ]
        for row in rows.iter_rows(named=True)
    )
    show_table(["Hand", "Game", "Day", "Player", *map(str.capitalize, figures)], cells, left=4)
    first = quote(f"{rows['file'][0]}:{rows['line'][0]}")
    echo("--top 0 lists them all. " * cut + f"To see the first: kibitz replay {first}")


def _frames(hand: Hand, seats: Sequence[int] = EVERY_SEAT) -> list[Frame]:
    return replayer.frames(hand.game, hand.events, seats, hand.totals if any(hand.totals) else ())


def hand_as_json(hand: Hand) -> dict[str, object]:
    lines = [replayer.plain(line, hand.players) for frame in _frames(hand) for line in frame.lines]
    return {"game": hand.game, "file": hand.deal.file, "line": hand.deal.line, "players": hand.players, "lines": lines}


def show_hand(hand: Hand) -> None:
    frames, screen = _frames(hand), Screen(hand.players, None)
    echo(f"{GAMES[hand.game].title}: {hand.deal.file}:{hand.deal.line}")
    screen.scene(frames[0].scene, numbered=False)
    screen.say()
    for line in (line for frame in frames for line in frame.lines):
        screen.say(replayer.unnumbered(line))
    screen.sheet(frames[-1].scene)


def show_position(hand: Hand, seat: int, step: int) -> None:
    """Print the table as a seat saw it, just before the event at `step`."""
    frames = _frames(hand, [seat])
    before = [frame for frame in frames if frame.step < step] or frames[:1]
    Screen(hand.players, seat, indent=4).scene(before[-1].scene, numbered=False, own="Its hand")


def show_takings(takings: Takings, by: Grouping, players: Sequence[str]) -> None:
    sums = takings.by(by, players)
    for (player,), rows in sums.partition_by("player", as_dict=True).items():
        placed = by == "tournament"
        cells = (
            [row["level"], f"{row['hands']:,}", amount(row["net"], row["unit"], signed=True)]
            + [row.get("place") or "-", amount(row.get("prize"))] * placed
            for row in rows.iter_rows(named=True)
        )
        echo()
        show_table([by.capitalize(), "Hands", "Net", *["Place", "Prize"] * placed], cells, str(player))
    if sums.is_empty():
        echo(f"These logs give no money by {by}.")
