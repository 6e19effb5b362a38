"""Checking Oh Hell transcripts against the rules."""

from typing import Any

import numpy as np
import polars as pl

from cardtable.games.jit import Ints
from cardtable.games.ohhell import GAME, kernels
from cardtable.games.ohhell.rules import RULES, OhHellRules
from logparse.format import Transcript
from logparse.ohhell import leaders, views
from logparse.ohhell.tabulate import Replayed, tabulate
from logparse.problems import Cause, Findings
from logparse.tables import Tables, numbers


def replay(transcript: Transcript, files: pl.Series, findings: Findings) -> Tables:
    names = transcript["hands"]["rules"].unique(maintain_order=True).to_list()
    rule_sets = [GAME.rules(name) for name in names]
    hands, claims = _possible_views(transcript, dict(zip(names, rule_sets, strict=True)), findings)
    hands, claims = views.merge(hands, claims, findings)

    width = max((rules.players for rules in rule_sets), default=4)
    records, rules = _records(hands), np.array([one.record() for one in rule_sets], RULES)
    cards = np.array(hands["cards"].explode().to_numpy(), np.int8)
    bids, points = (_by_seat(claims, column, len(hands), width) for column in ("bid", "points"))
    order = np.column_stack([numbers(hands["order"].list.get(place, null_on_oob=True)) for place in range(width)])
    dealt = np.zeros_like(bids)
    leaders.judge(records, cards, rules, bids, points, order, dealt)
    leaders.narrow(records, order)

    good = records["fault"] == leaders.FINE
    facts = {name: pl.Series(records[name]) for name in ("fault", "fault_at")}
    findings.broken(hands.with_columns(**facts).filter(~good).with_columns(line=_fault_line()), _describe_fault)
    if not good.all():
        claims = claims.filter(good[claims["index"].to_numpy()])
        claims = claims.with_columns(index=(np.cumsum(good, dtype=np.int32) - 1)[claims["index"].to_numpy()])
        hands, records, order, dealt, bids = (
            hands.filter(good),
            records[good],
            order[good],
            dealt[good],
            bids[good],
        )
    findings.count("read", hands)

    tricks, taken = np.zeros((3, records["size"].sum()), np.int8), np.zeros(dealt.shape, np.int8)
    leaders.settle(records, cards, dealt, tricks, taken)
    replayed = Replayed(hands, claims, records, cards, order, dealt, tricks, taken)
    _warn_of_scores(replayed, rules, findings)
    _warn_of_hooks(replayed, rules, bids, findings)
    return tabulate(replayed, files)


def _possible_views(
    transcript: Transcript, rule_sets: dict[str, OhHellRules], findings: Findings
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Without the views that no deal could give, so that they cannot spoil the other views of their hands."""

    def of_rules(values: list[int]) -> pl.Expr:
        return pl.col("rules").cast(pl.String).replace_strict(list(rule_sets), values, return_dtype=pl.Int64)

    hands = transcript["hands"].with_columns(rule_set=of_rules(list(range(len(rule_sets)))))
    players = pl.Series([rules.players for rules in rule_sets.values()], dtype=pl.Int64)
    hands = hands.with_columns(players=players.gather(hands["rule_set"]))
    hands = hands.with_columns(size=pl.col("cards").list.len().cast(pl.Int64) // pl.col("players"))
    claims = transcript["claims"].join(
        hands.select("source", "hand", "players", "size"), on=["source", "hand"], maintain_order="left"
    )
    oversized = pl.col("size") * pl.col("players") > 51
    faulty = claims.filter(oversized | (pl.col("bid") > pl.col("size")) | (pl.col("seat") >= pl.col("players")))
    faulty = faulty.unique(["source", "hand"], keep="first", maintain_order=True)
    findings.broken(faulty.with_columns(line=pl.coalesce("bid_line", "hand")), _describe_claim)
    if faulty.is_empty():
        return hands, claims
    return hands.join(faulty, on=["source", "hand"], how="anti", maintain_order="left"), claims


def _records(hands: pl.DataFrame) -> Any:
    records = np.zeros(len(hands), leaders.HAND)
    columns = {"rules": "rule_set", "game": "whole_game"}
    for name in ("players", "size", "trump", "turned", "hint", "rules", "game"):
        records[name] = numbers(hands[columns.get(name, name)])
    lengths = records["players"] * records["size"]
    records["start"] = np.cumsum(lengths) - lengths
    return records


def _by_seat(claims: pl.DataFrame, column: str, hands: int, width: int) -> Ints:
    grid = np.full((hands, width), -1)
    grid[claims["index"].to_numpy(), claims["seat"].to_numpy()] = numbers(claims[column])
    return grid


def _fault_line() -> pl.Expr:
    trick = pl.col("fault_at") // pl.col("players")
    return pl.coalesce(pl.col("trick_lines").list.get(trick, null_on_oob=True), "hand")


def _describe_claim(row: dict[str, Any]) -> Cause:
    if row["size"] * row["players"] > 51:
        return Cause(f"{row['size']} tricks of {row['players']} cards leave no card to turn for trumps")
    if row["seat"] >= row["players"]:
        return Cause(f"there is no seat {row['seat']} at a table of {row['players']}")
    return Cause(f"a bid of {row['bid']} is more than the hand's {row['size']} tricks")


def _describe_fault(row: dict[str, Any]) -> Cause:
    card, trick = row["cards"][row["fault_at"]], row["fault_at"] // row["players"] + 1
    if row["fault"] == leaders.CARD_TWICE:
        earlier = "was turned for trumps" if card == row["turned"] else "has been played before"
        return Cause(f"the {{card}} in trick {trick} {earlier}", card=card)
    whoever = "" if row["order"] and row["order"][0] is not None else "no first leader makes this hand legal: at best, "
    return Cause(f"{whoever}the {{card}} in trick {trick} does not follow suit, though its player could", card=card)


def _warn_of_scores(replayed: Replayed, rules: Any, findings: Findings) -> None:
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
    findings.report("warning", wrong.with_columns(line=pl.coalesce("points_line", "hand")), _describe_score)


def _describe_score(row: dict[str, Any]) -> Cause:
    truth = f"its {row['tricks']} tricks are worth {row['due']}" if row["tricks"] >= 0 else "no first leader gives that"
    logged = f"seat {row['seat']} is logged with {row['points']} points for a bid of {row['bid']}"
    return Cause(f"{logged}, but {truth}; the logged points count")


def _warn_of_hooks(replayed: Replayed, rules: Any, bids: Ints, findings: Findings) -> None:
    records = replayed.records
    all_known = (bids >= 0).sum(axis=1) == records["players"]
    hooked = all_known & (bids.clip(0).sum(axis=1) == records["size"]) & (rules["hook"][records["rules"]] == 1)
    findings.report(
        "warning",
        replayed.hands.filter(hooked).with_columns(line="hand"),
        lambda row: Cause(f"the bids add up to the {row['size']} tricks, which the hook forbids"),
    )
