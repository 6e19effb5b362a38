"""What small work costs: each command with nothing compiled, and then again."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import kibitz
from benchmarks.common import arguments, best_seconds
from cardtable.games.registry import GAMES
from kibitz.jobs.samples import LOGS, folder_of

# The games in a small log, and the rules that make it about twenty hands.
_SMALL = {"ohhell": (1, ""), "gin": (1, "most_hands=10,target=1000"), "cribbage": (1, ""), "holdem": (20, "")}


def seconds(cache: Path, *command: object) -> float:
    start, environment = time.perf_counter(), os.environ | {"KIBITZ_CACHE": str(cache)}
    subprocess.run([sys.executable, *map(str, command)], env=environment, capture_output=True, check=True)
    return time.perf_counter() - start


def one_small_log(game: str, folder: Path, repeats: int) -> None:
    (games, rules), cache, logs = _SMALL[game], folder.parent / "cache", folder / "small"
    kibitz.match(game, ["baseline"] * GAMES[game].rules().players, games=games, rules=rules, logs=logs, seed=1)
    stats = ("-m", "kibitz", "stats", logs)
    cold = min(seconds(folder / f"empty-{attempt}", *stats) for attempt in range(repeats))
    if repeats > 1:
        seconds(cache, "-m", "kibitz", "stats", folder_of(LOGS))  # which is large enough to be compiled for
    warm = min(seconds(cache, *stats) for _ in range(repeats))
    polars = best_seconds(lambda: seconds(cache, "-c", "import polars"), repeats)
    print(f"stats, {kibitz.read(logs).totals['hands_read']} hands of {game}: {warm:.1f} s, ", end="")
    print(f"{warm / polars:.1f} times as long as importing polars; with an empty cache {cold / polars:.1f}", flush=True)


def first_run(title: str, folder: Path, *logs: Path) -> None:
    began, run = time.time(), ("-m", "kibitz", "run", *logs, "-o")
    environment, report = os.environ | {"KIBITZ_CACHE": str(folder / "unused")}, folder / "first" / "report.html"
    command = [sys.executable, *map(str, run), str(report.parent)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not report.exists():
            time.sleep(0.2)
        readable = time.time() - began
    first, second = time.time() - began, seconds(folder / "unused", *run, folder / "second")
    print(f"run, {title}: {first:.0f} s with a report after {readable:.0f} s, then {second:.0f} s: ", end="")
    print(f"{first / second:.1f} times as long at first", flush=True)


def main() -> None:
    chosen, samples = arguments(__doc__, games=True), folder_of(LOGS)
    with TemporaryDirectory() as name:
        folder = Path(name)
        for game in ["ohhell"] if chosen.tiny else chosen.games:
            one_small_log(game, folder / game, 1 if chosen.tiny else 3)
        for game in () if chosen.tiny else chosen.games:
            first_run(game, folder / game, *sorted(samples.glob(f"{game}-*")))
        if not chosen.tiny:
            first_run("all the samples", folder, samples)


if __name__ == "__main__":
    main()
