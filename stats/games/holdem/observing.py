"""A tracker's statistics of hold'em."""

import numpy as np
import polars as pl

from cardtable.games.holdem.players.strategy import HoldemModels
from cardtable.games.holdem.ranking import starting_hand
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Ints
from cardtable.runtime.wording import LAST_SECOND
from logparse.tables import EventTables, card_bits, known, numbers
from stats.estimation.estimates import Observations
from stats.games.holdem import all_ins, chances, ranges
from stats.games.holdem.measures import BIG_BLIND, BUTTON, CUTOFF, EARLY, MIDDLE, POSITIONS, SMALL_BLIND, TOTALS
from stats.games.holdem.stakes import label, with_stake
from stats.models.positions import SEAT

_WINNINGS = ["big_blinds_per_100", "adjusted_per_100"]
_SHOWDOWNS = ["saw_flop", "won_after_flop", "went_to_showdown", "won_at_showdown"]


def observe(tables: EventTables, models: HoldemModels, share: float) -> tuple[pl.DataFrame, list[Observations]]:
    seats = _seats(tables)
    moves = chances.moves_of(tables, seats)
    taken = moves.group_by(SEAT).agg(pl.col(*chances.PREFLOP, *chances.FLOP, "folded_preflop").max())
    seats = _with_results(seats.join(taken, on=SEAT, how="left", maintain_order="left"), tables)
    by_seat = {
        "": [*_WINNINGS, "all_in_luck", *chances.PREFLOP, *chances.FLOP, *_SHOWDOWNS],
        "position": [*_WINNINGS, "vpip", "pfr", "three_bet"],
        "stake": _WINNINGS,
        "month": [*_WINNINGS, "vpip", "pfr"],
    }
    # Cards known only for being shown are the strong ones, so they stay out of how often a hand is played.
    with_cards = seats.drop_nulls("starting_hand").with_columns(
        pl.when("seen_dealt").then(pl.col("vpip", "pfr", "big_blinds_per_100")).name.keep(),
        shown_pfr=pl.when(~pl.col("seen_dealt")).then("pfr"),
    )
    after_flop = ["aggression", "aggression_factor", "check_raise"]
    return _counts(seats), [
        Observations(seats, by_seat, running=list(TOTALS)),
        Observations(with_cards, {"starting_hand": ["vpip", "pfr", "big_blinds_per_100", "shown_pfr"]}),
        Observations(moves.filter(pl.col("street") > 0), {"": after_flop, "street": ["aggression", "check_raise"]}),
        *ranges.observations(tables, models, share),
    ]


def results(tables: EventTables) -> pl.DataFrame:
    deals = with_stake(tables["deals"])
    stakes = {level: label(level) for level in deals["stake"].unique()}
    deals = deals.select("hand_id", "unit", "tournament", "big_blind", pl.col("stake").replace_strict(stakes))
    rows = tables["results"].join(deals, on="hand_id").join(tables["pots"].select("hand_id", pot="total"), on="hand_id")
    in_blinds = pl.col("net", "pot").cast(pl.Float64) / pl.col("big_blind").cast(pl.Float64)
    rows = rows.with_columns(in_blinds.fill_nan(None).name.suffix("_in_blinds"), result="net")
    return rows.select(
        *(*SEAT, "result", "pot", "unit", "stake", "tournament", "place", "prize", "pot_in_blinds"),
        result_in_blinds="net_in_blinds",
    )


def positions(tables: EventTables) -> pl.DataFrame:
    return _seats(tables).select(*SEAT, "as_hero", pl.col("position").replace_strict(dict(enumerate(POSITIONS))))


def _counts(seats: pl.DataFrame) -> pl.DataFrame:
    units = {f"net.{unit}": pl.col("net").filter(pl.col("unit") == unit) for unit in seats["unit"].unique()}
    return seats.group_by("player").agg(
        pl.len().alias("hands"),
        pl.col("vpip", "pfr").sum(),
        pl.col("showdown").sum().alias("showdowns"),
        pl.col("as_hero").sum(),
        *(pl.when(net.len() > 0).then(net.sum()).alias(name) for name, net in units.items()),
    )


def _seats(tables: EventTables) -> pl.DataFrame:
    """A row for each seat of each hand, with its position and what it has posted."""
    day = pl.from_epoch(pl.when(pl.col("time").is_between(0, LAST_SECOND)).then("time"))
    deals = with_stake(tables["deals"]).select(
        *("hand_id", "game_id", "time", "players", "button", "big_blind", "unit", "stake"),
        month=12 * day.dt.year() + day.dt.month() - 1,
    )
    posts = (
        tables["posts"]
        .group_by(SEAT)
        .agg(
            posted=pl.col("amount").sum(),
            small=(pl.col("kind") == "small blind").any(),
            big=(pl.col("kind") == "big blind").any(),
        )
    )
    seats = tables["seats"].join(deals, on="hand_id", maintain_order="left")
    seats = seats.join(posts, on=SEAT, how="left", maintain_order="left").with_columns(pl.col("posted").fill_null(0))
    behind = (pl.col("button") - pl.col("seat")) % pl.col("players")
    # Of the seats before the cutoff, the later half are in middle position.
    middle = behind <= 1 + (pl.col("players") - 3) // 2
    position = pl.when("big").then(BIG_BLIND).when(behind == 0).then(BUTTON).when("small").then(SMALL_BLIND)
    holes = numbers(seats.select(card_bits(pl.col("cards"))).to_series())
    return seats.with_columns(
        known("starting_hand", _starting_hands(holes)),
        position=position.when(behind == 1).then(CUTOFF).when(middle).then(MIDDLE).otherwise(EARLY),
        as_hero=pl.col("seen_dealt") & (pl.col("seen_dealt").sum().over("hand_id") == 1),
        posted_all_in=(pl.col("posted") >= pl.col("stack")).sum().over("hand_id").cast(pl.Int32),
    )


@kernel
def _starting_hands(holes: Ints) -> Ints:
    places = np.full(len(holes), -1)
    for row, hole in enumerate(holes):
        if hole > 0:
            places[row] = starting_hand(hole)
    return places


def _with_results(seats: pl.DataFrame, tables: EventTables) -> pl.DataFrame:
    results = tables["results"].select(*SEAT, "won", "net", "showdown", "cashed_out")
    seats = seats.join(results, on=SEAT, maintain_order="left")
    seats = seats.join(all_ins.expected(tables), on=SEAT, how="left", maintain_order="left")
    big_blind, won = pl.col("big_blind").cast(pl.Float64), pl.col("won") > 0
    net = pl.col("net").cast(pl.Float64) / big_blind
    luck = (pl.col("won").cast(pl.Float64) - pl.col("expected")) / big_blind
    has_flop = pl.col("hand_id").is_in(tables["boards"]["hand_id"].implode())
    saw_flop = has_flop & ~pl.col("folded_preflop").fill_null(False)
    # What a cash-out pays says nothing of who won.
    played_out = ~pl.col("cashed_out")
    return seats.with_columns(
        big_blinds=net,
        adjusted_big_blinds=net - luck.fill_null(0),
        big_blinds_per_100=100 * net,
        adjusted_per_100=100 * (net - luck.fill_null(0)),
        all_in_luck=luck,
        saw_flop=saw_flop,
        won_after_flop=pl.when(saw_flop, played_out).then(won),
        went_to_showdown=pl.when(saw_flop).then("showdown"),
        won_at_showdown=pl.when("showdown", played_out).then(won),
    )
