"""Each result as what the cards gave and what the player did.

Luck is a weighted sum of figures whose mean is zero however anyone plays, so taking it away biases nothing. The weights
are those that best predict the results, and each half of the games is weighted by a fit to the other half.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from cardtable.players.schema import Strategy
from logparse.tables import EventTables
from stats.estimation.estimates import Estimate, Measure, Observations, estimates_of
from stats.models.examples import singly
from stats.models.positions import SEAT
from stats.models.regression import fit_linear
from stats.review.coach import COACHES
from stats.review.hands import own_seats

_PRIOR_HANDS = 60
_OWN_HANDS = 200  # one with so many has weights of its own, since cards are worth more to some styles
_RUN_OF_GAMES = 12  # kept in one half, so that mirrored games of up to four seats are too
_PARTS = {name: Measure(name, "", "mean") for name in ("result", "luck", "skill")}


@dataclass(frozen=True)
class LuckAndSkill:
    """A player's mean `result` in a game is `luck` plus `skill`."""

    player: str
    result: Estimate
    luck: Estimate
    skill: Estimate


def split(game: str, tables: EventTables, strategy: Strategy) -> pl.DataFrame:
    """A row for each seat with its `player`, `game_id`, `result`, `luck` and `skill`, and what was `dealt`."""
    usual = COACHES[game].usual_worth
    rows = COACHES[game].luck_figures(tables, strategy).join(own_seats(tables), on=SEAT).sort(SEAT)
    rows = rows.with_columns(
        pl.col("result").cast(pl.Float64), own=pl.col("result") - pl.col("result").mean().over("player")
    )
    features, start = rows.select(*usual).to_numpy().astype(np.float64), np.array(list(usual.values()))
    scale = features.std(axis=0).clip(1e-9) if len(rows) else np.ones(len(usual))
    examples = singly(rows, features / scale, "own")
    first, luck = (rows["game_id"].rank("dense").to_numpy() - 1) // _RUN_OF_GAMES % 2 == 0, np.zeros(len(rows))
    regulars = rows.with_row_index().filter(pl.len().over("player") >= _OWN_HANDS).group_by("player").agg("index")
    for half in (first, ~first):
        pooled = fit_linear(examples.where(~half), start * scale, _PRIOR_HANDS)
        luck[half] = examples.features[half] @ pooled
        for own in (places.to_numpy() for places in regulars["index"]):
            weights = fit_linear(examples.where(own[~half[own]]), pooled, _PRIOR_HANDS)
            luck[own[half[own]]] = examples.features[own[half[own]]] @ weights
    rows = rows.with_columns(luck=luck, dealt=features[:, 0]).with_columns(skill=pl.col("result") - pl.col("luck"))
    return rows.select(*SEAT, "player", "game_id", "dealt", *_PARTS)


def luck_and_skill(seats: pl.DataFrame) -> list[LuckAndSkill]:
    """Each player's luck and skill, from `split`, the most skilful first."""
    if seats.is_empty():
        return []
    hands_a_game = (pl.len() / pl.struct("game_id", "seat").n_unique()).over("player")
    rows = seats.with_columns(pl.col(*_PARTS) * hands_a_game)
    found = estimates_of(Observations(rows, {"": list(_PARTS)}), _PARTS).drop_nulls("player")
    parts: dict[str, dict[str, Estimate]] = {}
    for player, part, *figures in found.select("player", "measure", "n", "value", "low", "high").rows():
        parts.setdefault(player, {})[part] = Estimate(*figures)
    return sorted((LuckAndSkill(player, **its) for player, its in parts.items()), key=lambda one: -one.skill.value)


def share_of_games_needed(seats: pl.DataFrame) -> float | None:
    """The variance of a player's skill from game to game, over that of its results."""
    games = seats.group_by("player", "game_id", "seat", maintain_order=True).agg(pl.col("result", "skill").sum())
    spreads = games.select(
        ((part := pl.col(name)) - part.mean().over("player")).pow(2).sum() for name in ("skill", "result")
    )
    adjusted, raw = spreads.row(0)
    return float(adjusted / raw) if len(games) >= games["player"].n_unique() + 20 and raw else None
