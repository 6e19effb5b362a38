"""A hand of hold'em, plainly described."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from types import MappingProxyType
from typing import Literal, NamedTuple, TypeAlias

import polars as pl

from cardtable.games.holdem.events import CHIPS, Forced
from cardtable.games.holdem.rules import MOST_PLAYERS
from cardtable.rules.cards import Card
from cardtable.runtime.errors import unknown
from logparse.formats.interface import Transcript, conform
from logparse.games.hand import NUMBERS, Check, Hand, are_cards, each_move, flat, known_verbs, member, within
from logparse.games.holdem import transcript as t
from logparse.games.holdem.tabulate import ROOM_RULES
from logparse.tables import MONEY

Amount: TypeAlias = int | Decimal

_LIMITS = {name: limit for limit, name in ROOM_RULES.items()}
_POSTS = {f"posts {kind}": int(kind) for kind in Forced}
_KINDS = dict.fromkeys(_POSTS, t.POST) | {"folds": t.FOLD, "checks": t.CHECK, "mucks": t.MUCK}
_KINDS |= {"calls": t.CALL, "bets": t.BET, "raises to": t.RAISE_TO, "shows": t.SHOW, "deals": t.BOARD}
_MOVE = pl.Struct({"seat": pl.Int64, "verb": pl.String, "amount": MONEY, "cards": NUMBERS})
_SEATS = pl.col("seats")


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
    `number` counts once, however many files hold it. As columns, `dealt` and `won` are lists by seat.
    """

    game_name = "holdem"
    columns = MappingProxyType(
        {
            "moves": pl.List(_MOVE),
            "button": pl.Int64(),
            "dealt": pl.List(NUMBERS),
            "rake": MONEY,
            **dict.fromkeys(("stacks", "won", "bets"), pl.List(MONEY)),
            **dict.fromkeys(("unit", "site", "number"), pl.String()),
        }
    )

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

    def values(self) -> dict[str, object]:
        seats = range(len(self.players))
        if strangers := {*self.dealt, *(self.won or ())} - {*seats}:
            raise ValueError(f"expected a seat from 0 to {len(seats) - 1}, found {strangers.pop()!r}")
        by_seat = {
            name: given and [given.get(seat) for seat in seats]
            for name, given in (("dealt", self.dealt), ("won", self.won))
        }
        texts = {name: str(text) for name in ("unit", "site", "number") if (text := getattr(self, name)) is not None}
        return super().values() | {name: [] if its == {} else its for name, its in by_seat.items()} | texts

    @classmethod
    def rules_for(cls, rules: str, _players: int) -> str:
        if (rules or "no-limit") not in _LIMITS:
            raise unknown("limit", rules, _LIMITS)
        return rules or "no-limit"

    @classmethod
    def checks(cls) -> Iterator[Check]:
        uneven = ~_SEATS.is_between(2, MOST_PLAYERS) | (pl.col("stacks").list.len() != _SEATS)
        uneven |= pl.any_horizontal(pl.col("dealt", "won").list.len() > _SEATS)
        yield Check(uneven, pl.lit(f"hold'em has 2 to {MOST_PLAYERS} players, and a stack for each or for none"))
        yield Check(pl.col("won").is_null() & (pl.col("rake") > 0), pl.lit("a hand with a rake must say who won"))
        yield within("a seat", pl.concat_list("button", member("moves", "seat")), 0, _SEATS)
        yield known_verbs(list(_KINDS))
        given = (pl.col(name).fill_null([]) for name in ("stacks", "won", "bets"))
        yield within("an amount", pl.concat_list("rake", member("moves", "amount"), *given), 0, t.MOST_MONEY // t.ONE)
        for cards, most in ((pl.col("dealt"), 2), (member("moves", "cards"), 3)):
            yield are_cards(flat(cards))
            count = cards.list.eval(pl.element().list.len()).list.max()
            yield Check(count > most, pl.format(f"expected at most {most} cards, found {{}}", count))

    @classmethod
    def transcript(cls, hands: pl.DataFrame) -> Transcript:
        hands, verb = hands.with_columns(line="hand"), pl.col("verb")
        seats = hands.drop("moves").with_columns(seat=pl.int_ranges("seats")).explode("seat", empty_as_null=False)
        seats = seats.with_columns(
            pl.col("players", "stacks", "dealt", "won").list.get(pl.col("seat"), null_on_oob=True)
        )
        moves = each_move(hands).with_columns(
            kind=verb.replace_strict(_KINDS),
            number=verb.replace_strict(_POSTS, default=None),
            amount=_millionths(pl.col("amount")),
            cards=_packed(pl.col("cards"), 3),
        )
        won = conform(seats.drop_nulls("won"), t.STEPS, kind=t.COLLECT, number=None, amount=_millionths(pl.col("won")))
        small_bet, big_bet = (_millionths(pl.col("bets").list.get(place, null_on_oob=True)) for place in range(2))
        facts = {"rules": None, "limit": pl.col("rules").replace_strict(_LIMITS), "rake": _millionths(pl.col("rake"))}
        dealt = {
            "player": pl.col("players"),
            "stack": _millionths(pl.col("stacks")),
            "cards": _packed(pl.col("dealt"), 2),
        }
        return {
            "hands": conform(
                hands, t.HANDS, **facts, small_bet=small_bet, big_bet=big_bet, unpaid=pl.col("won").is_null()
            ),
            "seats": conform(seats, t.SEATS, **dealt),
            "steps": pl.concat([conform(moves, t.STEPS), won]),
            "unread": t.UNREAD.to_frame(),
        }


def _millionths(amount: pl.Expr) -> pl.Expr:
    return amount.to_physical().cast(pl.Int64)


def _packed(cards: pl.Expr, most: int) -> pl.Expr:
    digits = (cards.list.get(place, null_on_oob=True) + 1 for place in range(most))
    return pl.sum_horizontal(digit * (1 << t.CARD_BITS * place) for place, digit in enumerate(digits))
