"""Stakes as whole numbers, which sort by unit, limit and size and are the same in every batch."""

from decimal import Decimal

import polars as pl

from cardtable.games.holdem.events import CHIPS, PLAY_CHIPS, TOURNAMENT_CHIPS, Limit
from logparse.tables import PLACES

KINDS = ("cash games", "tournaments", "play money")
KIND = pl.col("unit").cast(pl.String).replace_strict({TOURNAMENT_CHIPS: 1, PLAY_CHIPS: 2}, default=0)

_UNITS = (
    *("USD", "EUR", "GBP", "CAD", "AUD", "CHF", "CNY", "INR", "JPY", "RUB", "BRL", "SEK", "USDT", "in other money"),
    *(CHIPS, PLAY_CHIPS, TOURNAMENT_CHIPS),
)
_OTHER = _UNITS.index("in other money")
_FIGURES = 4  # of the big blind that are kept
_SIZES = 20 * 10**_FIGURES


def level(unit: str, limit: str, big_blind: Decimal) -> int:
    """A stake's level in the breakdown. A tournament's blinds keep rising, so all its levels are one stake."""
    millionths = str(int(big_blind.scaleb(PLACES)))
    size = max(len(millionths) - _FIGURES, 0) * 10**_FIGURES + int(millionths[:_FIGURES])
    kind = (_UNITS.index(unit) if unit in _UNITS else _OTHER) * len(Limit) + list(map(str, Limit)).index(limit)
    return int(kind * _SIZES + size * (unit != TOURNAMENT_CHIPS))


def label(stake: int) -> str:
    kind, size = divmod(stake, _SIZES)
    (unit, limit), (zeros, figures) = divmod(kind, len(Limit)), divmod(size, 10**_FIGURES)
    if _UNITS[unit] == TOURNAMENT_CHIPS:
        return f"Tournaments, {Limit(limit)}"
    return f"{Decimal(figures).scaleb(zeros - PLACES).normalize():,f} {_UNITS[unit].replace('_', ' ')}, {Limit(limit)}"


def with_stake(deals: pl.DataFrame) -> pl.DataFrame:
    stakes = deals.select("unit", "limit", "big_blind").unique()
    levels = pl.Series("stake", [level(*row) for row in stakes.rows()], pl.Int32)
    return deals.join(stakes.with_columns(levels), on=stakes.columns, maintain_order="left")
