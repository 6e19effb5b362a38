"""Points, discards, pegging safety and inference in cribbage."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from cardtable.games.cribbage.players.strategy import CribbageModels
from logparse.tables import EventTables
from stats.estimation.estimates import WHO, Observations
from stats.games.cribbage import clues, discards
from stats.games.cribbage.models import judged
from stats.games.cribbage.positions import LoggedPlay, discards_of, plays_of, seats_of
from stats.models.positions import SEAT, Positions
from stats.summary import hidden_cards
from stats.summary.selection import sample

_SOURCES = ("heels", "pegging_points", "hand_points", "crib_points")  # in the order of the stages
_SAFETY = ["conceded", "reply_risk"]
# Inference weighs every hand that the opponent might hold, so it is judged on fewer hands than other games' is.
_FEWER = 4


def observe(tables: EventTables, models: CribbageModels, share: float) -> tuple[pl.DataFrame, list[Observations]]:
    results, plays = _results(tables), plays_of(tables)
    by_role = ["points", "hand_points", "pegging", "net_pegging"]
    observations = [
        Observations(results, {"": ["margin", "wins", "crib_points", "misscored", *by_role], "role": by_role}),
        _discards(tables),
        _safety(plays),
        *_reading(plays if share >= _FEWER else plays_of(sample(tables, share / _FEWER)), models),
    ]
    return _counts(results, tables), observations


def margins(tables: EventTables) -> pl.DataFrame:
    return _results(tables).select(*SEAT, result="margin")


def _results(tables: EventTables) -> pl.DataFrame:
    """A row for each seat of each hand."""
    points, stage = pl.col("points"), pl.col("stage")
    shows = (
        tables["shows"]
        .group_by(SEAT)
        .agg(points.filter(stage == one).first().alias(f"{one}_points") for one in ("hand", "crib"))
    )
    pegged = tables["plays"].group_by(SEAT).agg(pegging=points.sum(), plays=pl.len())
    pegged = pegged.filter(pl.col("plays").sum().over("hand_id") == 8)
    rows = seats_of(tables).join(tables["results"].select(*SEAT, "points", "logged"), on=SEAT)
    rows = rows.join(shows, on=SEAT, how="left").join(pegged, on=SEAT, how="left")
    return (
        rows.join(tables["game_ends"].select("hand_id", "winner"), on="hand_id", how="left")
        .sort(SEAT)
        .with_columns(
            margin=2 * points - points.sum().over("hand_id"),
            net_pegging=2 * pl.col("pegging") - pl.col("pegging").sum().over("hand_id"),
            wins=pl.col("winner") == pl.col("seat"),
            misscored=pl.col("logged") != points,
        )
    )


def _counts(results: pl.DataFrame, tables: EventTables) -> pl.DataFrame:
    stage = pl.col("stage").to_physical()
    sources = (pl.col("points").filter(stage == number).sum().alias(name) for number, name in enumerate(_SOURCES))
    rows = results.select(*WHO, "seat", "role", "wins", "points", "misscored", logged_points="logged")
    rows = rows.join(tables["scores"].group_by(SEAT).agg(sources), on=SEAT, how="left")
    return rows.group_by("player").agg(
        pl.len().alias("hands"),
        pl.col("game_id").n_unique().alias("games"),
        pl.col("wins").sum().alias("games_won"),
        pl.col("role").sum().alias("deals"),
        pl.col("points", "logged_points", *_SOURCES, "misscored").cast(pl.Int64).sum(),
    )


def _discards(tables: EventTables) -> Observations:
    made = discards_of(tables)
    discards.judge(made.records, found := np.empty((len(made.rows), 3)))
    rows = made.rows.with_columns(**dict(zip(("discard_loss", "crib_risk", "discard"), found.T, strict=True)))
    cribs = tables["shows"].filter(stage="crib").select("hand_id", seat=1 - pl.col("seat"), crib_given="points")
    rows = rows.join(cribs, on=SEAT, how="left", maintain_order="left").with_columns(
        best_discard=pl.col("discard_loss") == 0,
        crib_risk=pl.when(pl.col("crib_given").is_not_null()).then("crib_risk"),
    )
    accuracy, safety = ["discard_loss", "best_discard"], ["crib_given", "crib_risk"]
    return Observations(rows, {"": accuracy + safety, "role": accuracy, "discard": safety})


def _safety(plays: Positions[LoggedPlay]) -> Observations:
    clues.judge_safety(plays.records, found := np.empty((len(plays.rows), 3)))
    rows = plays.rows.with_columns(
        **dict(zip(("scored", "reply_risk", "least_risk"), found.T, strict=True)),
        answerable=plays.records["theirs"] != 0,
        leads=plays.records["public"]["moves"] == 0,
    )

    def following(column: str) -> pl.Expr:
        return pl.col(column).shift(-1)

    replied = (following("seat") != pl.col("seat")) & ~following("opens")
    rows = rows.with_columns(opens=plays.records["public"]["count"] == 0).with_columns(
        conceded=following("scored") * replied,
        needless_risk=pl.col("reply_risk") - pl.col("least_risk"),
        lead=pl.when("leads").then(pl.col("card").to_physical() % 13),
        goes_on=following("hand_id") == pl.col("hand_id"),
    )
    by = {"": [*_SAFETY, "needless_risk"], "role": _SAFETY, "count": _SAFETY, "lead": _SAFETY}
    return Observations(rows.filter("answerable", "goes_on"), by)


def _reading(plays: Positions[LoggedPlay], models: CribbageModels) -> Iterator[Observations]:
    seen = 4 - np.bitwise_count(plays.records["theirs"]).astype(int)
    rows, bands = judged(Positions(plays.rows.with_columns(cards_seen=seen), plays.records), models)
    return hidden_cards.observations(rows, bands, "cards_seen")
