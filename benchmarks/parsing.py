"""Parsing speed on one core: from a log's text to typed values, beside plain parsy and lark."""

import os

os.environ["POLARS_MAX_THREADS"] = "1"  # read when polars is imported

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import kibitz
from benchmarks import big_logs, peers
from benchmarks.common import arguments, best_seconds
from logparse.files.blocks import BLOCK_SIZE
from logparse.files.log_text import LogText, lines_of
from logparse.games.gin.formats.eaai.sentences import SENTENCES
from logparse.games.ohhell.formats.monash import ROWS
from logparse.grammar import Lines
from logparse.grammar.text import decode

_ROUNDS = 5
_PEERS_SHARE = 20  # the peers read the first twentieth of the lines


def compare(title: str, text: str, grammar: Lines[Any], rivals: dict[str, Callable[[str], object]]) -> None:
    def ours() -> None:
        if not grammar.read(lines_of([LogText(0, Path(), text)])).rejected.is_empty():
            raise AssertionError("a line was rejected")

    sample = "\n".join(text.splitlines()[: text.count("\n") // _PEERS_SHARE])
    readers: dict[str, tuple[Callable[[], object], int]] = {"kibitz": (ours, len(text))}
    for name, parse in rivals.items():
        readers[name] = (lambda parse=parse: list(map(parse, sample.splitlines())), len(sample))  # type: ignore[misc]
    # In turns, so that a slow spell of the machine falls on all alike.
    rounds = [{name: size / best_seconds(read, 1) for name, (read, size) in readers.items()} for _ in range(_ROUNDS)]
    speeds = {name: max(one[name] for one in rounds) / 1e6 for name in readers}
    print(f"{title}, {len(text) / 1e6:.1f} MB: kibitz {speeds['kibitz']:.1f} MB/s")
    for name in rivals:
        print(f"  {name}: {speeds[name]:.2f} MB/s; kibitz is {speeds['kibitz'] / speeds[name]:.0f} times as fast")


def main() -> None:
    size = 40_000 if arguments(__doc__).tiny else BLOCK_SIZE
    with TemporaryDirectory() as folder:
        big_logs.write_games(rows := Path(folder, "rows.csv"), range(size // big_logs.GAME_BYTES))
        rivals = {"parsy": peers.PARSY_OHHELL.parse, "lark": peers.LARK_OHHELL.parse}
        compare(
            "Oh Hell rows",
            decode(rows.read_bytes()[len(big_logs.HEADER) :], "ascii"),
            ROWS.lines(ROWS.standard),
            rivals,
        )
        kibitz.match("gin", ["baseline"] * 2, games=size // 20_000, logs=folder, log_format="eaai-gin")
        sentences = next(Path(folder).glob("*.log")).read_text()
        compare("EAAI lines", sentences, SENTENCES, {"parsy": peers.PARSY_EAAI.parse})


if __name__ == "__main__":
    main()
