"""Choosing the hands that statistics are taken over."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import partial

import polars as pl
import polars.selectors as cs

from cardtable.games.registry import GAMES
from cardtable.runtime.errors import UsageError, unknown
from logparse.pipeline.names import composed
from logparse.tables import EventTables, LazyEventTables
from stats.summary.analysis import ANALYSES


@dataclass(frozen=True)
class Selection:
    """A choice of hands.

    A hand must be of one of `games`, and seat one of `players` and one of `opponents`. An empty list asks nothing.

    The dates are in UTC, and both days are included. A hand with no time passes neither. `where` is a condition in SQL
    on the hand's row of `deals`. With `positions`, one of the `players`, or else the logs' owner, must sit in one.
    """

    games: Sequence[str] = ()
    players: Sequence[str] = ()
    opponents: Sequence[str] = ()
    since: date | None = None
    until: date | None = None
    where: str = ""
    positions: Sequence[str] = ()

    def __post_init__(self) -> None:
        for key in ("games", "players", "opponents", "positions"):
            if isinstance(name := getattr(self, key), str):
                object.__setattr__(self, key, (name,))
        object.__setattr__(self, "games", tuple(GAMES[name].name for name in self.games))
        object.__setattr__(self, "positions", tuple(map(_position_named, self.positions)))
        for key in ("players", "opponents"):
            object.__setattr__(self, key, tuple(map(composed, getattr(self, key))))

    def describe(self) -> str:
        lists = {"games": self.games, "players": self.players, "against": self.opponents, "in": self.positions}
        parts = [f"{what}: {', '.join(names)}" for what, names in lists.items() if names]
        bounds = {"since": self.since, "until": self.until, "where": self.where}
        return "; ".join(parts + [f"{what} {bound}" for what, bound in bounds.items() if bound])

    def shows(self, player: pl.Expr) -> pl.Expr:
        """Whether a player's figures are wanted. An opponent's are not, unless they are asked for as a player too."""
        return player.is_in(list(self.players)) if self.players else ~player.is_in(list(self.opponents))

    def apply(self, game: str, tables: EventTables) -> EventTables | None:
        """The tables of the chosen hands, or None if there are none."""
        if self.games and game not in self.games:
            return None
        if not (self.players or self.opponents or self.since or self.until or self.where or self.positions):
            return tables
        deals = _fitting(game, tables["deals"], self.where) if self.where else tables["deals"]
        if self.since:
            deals = deals.filter(pl.col("time") >= _midnight(self.since))
        if self.until:
            deals = deals.filter(pl.col("time") < _midnight(self.until) + timedelta(days=1).total_seconds())
        for names in filter(None, (self.players, self.opponents)):
            seated = tables["seats"].filter(pl.col("player").is_in(list(names)))
            deals = deals.join(seated, on="hand_id", how="semi")
        if self.positions:
            deals = deals.join(self._in_position(game, tables), on="hand_id", how="semi")
        return only(tables, deals["hand_id"]) if len(deals) else None

    def _in_position(self, game: str, tables: EventTables) -> pl.DataFrame:
        if not (positions := ANALYSES[game].positions):
            return tables["seats"].clear()
        seats = positions(tables).join(tables["seats"], on=["hand_id", "seat"])
        meant = pl.col("player").is_in(list(self.players)) if self.players else pl.col("as_hero")
        return seats.filter(meant, pl.col("position").is_in(list(self.positions)))


def _position_named(text: str) -> str:
    """A position, by its name in any case or its usual short form."""
    short = {"Early": "ep utg", "Middle": "mp", "Cutoff": "co", "Button": "btn", "Small blind": "sb", "Big blind": "bb"}
    word = re.sub(r"[\s_-]", "", text).lower()
    for name, forms in short.items():
        if word in (name.replace(" ", "").lower(), *forms.split()):
            return name
    raise unknown("position", text, [name.lower() for name in short])


def only(tables: EventTables, hand_ids: pl.Series) -> EventTables:
    def rows_of(name: str) -> pl.DataFrame:
        return tables[name].filter(pl.col("hand_id").is_in(hand_ids.implode()))

    return LazyEventTables(**{name: partial(rows_of, name) for name in tables})


def by_kind(tables: EventTables, kind: pl.Expr | None) -> dict[int, EventTables]:
    """The tables of each kind of hand, where `kind` tells it from a hand's row of `deals`."""
    if kind is None:
        return {0: tables}
    hands = tables["deals"].group_by(kind.alias("kind")).agg("hand_id").sort("kind")
    return {level: only(tables, ids) if len(hands) > 1 else tables for level, ids in zip(*hands, strict=True)}


def commonest_kind(kinds: Mapping[int, EventTables], players: Sequence[str]) -> int:
    """The kind in which those players, or else all, have the most seats."""
    wanted = pl.col("player").is_in(list(players)) if players else pl.lit(True)
    return max(kinds, key=lambda kind: len(kinds[kind]["seats"].filter(wanted)))


def sample(tables: EventTables, share: float) -> EventTables:
    """About that share of the games, spread evenly through them."""
    if share >= 1:
        return tables
    game = pl.col("game_id").rank("dense").cast(pl.Int64) - 1
    return only(tables, tables["deals"].filter((game * share).floor() > ((game - 1) * share).floor())["hand_id"])


def _fitting(game: str, deals: pl.DataFrame, condition: str) -> pl.DataFrame:
    try:
        return deals.with_columns((cs.enum() | cs.categorical()).cast(pl.String)).filter(pl.sql_expr(condition))
    except pl.exceptions.PolarsError as error:
        cause = str(error).splitlines()[0].partition("; valid columns")[0]
        raise UsageError(
            f"the condition fails on {game} ({cause}); its deals have {', '.join(deals.columns)}"
        ) from None


def _midnight(day: date) -> float:
    return datetime.combine(day, time(), UTC).timestamp()
