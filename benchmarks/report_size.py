"""The report's size, and how soon it opens, for a million hands and for hundreds of players."""

import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import kibitz
from benchmarks import big_logs
from benchmarks.common import arguments
from cardtable.players.entrants import entrant
from dev import BROWSER_FLAGS, browser_program


def write_logs(folder: Path, players: int, hands: int) -> None:
    """Oh Hell has the hands. Hold'em has as many players again, since its pages are the largest."""
    games = hands // 19 // players
    for player in range(players):
        big_logs.write_games(folder / f"player{player}.csv", range(player * games, (player + 1) * games))
    bot = entrant("holdem", "random")
    for first in range(0, players, 4):
        table = [replace(bot, name=f"player{player}") for player in range(first, first + 4)]
        kibitz.match("holdem", table, games=min(games, 200), seed=first, logs=folder)


def seconds_to_open(report: Path) -> float:
    """Until the first chart is drawn."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser_program(), args=BROWSER_FLAGS).new_page()
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.locator(".chart .role-mark").first.wait_for(state="attached")
        return time.perf_counter() - start


def main() -> None:
    tiny = arguments(__doc__).tiny
    with TemporaryDirectory() as name:
        (logs := Path(name, "logs")).mkdir()
        write_logs(logs, *((4, 400) if tiny else (200, 1_010_000)))
        command = [sys.executable, "-m", "kibitz", "report", str(logs), "-o", str(report := Path(name, "report.html"))]
        start = time.perf_counter()
        ran = subprocess.run([*command, *["--review-budget", "0"] * tiny], capture_output=True, text=True, check=True)
        print(next(line for line in ran.stderr.splitlines() if line.startswith("Read ")))
        made = f"made in {time.perf_counter() - start:.0f} s"
        print(
            f"The report is {report.stat().st_size / 1e6:.1f} MB, {made}, and opens in {seconds_to_open(report):.1f} s"
        )


if __name__ == "__main__":
    main()
