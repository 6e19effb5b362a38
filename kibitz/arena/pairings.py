"""Who meets whom in a round robin, a gauntlet and a ladder. Entrants are numbers here, from 0."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb
from random import Random
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")

MOST_COMBINATIONS = 126  # tables. Past this, a round robin at larger tables only has every pair meet.
_LADDER_SPREAD = 200.0  # Elo points by which an entrant may be moved up or down for the pairing


def shuffled(items: Sequence[Item], chance: Random) -> list[Item]:
    """The items in a random order. It uses only `random()`, whose numbers Python keeps the same in every version."""
    return sorted(items, key=lambda _: chance.random())


def round_robin(count: int, seats: int, chance: Random, met: Sequence[tuple[int, ...]] = ()) -> list[tuple[int, ...]]:
    """The tables of a round robin, in an order that keeps everyone's number of games level, as Elo needs.

    Those who have `met` need not meet again.
    """
    if seats == 2:
        return list(_circle(count))
    if comb(count, seats) <= MOST_COMBINATIONS:
        return shuffled(list(combinations(range(count), seats)), chance)
    return list(_covering(count, seats, chance, met))


def _circle(count: int) -> Iterator[tuple[int, ...]]:
    turning = count - 1 + count % 2  # the last place stands still; with an odd count it is the bye
    for turn in range(turning):
        if turning < count:
            yield turn, turning
        yield from (((turn + gap) % turning, (turn - gap) % turning) for gap in range(1, turning // 2 + 1))


def _covering(count: int, seats: int, chance: Random, met: Sequence[tuple[int, ...]]) -> Iterator[tuple[int, ...]]:
    """Tables at which every pair meets. Each seat goes to whoever is new to most of the table, and has played least."""
    strangers, played = 1 - np.eye(count, dtype=np.int64), np.zeros(count)

    def meet(table: list[int]) -> None:
        strangers[np.ix_(table, table)] = 0
        played[table] += 1

    for earlier in met:
        meet(list(earlier))
    while strangers.any():
        order = np.array([chance.random() for _ in range(count)]) + played
        table = [int(np.where(strangers.any(axis=1), order, np.inf).argmin())]
        while len(table) < seats:
            merit = strangers[table].sum(axis=0) - order / (played.max() + 1)
            merit[table] = -np.inf
            table.append(int(merit.argmax()))
        meet(table)
        yield tuple(table)


def gauntlet(count: int, seats: int, challengers: int) -> list[tuple[int, ...]]:
    """The tables of a gauntlet. Each challenger meets the same tables, at which the others sit equally often."""
    field = count - challengers
    return [
        (challenger, *(challengers + (first + place) % field for place in range(seats - 1)))
        for first in range(field if field >= seats else 1)
        for challenger in range(challengers)
    ]


def ladder(elos: Sequence[float], seats: int, round_number: int, chance: Random) -> list[tuple[int, ...]]:
    """Tables of entrants who are near in Elo. Those left over take turns to rest."""
    count, spare = len(elos), len(elos) % seats
    resting = {(round_number * spare + place) % count for place in range(spare)}
    standing = {one: elos[one] + _LADDER_SPREAD * (chance.random() - chance.random()) for one in range(count)}
    order = sorted(standing.keys() - resting, key=lambda one: -standing[one])
    return [tuple(order[first : first + seats]) for first in range(0, len(order), seats)]
