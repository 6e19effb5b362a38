"""What the benchmarks share."""

import argparse
import os
import platform
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from cardtable.games.registry import BUILT_IN

REAL_LOGS = Path(__file__).resolve().parents[2] / "shared" / "logs"


def arguments(
    description: str | None, *, logs: bool = False, parts: Sequence[str] = (), games: bool = False
) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--tiny", action="store_true", help="only show that it runs: the figures mean nothing")
    if logs:
        parser.add_argument("--logs", type=Path, default=REAL_LOGS, help="real logs, in a folder for each game")
    if parts:
        parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    if games:
        parser.add_argument("--games", nargs="+", choices=BUILT_IN, default=BUILT_IN)
    chosen = parser.parse_args()
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    return chosen


def in_turn(parts: Sequence[str]) -> Iterator[str]:
    """Each part, and once the caller has done it, how long it took."""
    for part in parts:
        start = time.perf_counter()
        yield part
        print(f"({part} took {time.perf_counter() - start:.0f} s)", flush=True)


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
