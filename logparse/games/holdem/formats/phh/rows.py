"""PHH hands gathered into columns. Their actions and times are still text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
import polars as pl

from cardtable.games.holdem.events import CHIPS, Forced, Limit
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.phh.documents import Document
from logparse.games.holdem.formats.phh.model import Hand, time_text
from logparse.games.holdem.formats.tokens import CURRENCIES
from logparse.pipeline.names import composed

LIMITS = {"NT": int(Limit.NO_LIMIT), "FT": int(Limit.FIXED_LIMIT), "PT": int(Limit.POT_LIMIT)}

# `hand` is mostly a count or a name that comes again at each table. One like this is a site's id.
_SITES_ID = re.compile(r"\d{7}|^(?=.*\d)[A-Za-z\d]{10,}$")
_FACTS = {
    name: t.HANDS.get(name, pl.String())
    for name in (
        *("source", "hand", "stamp", "site", "number", "table", "tournament", "unit", "limit", "button"),
        *("small_blind", "big_blind", "small_bet", "big_bet", "added", "rake", "unpaid", "whole_antes"),
    )
}
_TYPES = {**t.SEATS, **t.STEPS, "text": pl.String()}

Amounts = tuple[int, ...]
Post = tuple[int, int, int]  # seat, amount and kind


class Columns:
    """Each hand adds some values to each column. That is several times as fast as adding rows."""

    def __init__(self, *names: str) -> None:
        self._columns: dict[str, list[object]] = {name: [] for name in names}
        self._hands: list[tuple[int, int, int]] = []

    def add(self, source: int, hand: int, *columns: Sequence[object]) -> None:
        self._hands.append((source, hand, len(columns[0])))
        for column, values in zip(self._columns.values(), columns, strict=True):
            column += values

    def frame(self) -> pl.DataFrame:
        sources, hands, lengths = np.array(self._hands, np.int32).reshape(-1, 3).T
        places = {"source": np.repeat(sources, lengths), "hand": np.repeat(hands, lengths)}
        own = {name: pl.Series(values, dtype=_TYPES[name]) for name, values in self._columns.items()}
        return pl.DataFrame({**places, "line": places["hand"], **own})


class Rows:
    """One hand's rows for a transcript.

    `posts` go before a hand's `actions`, and its `later_runs` and `payments` after them.
    """

    def __init__(self) -> None:
        self.hands: list[tuple[object, ...]] = []
        self.seats, self.seen_late = Columns("seat", "player", "stack", "net"), Columns("seat")
        self.posts, self.payments = Columns("seat", "amount", "number"), Columns("kind", "seat", "amount")
        self.actions, self.later_runs = Columns("line", "text"), Columns("text", "run", "number")

    def add(self, source: int, stem: str, document: Document, variant: str) -> None:
        """Add a hand, or raise `FieldError`. A player with no name is called after `stem`."""
        hand, place = Hand.of(document.fields), (source, document.line)
        players = len(stacks := hand.starting_stacks)
        names = [name or f"{stem}/{seat}" for seat, name in enumerate(hand.players or [""] * players)]
        least_bet = (hand.small_bet or hand.min_bet) if variant == "FT" else (hand.min_bet or hand.small_bet)
        posts, small, big = _posts(*_forced_bets(hand), least_bet, hand.no_small_blind)
        posts = _trimmed(posts, stacks) if hand.ante_trimming_status else posts
        nets, payments = _results(hand)
        # PHH has no field for a rake, so a hand whose results are stated may have one unsaid.
        may_be_raked = hand.venue or hand.currency or hand.currency_symbol or hand.winnings or hand.finishing_stacks
        symbol = hand.currency_symbol
        facts = (
            time_text(document.fields),
            hand.venue if hand.hand and _SITES_ID.search(hand.hand) else None,
            hand.hand,
            hand.table,
            hand.tournament,
            hand.currency or hand.unit or (symbol and CURRENCIES.get(symbol, symbol)) or CHIPS,
            LIMITS["PT" if hand.pot_limit else variant],
            players - 1,
            small,
            big or least_bet,
            least_bet,
            hand.big_bet if variant == "FT" else None,
            hand.added,
            hand.rake or (None if may_be_raked else 0),
            nets[0] is None and not payments,
            not hand.ante_trimming_status,
        )
        self.hands.append((*place, *facts))
        self.seats.add(*place, range(players), list(map(composed, names)), stacks, nets)
        self.actions.add(*place, document.action_lines(hand.actions), hand.actions)
        later = list(_later_runs(hand.later_runs))
        for columns, rows in ((self.posts, posts), (self.payments, payments), (self.later_runs, later)):
            if rows:
                columns.add(*place, *zip(*rows, strict=True))
        if hand.seen_late:
            self.seen_late.add(*place, [player - 1 for player in hand.seen_late])

    def hands_frame(self) -> pl.DataFrame:
        return pl.DataFrame(self.hands, _FACTS, orient="row").with_columns(terse=True)


def _forced_bets(hand: Hand) -> tuple[Amounts, Amounts, Amounts]:
    """The antes, dead blinds and live blinds by seat. Heads-up, PHH lists them the other way round."""
    players = len(hand.starting_stacks)
    order = -1 if players == 2 else 1
    antes = (hand.antes if isinstance(hand.antes, list) else [hand.antes] * players)[::order]
    blinds = hand.blinds_or_straddles[::order]
    return tuple(antes), tuple((hand.dead_blinds or [0] * players)[::order]), tuple(blinds)


@lru_cache(maxsize=256)
def _posts(
    antes: Amounts, dead: Amounts, blinds: Amounts, least_bet: int | None, no_small_blind: bool
) -> tuple[list[Post], int | None, int | None]:
    """The posts, and the two blinds."""
    seats = (1, 0) if len(antes) == 2 else range(len(antes))

    def paying(amounts: Iterable[int]) -> list[tuple[int, int]]:
        by_seat = list(amounts)
        return [(seat, by_seat[seat]) for seat in seats if by_seat[seat]]

    live = [(seat, blind) for seat, blind in paying(blinds) if blind > 0]
    # The first two places are the blinds. Where one is empty, the big blind is the post that equals the least bet.
    if min(blinds[:2]) > 0 and not no_small_blind:
        live[:2] = sorted(live[:2], key=lambda post: post[1])
        small = live[:1]
    else:
        small = live[:1] if len(live) > 1 and live[0][1] < live[1][1] == least_bet else []
    big = live[len(small) :][:1]
    kinds = {
        Forced.ANTE: paying(ante - part for ante, part in zip(antes, dead, strict=True)),
        Forced.SMALL_BLIND: small,
        Forced.BIG_BLIND: big,
        Forced.STRADDLE: live[len(small) + 1 :],
        Forced.DEAD_BLIND: paying(dead),
        Forced.ENTRY_BLIND: [(seat, -blind) for seat, blind in paying(blinds) if blind < 0],
    }
    posts = [(seat, amount, int(kind)) for kind, paid in kinds.items() for seat, amount in paid]
    return posts, small[0][1] if small else None, big[0][1] if big else None


def _trimmed(posts: list[Post], stacks: Sequence[int | None]) -> list[Post]:
    """The antes without the part of the largest that nobody matches, which comes back too late to go toward a blind."""
    antes = {seat: min(ante, stacks[seat] or ante) for seat, ante, kind in posts if kind == Forced.ANTE}
    matched = sorted([0, 0, *antes.values()])[-2]

    def most(seat: int, kind: int) -> int:
        return matched if kind == Forced.ANTE else (stacks[seat] or t.MOST_MONEY) - antes.get(seat, 0)

    return [(seat, min(amount, most(seat, kind)), kind) for seat, amount, kind in posts]


def _results(hand: Hand) -> tuple[Sequence[int | None], list[tuple[int, int, int]]]:
    """Each seat's net if the stacks give it, and the kind, seat and amount of each payment that is stated."""
    stacks, ends, cashed = hand.starting_stacks, hand.finishing_stacks, [player - 1 for player in hand.cashed_out]
    if ends and None not in ends and None not in stacks:
        nets = [(end or 0) - (stack or 0) for end, stack in zip(ends, stacks, strict=True)]
        return nets, [(t.CASH_OUT, seat, 0) for seat in cashed]
    won = enumerate(hand.winnings or ())
    return [None] * len(stacks), [(t.CASH_OUT if seat in cashed else t.COLLECT, seat, one) for seat, one in won if one]


def _later_runs(runs: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """The deals of a second run-out and any more, which PHH has no words for, each with its run and street."""
    for run, streets in enumerate(map(str.split, runs), 2):
        yield from ((f"d db {cards}", run, street) for street, cards in enumerate(streets, 4 - len(streets)))
