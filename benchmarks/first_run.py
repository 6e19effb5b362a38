"""What a first run costs: each command with nothing compiled, and then again."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import arguments
from kibitz.jobs.samples import LOGS, folder_of


def compare(title: str, *command: str | Path) -> None:
    with TemporaryDirectory() as folder:
        environment, seconds = os.environ | {"KIBITZ_CACHE": str(Path(folder, "cache"))}, []
        for _ in range(2):
            start, call = time.perf_counter(), [sys.executable, "-m", "kibitz", *map(str, command)]
            subprocess.run(call, cwd=folder, env=environment, capture_output=True, check=True)
            seconds.append(time.perf_counter() - start)
    first, second = seconds
    print(f"{title}: {first:.1f} s, then {second:.1f} s: {first / second:.1f} times as long at first", flush=True)


def main() -> None:
    chosen, samples = arguments(__doc__, games=True), folder_of(LOGS)
    compare("parse, gin", "parse", samples / "gin-monash", "-o", "events")
    if chosen.tiny:
        return
    for game in chosen.games:
        logs = sorted(samples.glob(f"{game}-*"))
        compare(f"stats, {game}", "stats", *logs)
        compare(f"run, {game}", "run", *logs, "-o", "out")
    compare("run, all the samples", "run", samples, "-o", "out")


if __name__ == "__main__":
    main()
