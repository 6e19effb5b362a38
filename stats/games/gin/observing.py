"""Discard safety, results and inference in gin."""

from collections.abc import Iterator

import polars as pl

from cardtable.games.gin.players.strategy import GinModels
from logparse.tables import EventTables
from stats.estimation.estimates import Observations
from stats.games.gin.measures import LAST_TURN
from stats.games.gin.models import judged
from stats.games.gin.positions import positions_of
from stats.models.positions import SEAT
from stats.summary import hidden_cards
from stats.summary.analysis import tenth

_SAFETY = ["picked_up", "risk", "fed_meld", "laid_off"]


def observe(tables: EventTables, models: GinModels, _share: float) -> tuple[pl.DataFrame, list[Observations]]:
    """Gin's counts and observations.

    Every hand is looked at, since the safety of each discard is judged against its predicted risk.
    """
    return _counts(tables), list(_observations(tables, models))


def _counts(tables: EventTables) -> pl.DataFrame:
    draws, pickup = tables["draws"], pl.col("pickup")
    picked_up = draws.filter(pickup, pl.col("turn") > 1).with_columns(seat=1 - pl.col("seat"))
    events = {
        "discards": tables["discards"],
        "discards_picked_up": picked_up,
        "draws_stock": draws.filter(~pickup),
        "draws_upcard": draws.filter(pickup),
        "layoffs": tables["layoffs"],
    }
    seats = _results(tables)
    for name, rows in events.items():
        seats = seats.join(rows.group_by(SEAT).len(name), on=SEAT, how="left")
    return seats.group_by("player").agg(
        pl.len().alias("hands"),
        pl.col("game_id").n_unique().alias("games"),
        (pl.col("wins") == 1).sum().alias("games_won"),
        pl.col("points", "knocks", "gins", "undercuts", "forfeits", *events).cast(pl.Int64).sum(),
    )


def _observations(tables: EventTables, models: GinModels) -> Iterator[Observations]:
    results = ["margin", "points", "wins", "knocks", "gins", "undercuts", "undercut_knocks", "knock_deadwood"]
    turns = tables["discards"].group_by(SEAT).agg(own_turn=pl.len().clip(upper_bound=LAST_TURN).cast(pl.Int32))
    seats = _results(tables).join(turns, on=SEAT, how="left", maintain_order="left")
    by_knock = {"knocked_with": ["undercut_knocks"], "own_turn": ["undercut_knocks"]}
    yield Observations(seats.with_columns(knocked_with=pl.col("deadwood").cast(pl.Int32)), {"": results, **by_knock})
    rows, bands = judged(positions_of(tables), models)
    yield _discards(rows, tables)
    yield from hidden_cards.observations(rows.filter("visible"), bands[rows["visible"].to_numpy()])


def margins(tables: EventTables) -> pl.DataFrame:
    return _results(tables).select(*SEAT, result="margin")


def _results(tables: EventTables) -> pl.DataFrame:
    """A row for each seat of each hand."""
    seats = tables["seats"].select(*SEAT, "player").join(tables["deals"].select("hand_id", "game_id"), on="hand_id")
    seats = seats.join(tables["results"].select("hand_id", "ending", "winner", "points", "undercut"), on="hand_id")
    seats = seats.join(tables["calls"].select(*SEAT, "kind", "deadwood"), on=SEAT, how="left")
    ends = tables["game_ends"].select("hand_id", champion="winner", ended=True).unique("hand_id")
    won, knocked = pl.col("winner").eq_missing(pl.col("seat")), pl.col("kind").eq_missing("knock")
    return (
        seats.join(ends, on="hand_id", how="left")
        .sort(SEAT)
        .with_columns(
            margin=pl.when(won).then("points").otherwise(-pl.col("points")),
            points=pl.col("points") * won,
            wins=pl.when("ended").then((pl.col("champion") == pl.col("seat")).cast(pl.Float64).fill_null(0.5)),
            knocks=knocked,
            gins=pl.col("kind").eq_missing("gin"),
            undercuts=pl.col("undercut") & won,
            forfeits=(pl.col("ending") == "forfeit") & ~won,
            undercut_knocks=pl.when(knocked).then("undercut"),
            knock_deadwood=pl.when(knocked).then("deadwood"),
        )
    )


def _discards(rows: pl.DataFrame, tables: EventTables) -> Observations:
    layoffs = tables["layoffs"].select("hand_id", "card", seat=1 - pl.col("seat"), laid_off=True)
    followed, picked_up = pl.col("picked_up").is_not_null(), pl.col("picked_up")
    rows = rows.join(layoffs, on=[*SEAT, "card"], how="left", maintain_order="left").with_columns(
        risk=pl.when(followed).then("risk"),
        fed_meld=pl.when(followed).then("fed_meld"),
        laid_off=pl.when(followed).then(picked_up & pl.col("laid_off").fill_null(False)),
        excess_pickups=100 * (picked_up - pl.col("risk")),
        pickups="pickup",
        rank=pl.col("card").to_physical() % 13,
        own_turn=((pl.col("turn") + 1) // 2).clip(1, LAST_TURN),
        risk_band=tenth(pl.col("risk")),
    )
    return Observations(
        rows,
        {
            "": [*_SAFETY, "excess_pickups", "pickups"],
            "rank": _SAFETY,
            "own_turn": [*_SAFETY, "deadwood"],
            "relation": _SAFETY,
            "risk_band": ["picked_up", "risk"],
        },
    )
