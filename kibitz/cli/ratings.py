"""Ratings and forfeits as text."""

from collections.abc import Iterable, Mapping, Sequence

from kibitz.cli.terminal import echo, echo_wrapped, show_table
from stats.ratings.game_results import GameResults
from stats.ratings.rating import HEADINGS, Rating

_SHOWN = 30


def show_record(record: GameResults) -> None:
    if record.ratings:
        echo()
        show_ratings(record.ratings[:_SHOWN], "Ratings")
        hidden = len(record.ratings) - _SHOWN
        echo_wrapped(record.explanation + f" --json has {hidden:,} more players." * (hidden > 0))
    show_penalties(record.penalties.to_dicts())


def show_ratings(ratings: Sequence[Rating], title: str, notes: Mapping[str, str] | None = None) -> None:
    pooled = any(one.pool == 2 for one in ratings)
    rows = (
        [one.player + (notes or {}).get(one.player, ""), *one.cells(), *[one.pool or "-"] * pooled] for one in ratings
    )
    show_table(["Player", *HEADINGS, *["Pool"] * pooled], rows, title)


def show_penalties(penalties: Iterable[Mapping[str, object]]) -> None:
    if rows := [[one["player"], one["fault"], one["reason"], f"{one['games']:,}"] for one in penalties]:
        echo()
        show_table(["Player", "Fault", "First reason", "Games"], rows, "Forfeits", left=3)
