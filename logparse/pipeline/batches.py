"""Parts regrouped for replay, so that all the views of a game meet in one batch."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from logparse.formats.interface import GAME_LOGS, PLACE, Transcript
from logparse.pipeline.identity import link_games
from logparse.pipeline.parts import Part

_GAME = ["source", "game"]


@dataclass
class Batch:
    """A part, less the games that `leave` it and with those that `join` it. Its ids start at `first_id`."""

    home: Part
    first_id: int
    leave: pl.DataFrame | None = None
    join: list[tuple[Part, pl.DataFrame]] = field(default_factory=list)

    def load(self) -> Transcript:
        pieces = [self.home.load() if self.leave is None else _select(self.home, self.leave, wanted=False)]
        pieces += [_select(part, games, wanted=True) for part, games in self.join]
        return {name: pl.concat(piece[name] for piece in pieces) for name in pieces[0]}


def plan_batches(parts: Sequence[Part]) -> list[Batch]:
    """The batches of one game's parts. A game goes to the first part that has a view of it."""
    batches = [Batch(part, 0) for part in parts]
    sizes = [part.hands for part in parts]
    for (at, to), moving in _moves(parts).partition_by("at", "to", as_dict=True).items():
        games, left = moving.select(_GAME).unique(), batches[at].leave
        batches[at].leave = games if left is None else pl.concat([left, games])
        batches[to].join.append((parts[at], games))
        sizes[at], sizes[to] = sizes[at] - len(moving), sizes[to] + len(moving)
    for batch, first_id in zip(batches, np.cumsum([0, *sizes]).tolist(), strict=False):
        batch.first_id = first_id
    return [batch for batch, size in zip(batches, sizes, strict=True) if size]


def _moves(parts: Sequence[Part]) -> pl.DataFrame:
    """The hands that are `at` one part and belong `to` another."""
    identity = GAME_LOGS[parts[0].game].identity
    none = pl.DataFrame(schema={"at": pl.Int32, "to": pl.Int32})
    if identity is None or len(parts) == 1:
        return none
    keys = [part.frame("hands").select(*_GAME, identity=identity).collect() for part in parts]
    identities = np.concatenate([hands["identity"].drop_nulls().unique().to_numpy() for hands in keys])
    identities.sort()
    shared = pl.Series(identities[1:][identities[1:] == identities[:-1]]).unique()
    if shared.is_empty():
        return none
    hands = pl.concat(hands.with_columns(at=pl.lit(at, pl.Int32)) for at, hands in enumerate(keys))
    touched = hands.filter(pl.col("identity").is_in(shared.implode()))["at"].unique()
    linked = link_games(hands.filter(pl.col("at").is_in(touched.implode())))
    return linked.select(*_GAME, "at", to=pl.col("at").min().over("whole_game")).filter(pl.col("at") != pl.col("to"))


def _select(part: Part, games: pl.DataFrame, wanted: bool) -> Transcript:
    transcript = part.load()
    hands = transcript["hands"].join(games, on=_GAME, how="semi" if wanted else "anti").select(PLACE)
    return {name: rows.join(hands, on=PLACE, how="semi", maintain_order="left") for name, rows in transcript.items()}
