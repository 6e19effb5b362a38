"""The referee's faults in plain words, each put on the line that is to blame."""

from typing import Any

import numpy as np
import polars as pl

from cardtable.games.ohhell.rules import RulesRecord
from cardtable.runtime.records import Ints, RecordArray
from logparse.games.ohhell.records import CARD_TWICE, NO_POINTS
from logparse.games.ohhell.tabulate import Replayed
from logparse.pipeline.problems import Cause, Diagnostics
from logparse.tables import known


def report(failed: pl.DataFrame, diagnostics: Diagnostics) -> None:
    trick = pl.col("fault_at") // pl.col("players")
    line = pl.coalesce(pl.col("trick_lines").list.get(trick, null_on_oob=True), "hand")
    diagnostics.broken(failed.with_columns(line=line), _describe_fault)


def warn(replayed: Replayed, rules: RecordArray[RulesRecord], bids: Ints, due: Ints, diagnostics: Diagnostics) -> None:
    _warn_of_scores(replayed, due, diagnostics)
    _warn_of_sums(replayed, rules, bids, diagnostics)


def impossible_claim(row: dict[str, Any]) -> Cause:
    if row["played"] * row["players"] + (row["trump"] is not None) > 52:
        return Cause(f"{row['size']} tricks of {row['players']} cards leave no card to turn for trumps")
    if row["seat"] >= row["players"]:
        return Cause(f"there is no seat {row['seat']} at a table of {row['players']}")
    return Cause(f"a bid of {row['bid']} is more than the hand's {row['size']} tricks")


def _describe_fault(row: dict[str, Any]) -> Cause:
    card, trick = row["cards"][row["fault_at"]], row["fault_at"] // row["players"] + 1
    if row["fault"] == CARD_TWICE:
        earlier = "was turned for trumps" if card == row["turned"] else "has been played before"
        return Cause(f"the {{card}} in trick {trick} {earlier}", card=card)
    whoever = "" if row["order"] and row["order"][0] is not None else "no first leader makes this hand legal: at best, "
    return Cause(f"{whoever}the {{card}} in trick {trick} does not follow suit, though its player could", card=card)


def _warn_of_scores(replayed: Replayed, due: Ints, diagnostics: Diagnostics) -> None:
    claims = replayed.claims.drop_nulls(["bid", "points"])
    index, seat = claims["index"].to_numpy(), claims["seat"].to_numpy()
    unexplained = (replayed.records["misscored"][index] == 1) & (replayed.taken[index, seat] < 0)
    wrong = unexplained | ((due != NO_POINTS) & (due != replayed.points))[index, seat]
    claims = claims.with_columns(tricks=replayed.taken[index, seat], due=due[index, seat]).filter(wrong)
    diagnostics.report("warning", claims.with_columns(line=pl.coalesce("points_line", "hand")), _describe_score)


def _describe_score(row: dict[str, Any]) -> Cause:
    worth = f"its {row['tricks']} tricks are" if row["tricks"] >= 0 else "making it is"
    truth = "no first leader gives that" if row["due"] == NO_POINTS else f"{worth} worth {row['due']}"
    logged = f"seat {row['seat']} is logged with {row['points']} points for a bid of {row['bid']}"
    return Cause(f"{logged}, but {truth}; the logged points count")


def _warn_of_sums(replayed: Replayed, rules: RecordArray[RulesRecord], bids: Ints, diagnostics: Diagnostics) -> None:
    records, hands = replayed.records, replayed.hands.with_columns(line="hand")

    def total(grid: Ints) -> pl.Series:
        """Each hand's sum, where every seat's part is known."""
        return known("", np.where((grid >= 0).sum(axis=1) == records["players"], grid.clip(0).sum(axis=1), -1))

    diagnostics.report(
        "warning",
        hands.filter(total(bids) == hands["size"], rules["hook"][records["rules"]] == 1),
        lambda row: Cause(f"the bids add up to the {row['size']} tricks, which the hook forbids"),
    )
    diagnostics.report(
        "warning",
        hands.with_columns(taken=total(replayed.taken.astype(int))).filter(
            pl.col("played") == 0, pl.col("taken") != pl.col("size")
        ),
        lambda row: Cause(f"the tricks add up to {row['taken']}, in a hand of {row['size']}; they count as logged"),
    )
