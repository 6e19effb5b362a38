"""The referee's faults in plain words, each put on the line that is to blame."""

from typing import Any

import polars as pl

from cardtable.games.ohhell import kernels
from cardtable.games.ohhell.rules import RulesRecord
from cardtable.runtime.records import Ints, RecordArray
from logparse.games.ohhell.records import CARD_TWICE
from logparse.games.ohhell.tabulate import Replayed
from logparse.pipeline.problems import Cause, Diagnostics


def report(failed: pl.DataFrame, diagnostics: Diagnostics) -> None:
    trick = pl.col("fault_at") // pl.col("players")
    line = pl.coalesce(pl.col("trick_lines").list.get(trick, null_on_oob=True), "hand")
    diagnostics.broken(failed.with_columns(line=line), _describe_fault)


def warn(replayed: Replayed, rules: RecordArray[RulesRecord], bids: Ints, diagnostics: Diagnostics) -> None:
    _warn_of_scores(replayed, rules, diagnostics)
    _warn_of_hooks(replayed, rules, bids, diagnostics)


def impossible_claim(row: dict[str, Any]) -> Cause:
    if row["size"] * row["players"] > 51:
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


def _warn_of_scores(replayed: Replayed, rules: RecordArray[RulesRecord], diagnostics: Diagnostics) -> None:
    claims = replayed.claims.drop_nulls(["bid", "points"])
    claims = claims.filter(replayed.records["misscored"][claims["index"].to_numpy()] == 1)
    index, seat = claims["index"].to_numpy(), claims["seat"].to_numpy()
    claims = claims.with_columns(tricks=replayed.taken[index, seat], rule_set=replayed.records["rules"][index])
    cases = claims.select("rule_set", "bid", "tricks").unique()
    due = [kernels.points(rules[rule_set], bid, max(tricks, 0)) for rule_set, bid, tricks in cases.rows()]
    claims = claims.join(
        cases.with_columns(due=pl.Series(due, dtype=pl.Int64)), on=cases.columns, maintain_order="left"
    )
    wrong = claims.filter((pl.col("tricks") < 0) | (pl.col("due") != pl.col("points")))
    diagnostics.report("warning", wrong.with_columns(line=pl.coalesce("points_line", "hand")), _describe_score)


def _describe_score(row: dict[str, Any]) -> Cause:
    truth = f"its {row['tricks']} tricks are worth {row['due']}" if row["tricks"] >= 0 else "no first leader gives that"
    logged = f"seat {row['seat']} is logged with {row['points']} points for a bid of {row['bid']}"
    return Cause(f"{logged}, but {truth}; the logged points count")


def _warn_of_hooks(replayed: Replayed, rules: RecordArray[RulesRecord], bids: Ints, diagnostics: Diagnostics) -> None:
    records = replayed.records
    all_known = (bids >= 0).sum(axis=1) == records["players"]
    hooked = all_known & (bids.clip(0).sum(axis=1) == records["size"]) & (rules["hook"][records["rules"]] == 1)
    diagnostics.report(
        "warning",
        replayed.hands.filter(hooked).with_columns(line="hand"),
        lambda row: Cause(f"the bids add up to the {row['size']} tricks, which the hook forbids"),
    )
