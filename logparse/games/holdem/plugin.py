"""A hand of hold'em, plainly described."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal, NamedTuple, TypeAlias

from cardtable.games.holdem.events import CHIPS, Forced, Limit
from cardtable.games.holdem.rules import MOST_PLAYERS
from cardtable.rules.cards import Card
from cardtable.runtime.errors import unknown
from logparse.games.holdem import transcript as t
from logparse.games.holdem.tabulate import ROOM_RULES
from logparse.plugins.hand import Hand, Row, given, require, require_cards

Amount: TypeAlias = int | Decimal

_LIMITS = {name: limit for limit, name in ROOM_RULES.items()}
_BARE = {"folds": t.FOLD, "checks": t.CHECK, "mucks": t.MUCK}
_WITH_AMOUNT = {"calls": t.CALL, "bets": t.BET, "raises to": t.RAISE_TO}
_POSTS = {f"posts {kind}": int(kind) for kind in Forced}
_WITH_CARDS = {"shows": (t.SHOW, 2), "deals": (t.BOARD, 3)}


class HoldemMove(NamedTuple):
    """A move in a hand of hold'em.

    A post, call or bet gives what it adds, and a raise the seat's whole bet on the street. `deals` has no seat.
    """

    seat: int | None
    verb: Literal[
        "posts ante",
        "posts dead blind",
        "posts small blind",
        "posts big blind",
        "posts straddle",
        "posts entry blind",
        "folds",
        "checks",
        "calls",
        "bets",
        "raises to",
        "deals",
        "shows",
        "mucks",
    ]
    amount: Amount | None = None
    cards: Sequence[Card] = ()


@dataclass(frozen=True, kw_only=True)
class HoldemHand(Hand):
    """A hand of hold'em.

    `rules` is `no-limit`, `pot-limit` or `fixed-limit`, and `bets` are a fixed limit's two sizes.

    `won` is what each seat collects, without any uncalled bet. Without it, the cards decide. A hand with a `site` and a
    `number` counts once, however many files hold it.
    """

    game_name = "holdem"
    frames = t.FRAMES

    moves: Sequence[HoldemMove]
    button: int | None = None
    stacks: Sequence[Amount | None] | None = None
    dealt: Mapping[int, Sequence[Card]] = field(default_factory=dict)
    won: Mapping[int, Amount] | None = None
    rake: Amount = 0
    bets: tuple[Amount, Amount] | None = None
    unit: str = CHIPS
    site: str | None = None
    number: str | None = None

    def rows(self, line: int) -> Iterator[Row]:
        players = len(self.players)
        if not 2 <= players <= MOST_PLAYERS or len(self.stacks or self.players) != players:
            raise ValueError(f"hold'em has 2 to {MOST_PLAYERS} players, and a stack for each or for none")
        if (self.rules or "no-limit") not in _LIMITS:
            raise unknown("limit", self.rules, _LIMITS)
        if self.won is None and self.rake:
            raise ValueError("a hand with a rake must say who won")
        seats = given(self.button, *(move.seat for move in self.moves))
        require("a seat", [*seats, *self.dealt, *(self.won or ())], players)
        small_bet, big_bet = map(_money, self.bets) if self.bets else (None, None)
        yield (
            "hands",
            {
                "limit": _LIMITS.get(self.rules, int(Limit.NO_LIMIT)),
                "button": self.button,
                "small_bet": small_bet,
                "big_bet": big_bet,
                "rake": _money(self.rake),
                "unpaid": self.won is None,
                "unit": str(self.unit),
                **{
                    name: str(text) for name, text in (("site", self.site), ("number", self.number)) if text is not None
                },
            },
        )
        for seat, (player, stack) in enumerate(zip(self.players, self.stacks or [None] * players, strict=True)):
            known = {"stack": None if stack is None else _money(stack), "cards": _packed(self.dealt.get(seat, ()), 2)}
            yield "seats", {"line": line, "seat": seat, "player": player, **known}
        yield from (("steps", {"line": line, "seat": move.seat, **_step(move)}) for move in self.moves)
        for seat, amount in (self.won or {}).items():
            yield "steps", {"line": line, "kind": t.COLLECT, "seat": seat, "amount": _money(amount)}


def _step(move: HoldemMove) -> dict[str, Any]:
    if move.verb in _BARE:
        return {"kind": _BARE[move.verb]}
    if move.verb in _WITH_AMOUNT:
        return {"kind": _WITH_AMOUNT[move.verb], "amount": _money(move.amount)}
    if move.verb in _POSTS:
        return {"kind": t.POST, "number": _POSTS[move.verb], "amount": _money(move.amount)}
    if move.verb not in _WITH_CARDS:
        raise unknown("move", move.verb, [*_POSTS, *_BARE, *_WITH_AMOUNT, *_WITH_CARDS])
    kind, most = _WITH_CARDS[move.verb]
    return {"kind": kind, "cards": _packed(move.cards, most)}


def _money(amount: object) -> int:
    exact = isinstance(amount, int) or (isinstance(amount, Decimal) and amount.is_finite())
    if not (exact and isinstance(amount, int | Decimal) and 0 <= amount < t.MOST_MONEY // t.ONE):
        raise ValueError(f"expected an amount as an int or a Decimal, from 0 to 99,999,999,999, found {amount!r}")
    return t.millionths(amount)


def _packed(cards: Sequence[Card], most: int) -> int:
    require_cards(cards)
    if len(cards) > most:
        raise ValueError(f"expected at most {most} cards, found {len(cards)}")
    return t.packed(cards)
