"""The hand in a record of OpenSpiel's `oh_hell`."""

from collections.abc import Iterator

from cardtable.games.ohhell import GAME
from cardtable.games.ohhell.kernels import beats, points
from cardtable.games.ohhell.rules import openspiel_rules
from logparse.openspiel.record import Record
from logparse.plugins import Card, Log, OhHellHand

_CARDS = [Card.named(rank + suit) for rank in "23456789TJQKA" for suit in "CDSH"]
_ANY_CARD = range(len(_CARDS))


def hands(log: Log, record: Record) -> Iterator[tuple[int, OhHellHand]]:
    line, given = record.line, record.parameters
    seats = given.get("players", 3)
    if not 3 <= seats <= 7:
        raise ValueError(f"OpenSpiel's Oh Hell is for 3 to 7 players, not {seats}")
    size, leader = record.chance(range(1, 51 // seats + 1)), (record.chance(range(seats)) + 1) % seats
    rules = openspiel_rules(seats, size, given.get("points_per_trick", 1), bool(given.get("off_bid_penalty")))
    *dealt, turned = (record.chance(_ANY_CARD) for _ in range(size * seats + 1))
    in_turn = [record.move(range(len(_CARDS), len(_CARDS) + size + 1)) - len(_CARDS) for _ in range(seats)]
    bids, trump = in_turn[seats - leader :] + in_turn[: seats - leader], _CARDS[turned].suit
    tricks, taken, seat = [], [0] * seats, leader
    for _ in range(size):
        tricks.append(trick := [_CARDS[record.move(dealt[(seat + place) % seats :: seats])] for place in range(seats)])
        best = 0
        for place, card in enumerate(trick):
            best = place if beats(int(card), int(trick[best]), int(trump)) else best
        seat = (seat + best) % seats
        taken[seat] += 1
    # A wrapper such as zerosum() shifts all the returns alike.
    shifts = {
        round(logged - points(rules.record(), bid, won), 2)
        for logged, bid, won in zip(record.returns, bids, taken, strict=False)
    }
    if shifts and max(shifts) - min(shifts) > 0.02:
        log.warn(line, f"the play does not give the Returns() of {list(record.returns)}; the points are by the rules")
    players = record.players(log, seats)
    yield (
        line,
        OhHellHand(
            players=players,
            rules=GAME.describe(rules),
            game=line,
            trump=trump,
            turned=_CARDS[turned],
            leader=leader,
            bids=bids,
            tricks=tricks,
        ),
    )
