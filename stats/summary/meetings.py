"""Head to head: how often each player finished ahead of each other."""

from collections.abc import Sequence

import polars as pl

from stats.estimation.estimates import Estimate, Measure, Observations, estimates_of

AHEAD = Measure(
    "Finished ahead",
    "Of the games that both sat in, those in which the row's player finished ahead of the column's. A tie is a half.",
)


def head_to_head(results: pl.DataFrame, players: Sequence[str]) -> dict[tuple[str, str], Estimate]:
    """How often each player finished ahead of each other. A pair that never met is left out."""
    rows = results.filter(pl.col("player").is_in(list(players)))
    rivals = rows.select("contest", theirs="score", rival=pl.col("player").cast(pl.Enum(players)).to_physical())
    score, theirs = pl.col("score"), pl.col("theirs")
    pairs = rows.join(rivals, on="contest").filter(
        pl.col("player").cast(pl.Enum(players)).to_physical() != pl.col("rival")
    )
    pairs = pairs.select(
        "player", "rival", game_id="cluster", hand_id="contest", ahead=(score > theirs) + (score == theirs) / 2
    )
    if pairs.is_empty():
        return {}
    found = estimates_of(Observations(pairs, {"rival": ["ahead"]}), {"ahead": AHEAD})
    figures = found.drop_nulls("player").select("player", "level", "n", "value", "low", "high").rows()
    return {(player, players[rival]): Estimate(*estimate) for player, rival, *estimate in figures}
