"""PHH hands gathered into columns. Their actions are still text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import polars as pl

from cardtable.games.holdem.events import CHIPS, Forced, Limit
from logparse.files.decoding import LogText
from logparse.formats.holdem.phh.documents import Document, FieldError
from logparse.holdem import transcript as t

LIMITS = {"NT": int(Limit.NO_LIMIT), "FT": int(Limit.FIXED_LIMIT), "PT": int(Limit.POT_LIMIT)}

# `hand` is mostly a count that starts again in each session. One this long is a site's id.
_SHORTEST_ID = 7
_MOST_LISTED = 100  # players; the replay says how many may really play
_FACTS = (
    *("source", "hand", "time", "site", "number", "table", "tournament", "unit", "limit", "button", "small_blind"),
    *("big_blind", "small_bet", "big_bet", "added", "rake", "unpaid"),
)
_TYPES = {**t.SEATS, **t.STEPS, "text": pl.String()}

Amounts = tuple[int | None, ...]


class Columns:
    """Each hand adds some values to each column. That is several times as fast as adding rows."""

    def __init__(self, *names: str) -> None:
        self._columns: dict[str, list[Any]] = {name: [] for name in names}
        self._hands: list[tuple[int, int, int]] = []

    def add(self, source: int, hand: int, *columns: Sequence[Any]) -> None:
        self._hands.append((source, hand, len(columns[0])))
        for column, values in zip(self._columns.values(), columns, strict=True):
            column += values

    def frame(self) -> pl.DataFrame:
        sources, hands, lengths = np.array(self._hands, np.int32).reshape(-1, 3).T
        places = {"source": np.repeat(sources, lengths), "hand": np.repeat(hands, lengths)}
        own = {name: pl.Series(values, dtype=_TYPES[name]) for name, values in self._columns.items()}
        return pl.DataFrame({**places, "line": places["hand"], **own})


class Rows:
    """`posts` go before a hand's `actions`, and its `later_runs` and `payments` after them."""

    def __init__(self) -> None:
        self.hands: list[tuple[Any, ...]] = []
        self.seats, self.seen_late = Columns("seat", "player", "stack", "net"), Columns("seat")
        self.posts, self.payments = Columns("seat", "amount", "number"), Columns("kind", "seat", "amount")
        self.actions, self.later_runs = Columns("line", "text"), Columns("text", "run", "number")

    def add(self, log: LogText, document: Document, variant: str) -> None:
        """Nothing is added of a hand that has a `FieldError`."""
        fields, place, stacks = document.fields, (log.source, document.line), document.amounts("starting_stacks")
        if not 2 <= (players := len(stacks)) <= _MOST_LISTED or any(one is not None and one <= 0 for one in stacks):
            raise FieldError("starting_stacks", "a list of two or more amounts above 0")
        given = "players" in fields
        names = document.texts("players", players) if given else [f"{log.path.stem}/{seat}" for seat in range(players)]
        dead = document.amounts("_dead_blinds", players) if "_dead_blinds" in fields else (0,) * players
        posts, small, big = _posts(
            document.amounts("antes", players), dead, document.amounts("blinds_or_straddles", players)
        )
        nets, payments = _results(document, stacks)
        actions, later = document.texts("actions"), list(_later_runs(fields.get("_later_runs", [])))
        seen_late, number = document.seats("_seen_late", players), document.word("hand")
        site, currency = document.word("venue"), document.word("currency")
        facts = (
            document.time(),
            site if number and len(number) >= _SHORTEST_ID else None,
            number,
            document.word("table"),
            document.word("_tournament"),
            currency or document.word("_unit") or CHIPS,
            LIMITS["PT" if fields.get("_pot_limit") else variant],
            players - 1,
            small,
            big or document.amount("min_bet") or document.amount("small_bet"),
            document.amount("small_bet"),
            document.amount("big_bet"),
            document.amount("_added"),
            # PHH has no field for a rake, so a room's hand may have one unsaid.
            document.amount("_rake") or (None if site or currency or "winnings" in fields else 0),
            nets[0] is None and not payments,
        )
        self.hands.append((*place, *facts))
        self.seats.add(*place, range(players), names, stacks, nets)
        self.actions.add(*place, document.action_lines(actions), actions)
        for columns, rows in ((self.posts, posts), (self.payments, payments), (self.later_runs, later)):
            if rows:
                columns.add(*place, *zip(*rows, strict=True))
        if seen_late:
            self.seen_late.add(*place, seen_late)

    def hands_frame(self) -> pl.DataFrame:
        return pl.DataFrame(self.hands, {name: t.HANDS[name] for name in _FACTS}, orient="row").with_columns(terse=True)


@lru_cache(maxsize=256)
def _posts(antes: Amounts, dead: Amounts, blinds: Amounts) -> tuple[list[tuple[int, int, int]], int | None, int | None]:
    """Each post's seat, amount and kind; and the two blinds. Heads-up, the lists are the other way round."""
    if None in antes or None in blinds:
        raise FieldError("antes" if None in antes else "blinds_or_straddles", "a list of finite amounts")
    seats = (1, 0) if len(antes) == 2 else range(len(antes))

    def paying(amounts: Iterable[int | None]) -> list[tuple[int, int]]:
        return [(seat, amount) for seat, amount in zip(seats, amounts, strict=True) if amount]

    live = [(seat, blind) for seat, blind in paying(blinds) if blind > 0]
    small = live[:1] if len(live) > 1 else []
    big = live[len(small) :][:1]
    kinds = {
        Forced.ANTE: paying((ante or 0) - (part or 0) for ante, part in zip(antes, dead, strict=True)),
        Forced.SMALL_BLIND: small,
        Forced.BIG_BLIND: big,
        Forced.STRADDLE: live[2:],
        Forced.DEAD_BLIND: paying(dead),
        Forced.ENTRY_BLIND: [(seat, -blind) for seat, blind in paying(blinds) if blind < 0],
    }
    posts = [(seat, amount, int(kind)) for kind, paid in kinds.items() for seat, amount in paid]
    return posts, small[0][1] if small else None, big[0][1] if big else None


def _results(document: Document, stacks: Amounts) -> tuple[Sequence[int | None], list[tuple[int, int, int]]]:
    """Each seat's net if the stacks give it, and the kind, seat and amount of each payment that is stated."""
    fields, players = document.fields, len(stacks)
    ends = document.amounts("finishing_stacks", players) if "finishing_stacks" in fields else (None,)
    cashed = document.seats("_cashed_out", players)
    if None not in ends and None not in stacks:
        nets = [(end or 0) - (stack or 0) for end, stack in zip(ends, stacks, strict=True)]
        return nets, [(t.CASH_OUT, seat, 0) for seat in cashed]
    won = document.amounts("winnings", players) if "winnings" in fields else ()
    payments = [(t.CASH_OUT if seat in cashed else t.COLLECT, seat, one) for seat, one in enumerate(won) if one]
    return [None] * players, payments


def _later_runs(runs: object) -> Iterator[tuple[str, int, int]]:
    """The deals of a second run-out and any more, which PHH has no words for, each with its run and street."""
    if not isinstance(runs, list) or not all(isinstance(run, str) and 0 < len(run.split()) <= 3 for run in runs):
        raise FieldError("_later_runs", "a list of strings, each with a run's last streets")
    for run, streets in enumerate(map(str.split, runs[: t.MOST_RUNS]), 2):
        yield from ((f"d db {cards}", run, street) for street, cards in enumerate(streets, 4 - len(streets)))
