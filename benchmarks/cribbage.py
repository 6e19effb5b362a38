"""Cribbage: playing strength on deals that no tuning has seen, time a move, and scoring beside plain Python."""

import random
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.common import arguments, best_seconds
from benchmarks.strength import Bench
from cardtable.games.cribbage.scoring import show_points
from cardtable.players.entrants import entrant
from cardtable.rules.cards import bits_of
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Ints


def plain_points(hand: list[int], starter: int, crib: bool) -> int:
    """The scorer that one would write first: look at every subset. A card is 13 times its suit, plus its rank."""
    ranks = sorted(card % 13 for card in (*hand, starter))
    points, runs = 0, 0
    for size in (5, 4, 3, 2):
        found = 0
        for some in combinations(ranks, size):
            points += 2 * (sum(min(rank + 1, 10) for rank in some) == 15)
            points += 2 * (size == 2 and some[0] == some[1])
            found += size > 2 and some == tuple(range(some[0], some[0] + size))
        runs = runs or found * size
    suits = {card // 13 for card in hand}
    flush = 0 if len(suits) > 1 else 5 if starter // 13 in suits else 0 if crib else 4
    return points + runs + flush + (starter // 13 * 13 + 10 in hand)


@kernel
def _score_all(hands: Ints, starters: Ints, points: Ints) -> None:
    for place in range(len(hands)):
        points[place] = show_points(hands[place], starters[place], False)


def scoring(bench: Bench) -> None:
    chance = random.Random(1)
    deals = [chance.sample(range(52), 5) for _ in range(100 if bench.tiny else 100_000)]
    hands, starters = np.array([bits_of(deal[:4]) for deal in deals]), np.array([deal[4] for deal in deals])
    points = np.empty(len(deals), np.int64)
    _score_all(hands, starters, points)
    if points.tolist() != [plain_points(deal[:4], deal[4], False) for deal in deals]:
        raise SystemExit("the two scorers disagree")
    plain = best_seconds(lambda: [plain_points(deal[:4], deal[4], False) for deal in deals])
    ours = best_seconds(lambda: _score_all(hands, starters, points))
    print(f"{len(deals) / ours:,.0f} hands a second, and {len(deals) / plain:,.0f} in plain Python: ", end="")
    print(f"{plain / ours:.0f} times as fast")


def timing(bench: Bench) -> None:
    print(f"search takes {1000 * bench.seconds_a_move('cribbage', entrant('cribbage', 'search')):.2f} ms a move")


def strength(bench: Bench) -> None:
    for player, opponent in (("heuristic", "baseline"), ("search", "baseline"), ("search", "heuristic")):
        bench.play("cribbage", player, opponent, 10_000)


PARTS = {one.__name__: one for one in (strength, timing, scoring)}


def main() -> None:
    chosen = arguments(__doc__, parts=list(PARTS))
    with TemporaryDirectory() as folder:
        for part in chosen.only:
            PARTS[part](Bench(Path(folder), chosen.tiny, Path(folder)))


if __name__ == "__main__":
    main()
