"""Hold'em hands read and replayed a second on one core, beside pokerkit. The logs are real hands, repeated."""

import os

os.environ["POLARS_MAX_THREADS"] = "1"  # read when polars is imported

import re
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from pokerkit import Automation, HandHistory, NoLimitTexasHoldem

from benchmarks.common import arguments
from logparse.grammar.text import decode, encoding_of
from logparse.pipeline.reading import read

_ROUNDS = 3
_PEERS_HANDS = 300
# No limit without antes, which is all that pokerkit reads of PokerStars.
_POKERSTARS = ("cash-NLHE-6max-USD-0.05-0.10-200911.txt", "cash-NLHE-FR-USD-0.01-0.02-201005.microgrind.txt")


class Case(NamedTuple):
    """`numbered` gives a hand a number of its own, so that no copy is passed over as a duplicate."""

    title: str
    hands: list[str]
    size: int
    numbered: Callable[[str, int], str]
    peer: Callable[[str], Iterable[Any]]
    file_each: bool = False

    def write(self, folder: Path, count: int) -> list[Path]:
        texts = [self.numbered(hand, number) for number, hand in enumerate(islice(cycle(self.hands), count), 1)]
        folder.mkdir()
        for number, text in enumerate(texts if self.file_each else ["".join(texts)]):
            (folder / f"{number}.log").write_text(text, encoding="utf-8")
        return sorted(folder.iterdir())


def cases(logs: Path) -> Iterator[Case]:
    def split(before: str, *files: Path) -> list[str]:
        texts = (decode(data, encoding_of(data)) for data in map(Path.read_bytes, files))
        return [hand for text in texts for hand in re.split(f"(?m)^(?={before})", text)[1:]]

    def from_stars(text: str) -> Iterable[Any]:
        return HandHistory.from_pokerstars(text)  # type: ignore[no-any-return]

    def from_acpc(text: str) -> Iterable[Any]:
        game = NoLimitTexasHoldem(tuple(Automation), True, 0, (50, 100), 100)
        return HandHistory.from_acpc_protocol(game, 10_000, text)  # type: ignore[no-any-return]

    stars = split("PokerStars Game #", *(logs / "pokerstars/fpdb" / name for name in _POKERSTARS))
    stars = [f"{hand.rstrip()}\n\n\n\n" for hand in stars]
    # Only the hands that pokerkit can read, so that it is not timed on its failures.
    stars = [hand for hand in stars if replayed(from_stars(hand))]
    yield Case("PokerStars", stars, 20_000, lambda hand, at: re.sub(r"#\d+", f"#{at}", hand, count=1), from_stars)
    states = split("STATE:", logs / "acpc/DERIVED-pluribus-106.log")
    yield Case("ACPC", states, 40_000, lambda hand, at: re.sub(r"\d+", str(at), hand, count=1), from_acpc)
    tables = split(r"\[\d+\]", logs / "phh/DERIVED-pluribus-107.phhs")
    yield Case(
        "PHH, one file", tables, 15_000, lambda hand, at: re.sub(r"\d+", str(at), hand, count=1), HandHistory.loads_all
    )
    singles = [file.read_text() for file in sorted(logs.glob("phh/pluribus/*/*.phh"))]
    yield Case(
        "PHH, a file a hand",
        singles,
        10_000,
        lambda hand, at: f"{hand}\n# {at:06}\n",
        lambda text: [HandHistory.loads(text)],
        True,
    )


def replayed(histories: Iterable[Any]) -> int:
    return sum(len(deque(history, maxlen=1)) for history in histories)


def speed(work: Callable[[], int], expected: int) -> float:
    start = time.process_time()
    hands = work()
    seconds = time.process_time() - start
    if hands != expected:
        raise AssertionError(f"{hands} hands of {expected} were read")
    return hands / seconds


def compare(case: Case, folder: Path, tiny: bool) -> None:
    count, peers_count = (20, 10) if tiny else (case.size, _PEERS_HANDS)
    case.write(folder / "ours", count)
    sample = case.write(folder / "peer", peers_count)

    def ours(path: Path = folder / "ours") -> int:
        return len(read([path]).tables["holdem"]["deals"])

    def peer() -> int:
        return sum(replayed(case.peer(file.read_text(encoding="utf-8"))) for file in sample)

    ours(folder / "peer")  # loads the kernels and compiles the grammars
    # In turns, so that a slow spell of the machine falls on both alike.
    rounds = [(speed(ours, count), speed(peer, peers_count)) for _ in range(1 if tiny else _ROUNDS)]
    own, peers = map(max, zip(*rounds, strict=True))
    print(
        f"{case.title}, {count:,} hands: kibitz {own:,.0f}/s, pokerkit {peers:,.0f}/s; {own / peers:.1f} times as fast"
    )


def main() -> None:
    chosen = arguments(__doc__, logs=True)
    warnings.simplefilter("ignore")  # pokerkit warns of each hand that it passes over
    for case in cases(chosen.logs / "holdem"):
        with TemporaryDirectory() as folder:
            compare(case, Path(folder), chosen.tiny)


if __name__ == "__main__":
    main()
