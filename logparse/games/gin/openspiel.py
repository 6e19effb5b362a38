"""The hand in a record of OpenSpiel's `gin_rummy`, where a knock comes before its discard and melds are moves."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations

from cardtable.games.gin import GAME
from cardtable.games.gin.kernels import STOCK_SIZE, settle
from cardtable.games.gin.rules import OPENSPIEL, GinRules
from logparse.openspiel.record import EndedError, Record
from logparse.plugins import Card, GinHand, GinMove, Log

_RANKS, _SUITS = "A23456789TJQK", "SCDH"
_CARDS = [Card.named(rank + suit) for suit in _SUITS for rank in _RANKS]
_TAKE, _STOCK, _PASS, _KNOCK, _FIRST_MELD = range(52, 57)
_SETS = [*reversed(list(combinations(range(4), 3))), range(4)]
_MELDS = [[_CARDS[13 * suit + rank] for suit in suits] for rank in range(13) for suits in _SETS]
_MELDS += [_CARDS[13 * suit + low :][:size] for size in (3, 4, 5) for suit in range(4) for low in range(14 - size)]
_ANY_CARD, _ANY_MELD = range(len(_CARDS)), range(_FIRST_MELD, _FIRST_MELD + len(_MELDS))


@dataclass
class _Play:
    """A hand as it is followed. Its `rules` give way where OpenSpiel ends a hand as none of ours does."""

    record: Record
    rules: GinRules
    held: list[set[Card]]
    upcard: Card
    moves: list[GinMove] = field(default_factory=list)

    def to_the_end(self) -> tuple[int | None, int]:
        """Follow the moves, and give the winner and the points."""
        seat, stock, turns, top = 0, STOCK_SIZE, 0, self.upcard
        while self.record.actions or self.record.forfeited is not None or not self.record.is_over:
            action = self.record.move((_TAKE, _STOCK, _PASS, _KNOCK))
            if action == _PASS and turns:
                break  # the stock is out
            if action == _PASS:
                self.moves.append(GinMove(seat, "declines", top))
            elif action == _KNOCK:  # with the upcard, as the stock is out
                self.rules = replace(self.rules, stock_floor=stock - 1)
                self._draw(GinMove(seat, "takes", top))
                return self._showdown(seat)
            else:
                stock -= action == _STOCK
                self._draw(
                    GinMove(seat, "takes", top)
                    if action == _TAKE
                    else GinMove(seat, "draws", _CARDS[self.record.chance(_ANY_CARD)])
                )
                if (action := self.record.move([*_ANY_CARD, _KNOCK])) == _KNOCK:
                    return self._showdown(seat)
                self._part_with(GinMove(seat, "discards", top := _CARDS[action]))
                turns += 1
            seat = 1 - seat
        if stock > self.rules.stock_floor:  # the players went round in circles
            self.rules = replace(self.rules, most_turns=max(turns, 1))
        return None, 0

    def _draw(self, move: GinMove) -> None:
        self.moves.append(move)
        self.held[move.seat] |= {move.card} if move.card is not None else set()

    def _part_with(self, move: GinMove) -> None:
        self.moves.append(move)
        self.held[move.seat] -= {move.card, *move.cards}

    def _deadwood(self, seat: int) -> int:
        return sum(min(card % 13 + 1, 10) for card in self.held[seat])

    def _lay_melds(self, seat: int) -> None:
        while (action := self.record.move([*_ANY_MELD, _PASS])) != _PASS:
            self._part_with(GinMove(seat, "melds", cards=_MELDS[action - _FIRST_MELD]))

    def _showdown(self, seat: int) -> tuple[int, int]:
        self._part_with(GinMove(seat, "discards", _CARDS[self.record.move(_ANY_CARD)]))
        call = len(self.moves)
        self._lay_melds(seat)
        self.moves.insert(call, GinMove(seat, "knocks" if self._deadwood(seat) else "goes gin"))
        while self._deadwood(seat) and (action := self.record.move([*_ANY_CARD, _PASS])) != _PASS:
            self._part_with(GinMove(1 - seat, "lays off", _CARDS[action]))
        self._lay_melds(1 - seat)
        undercut, points = settle(self.rules.record(), self._deadwood(seat), self._deadwood(1 - seat))
        return (1 - seat if undercut else seat), points


def hands(log: Log, record: Record) -> Iterator[tuple[int, GinHand]]:
    line, given = record.line, record.parameters
    *cards, upcard = (_CARDS[record.chance(_ANY_CARD)] for _ in range(21))
    options = {"knock_limit": "knock_card", "gin_bonus": "gin_bonus", "undercut_bonus": "undercut_bonus"}
    asked = [f"{ours}={given[theirs]}" for ours, theirs in options.items() if theirs in given]
    rules = GAME.rules(",".join([OPENSPIEL.name, *asked, f"upcard_limit={bool(given.get('oklahoma'))}"]))
    play = _Play(record, rules, [set(cards[:10]), set(cards[10:])], upcard)
    try:
        winner, points = play.to_the_end()
    except EndedError:
        if record.forfeited is None:
            raise
        winner, points = None, 0
        play.moves.append(GinMove(record.forfeited, "forfeits"))
    if record.returns and record.returns[winner or 0] != points:
        log.warn(line, f"the play does not give the Returns() of {list(record.returns)}; the points are by the rules")
    players, dealt = record.players(log, 2), [cards[:10], cards[10:]]
    yield (
        line,
        GinHand(
            players=players,
            rules=GAME.describe(play.rules),
            game=line,
            dealt=dealt,
            starter=0,
            upcard=upcard,
            moves=play.moves,
            winner=winner,
            points=points,
        ),
    )
