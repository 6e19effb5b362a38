"""`kibitz stats` from start to finish, as a process: its time and memory as the input grows. Needs 3 GB of disk."""

import contextlib
import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, NamedTuple

import psutil

from benchmarks import big_logs, peers
from benchmarks.common import arguments, best_seconds


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    largest_process: int
    totals: dict[str, Any]

    def __str__(self) -> str:
        memory = f"{self.peak_bytes / 1e9:.2f} GB, and {self.largest_process / 1e9:.2f} in one process"
        return f"{self.totals['hands_read']:,} hands, {self.seconds:.1f} s, {memory}"


def stats(path: Path) -> Run:
    """The memory is the peak of the resident sizes of the process and its workers, added up."""
    with TemporaryFile() as out:
        start, peak, largest = time.perf_counter(), 0, 0
        command = [sys.executable, "-m", "kibitz", "stats", str(path), "--json"]
        process = psutil.Popen(command, stdout=out, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                sizes = [one.memory_info().rss for one in [process, *process.children(recursive=True)]]
                peak, largest = max(peak, sum(sizes)), max(largest, *sizes)
            time.sleep(0.1)
        seconds = time.perf_counter() - start
        out.seek(0)
        return Run(seconds, peak, largest, json.load(out)["totals"])


def one_file(folder: Path, size: int) -> Path:
    big_logs.write_games(path := folder / f"log-{size}.csv", range(size // big_logs.GAME_BYTES))
    return path


def many_files(folder: Path, count: int) -> Path:
    (folder := folder / str(count)).mkdir()
    for number in range(count):
        big_logs.write_games(folder / f"player{number % 100}-{number // 100}.csv", range(5 * number, 5 * number + 5))
    return folder


def from_store(log: Path, direct: Run) -> None:
    store = log.with_suffix(".store")
    subprocess.run([sys.executable, "-m", "kibitz", "parse", log, "-o", store], capture_output=True, check=True)
    first, again = (stats(store).seconds / direct.seconds for _ in range(2))
    print(f"  from a store: {first:.2f} of that time, and {again:.2f} when it is unchanged", flush=True)


def main() -> None:
    tiny = arguments(__doc__).tiny
    size, count = (20_000, 2) if tiny else (100_000_000, 1000)
    with TemporaryDirectory() as name:
        folder = Path(name)
        small = one_file(folder, size // (2 if tiny else 100))
        stats(small)  # compiles the kernels
        rows = small.read_text().splitlines()[1:]
        parsy_seconds = best_seconds(lambda: list(map(peers.PARSY_OHHELL.parse, rows))) / small.stat().st_size
        base = stats(log := one_file(folder, size))
        parsy_seconds *= log.stat().st_size
        print(f"{log.stat().st_size / 1e6:.0f} MB in one file: {base}")
        print(f"  plain parsy only parses it in {parsy_seconds:.0f} s, going by its speed on a sample: ", end="")
        print(f"{parsy_seconds / base.seconds:.1f} times as long", flush=True)
        from_store(log, base)
        faulty = folder / "faulty.csv"
        faulty.write_bytes(log.read_bytes().replace(b'"\r\n', b'?"\r\n'))
        print(f"  with a fault on every line: {(run := stats(faulty))}, {run.totals['errors']:,} errors", flush=True)
        if not tiny:
            large = stats(one_file(folder, 10 * size))
            print(f"Ten times that: {large}; {large.seconds / base.seconds:.1f} times as long", flush=True)
            from_store(folder / f"log-{10 * size}.csv", large)
        few, many = (stats(many_files(folder, files)) for files in (count, 10 * count))
        print(f"{count:,} files of five games: {few}")
        print(f"Ten times as many: {many}; {many.seconds / few.seconds:.1f} times as long")


if __name__ == "__main__":
    main()
