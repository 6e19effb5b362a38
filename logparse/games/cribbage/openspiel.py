"""The hands in a record of OpenSpiel's `cribbage`, which is a whole game."""

from collections.abc import Iterator
from itertools import count

from cardtable.games.cribbage.scoring import LIMIT
from cardtable.rules.cards import CARDS, Card
from logparse.openspiel.record import Record
from logparse.plugins import CribbageHand, Log

_ANY_CARD, _PASS = range(52), 52 * 53
_ANY_PAIR = range(52, _PASS)


def hands(log: Log, record: Record) -> Iterator[tuple[int, CribbageHand]]:
    if (seats := record.parameters.get("players", 2)) != 2:
        log.skip(f"cribbage for {seats} players")
        return
    game = record.line
    for number in count():
        line = record.line
        cards = [CARDS[record.chance(_ANY_CARD)] for _ in range(12)]
        discards = [[CARDS[card] for card in divmod(record.move(_ANY_PAIR) - 52, 52)] for _ in range(2)]
        starter = CARDS[record.chance(_ANY_CARD)]
        plays, finished = _pegging(record)
        over = record.is_over and not record.actions
        yield (
            line,
            CribbageHand(
                players=record.players(log, 2),
                rules="standard,whole_deals=on",
                game=game,
                dealer=number % 2,
                dealt=[cards[:6], cards[6:]],
                discards=discards,
                starter=starter,
                plays=plays,
                totals=None,
                shows=3 * finished,
                winner=max(range(2), key=record.returns.__getitem__) if over and len(record.returns) == 2 else None,
            ),
        )
        if not record.actions:
            return


def _pegging(record: Record) -> tuple[list[Card], bool]:
    """The cards played, and whether the game went on to the shows. A count ends at 31, or when both players pass."""
    plays, total, passes = list[Card](), 0, 0
    while (len(plays) < 8 or total) and (record.actions or not record.is_over):
        if (action := record.move([*_ANY_CARD, _PASS])) == _PASS:
            passes += 1
        else:
            plays, total, passes = [*plays, CARDS[action]], total + min(action % 13 + 1, 10), 0
        if total == LIMIT or passes == 2:
            total = passes = 0
    return plays, len(plays) == 8 and not total
