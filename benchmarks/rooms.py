"""Each poker room's reading speed on one core beside PokerStars', and the share of its real hands that come out right.

pokerkit is the peer for the two rooms that it reads. A file's hands are right if every player's net in it is.
"""

import os

os.environ["POLARS_MAX_THREADS"] = "1"  # read when polars is imported

import json
import re
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stderr, suppress
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pokerkit import HandHistory

from benchmarks.common import arguments
from benchmarks.holdem_reading import Case, cases, speed
from logparse.games.holdem.formats.others import OPENINGS
from logparse.grammar.text import decode, encoding_of
from logparse.pipeline.reading import read

_ROUNDS = 3
_IPOKER_GAME = r"<game\s"
_PEERS: Mapping[str, Callable[..., Iterable[Any]]] = {
    "partypoker": HandHistory.from_partypoker,
    "ipoker": HandHistory.from_ipoker_network,
}


def text_of(file: Path) -> str:
    data = file.read_bytes()
    return decode(data, encoding_of(data)).replace("\r", "")


def numbered(hand: str, number: int) -> str:
    return re.sub(r"((?:Game ID: |Game |Hand #|HandId: #|gamecode=.))\d", rf"\g<1>{number}0", hand, count=1)


def case_of(room: str, files: list[Path]) -> Case:
    """The room's real hands. An iPoker game keeps its session's opening."""
    opening, hands = OPENINGS[room][1] if room in OPENINGS else _IPOKER_GAME, []
    for text in map(text_of, files):
        top, *its = re.split(f"(?={opening})" if room == "ipoker" else f"(?m)^(?={opening})", text)
        hands += [f"{top if room == 'ipoker' else ''}{hand}\n\n" for hand in its]
    return Case(room, hands, 20_000, numbered, _PEERS.get(room, lambda _: ()))


def hands_a_second(case: Case, tiny: bool) -> float:
    count = 20 if tiny else case.size
    with TemporaryDirectory() as folder:
        files = case.write(Path(folder) / "logs", count)
        return max(speed(lambda: read(files).hands("holdem"), count) for _ in range(1 if tiny else _ROUNDS))


def kibitz_nets(file: Path) -> dict[str, Decimal]:
    tables = read([file]).tables["holdem"]
    sat = tables["seats"].join(tables["results"], on=["hand_id", "seat"])
    return dict(sat.select("player", "net").group_by("player").sum().rows())


def pokerkit_nets(room: str, text: str) -> dict[str, Decimal]:
    nets: dict[str, Decimal] = {}
    with suppress(Exception), redirect_stderr(None):  # it raises and prints what it cannot read
        for history in _PEERS[room](f"{text}\n\n\n"):
            (state,) = deque(history, maxlen=1)
            ends = history.finishing_stacks or state.stacks
            for player, start, end in zip(history.players, history.starting_stacks, ends, strict=True):
                nets[player] = nets.get(player, Decimal()) + Decimal(end - start)
    return nets


def main() -> None:
    chosen = arguments(__doc__, logs=True)
    warnings.simplefilter("ignore")
    expected = json.loads((chosen.logs.parent / "expected/rooms.json").read_text())["files"]
    by_room: dict[str, list[Path]] = {}
    right: Counter[tuple[str, str]] = Counter()
    for name, figures in expected.items():
        file = chosen.logs / "more" / name
        room = str(read([file]).files[0].format)
        if chosen.tiny and room in by_room:
            continue
        by_room.setdefault(room, []).append(file)
        found = {"kibitz": kibitz_nets(file), "pokerkit": pokerkit_nets(room, text_of(file)) if room in _PEERS else {}}
        right[room, "all"] += figures["hands"]
        for reader, nets in found.items():
            whole = all(nets.get(player) == Decimal(one["net"]) for player, one in figures["players"].items())
            right[room, reader] += figures["hands"] * whole
    stars = hands_a_second(next(cases(chosen.logs / "holdem")), chosen.tiny)
    print(f"pokerstars: {stars:,.0f} hands/s")
    for room, files in by_room.items():
        own = hands_a_second(case_of(room, files), chosen.tiny)
        peer = f", pokerkit {right[room, 'pokerkit']}" if room in _PEERS else ""
        print(
            f"{room}: of {right[room, 'all']} real hands kibitz gets {right[room, 'kibitz']} right{peer};",
            f"{own:,.0f} hands/s, {own / stars:.2f} of PokerStars' speed",
        )


if __name__ == "__main__":
    main()
