"""Writing a report. It replaces only an earlier report that nobody has edited."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cardtable.runtime.errors import UsageError, unknown
from cardtable.runtime.ownership import BLANK_CHECKSUM, matches_checksum, with_checksum
from cardtable.runtime.writing import holds_something, refuse_overwriting, write_text

if TYPE_CHECKING:
    from stats.review.hands import Hand

_REPORT_TITLE = b"<title>kibitz report</title>"
_TITLE_WITHIN = 4096  # bytes


def check_report(path: Path) -> None:
    """Raise if `path` holds anything but a report."""
    if holds_something(path):
        with path.open("rb") as file:
            if _REPORT_TITLE not in file.read(_TITLE_WITHIN):
                raise UsageError(f"{path} is not a kibitz report, and would be written over: choose another output")


def write_replay(path: Path, hand: "Hand", player: str | None, inputs: Sequence[Path]) -> None:
    """Write a page of one hand, from the seat of the `player`, or else of the first whose cards were seen dealt."""
    from reports.pages.replay_page import render

    if player is not None and player not in hand.players:
        raise unknown("player in that hand named", player, hand.players)
    refuse_overwriting(path, inputs)
    write_report(path, render(hand, hand.own_seat if player is None else hand.players.index(player)))


def write_report(path: Path, page: str) -> None:
    check_report(path)
    sealed = with_checksum(page.replace("\n", f"\n<!-- {BLANK_CHECKSUM} -->\n", 1))
    write_text(path, sealed, is_ours=matches_checksum)
