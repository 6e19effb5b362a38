"""Checking Oh Hell transcripts against the rules."""

from dataclasses import replace

import numpy as np
import polars as pl

from cardtable.games.ohhell import GAME
from cardtable.games.ohhell.kernels import NO_TRUMPS
from cardtable.games.ohhell.rules import CLASSIC, MOST_PLAYERS, OhHellRules, RulesRecord
from cardtable.runtime.records import Ints, RecordArray
from logparse.formats.interface import PLACE, GameLog, Transcript
from logparse.games.kernel_records import columns_of, records_of
from logparse.games.ohhell import faults, referee, views
from logparse.games.ohhell.records import FINE, NO_POINTS, Hand
from logparse.games.ohhell.tabulate import Replayed, tabulate
from logparse.games.ohhell.transcript import FRAMES
from logparse.games.ohhell.views import IDENTITY
from logparse.pipeline.problems import Diagnostics
from logparse.tables import EventTables, numbers

_COUNTS = {"cards": 52, "turned": 52, "trump": 4, **dict.fromkeys(("seat", "order", "hint"), MOST_PLAYERS)}


def replay(transcript: Transcript, files: pl.Series, diagnostics: Diagnostics) -> EventTables:
    names = transcript["hands"]["rules"].unique(maintain_order=True).to_list()
    rule_sets = [GAME.rules(name) for name in names]
    hands, claims = _possible_views(transcript, dict(zip(names, rule_sets, strict=True)), diagnostics)
    hands, claims = views.merge(hands, claims, diagnostics)

    width = max((rules.players for rules in rule_sets), default=4)
    records, rules = _records(hands), RulesRecord.array_of([one.record() for one in rule_sets])
    cards = np.array(hands["cards"].explode(empty_as_null=False).to_numpy(), np.int8)
    bids, points = _by_seat(claims, "bid", len(hands), width), _by_seat(claims, "points", len(hands), width, NO_POINTS)
    order = np.column_stack([numbers(hands["order"].list.get(place, null_on_oob=True)) for place in range(width)])
    dealt = np.zeros_like(bids)
    referee.judge(records, cards, rules, bids, points, order, dealt)
    referee.narrow(records, order)

    good = records["fault"] == FINE
    faults.report(hands.with_columns(columns_of(records, ("fault", "fault_at"))).filter(~good), diagnostics)
    if not good.all():
        claims = claims.filter(good[claims["index"].to_numpy()])
        claims = claims.with_columns(index=(np.cumsum(good, dtype=np.int32) - 1)[claims["index"].to_numpy()])
        hands, records, order, dealt = hands.filter(good), records[good], order[good], dealt[good]
        bids, points = bids[good], points[good]
    diagnostics.count("read", hands)

    tricks, taken = np.zeros((3, records["size"].sum()), np.int8), np.zeros(dealt.shape, np.int8)
    referee.settle(records, cards, dealt, tricks, taken)
    stated, exact = (_by_seat(claims, column, len(hands), width) for column in ("taken", "exact"))
    taken = np.where(records["size"][:, None] > 0, taken, stated).astype(np.int8)
    due = referee.score(records, rules, bids, taken, points, exact)
    replayed = Replayed(hands, claims, records, cards, order, dealt, tricks, taken, points, exact)
    faults.warn(replayed, rules, bids, due, diagnostics)
    return tabulate(replayed, files)


def under_rules(transcript: Transcript, asked: str) -> Transcript:
    """The transcript with those rules for the hands whose log states none. Options alone change the classic ones."""
    rules = GAME.rules(asked if "=" not in asked.partition(",")[0] else f"{CLASSIC.name},{asked}")
    texts = {text: GAME.rules(text) for text in transcript["hands"]["rules"].unique()}
    new = {text: GAME.describe(replace(rules, players=old.players)) for text, old in texts.items() if old.as_logged}
    renamed = pl.col("rules").cast(pl.String).replace(new).cast(pl.Categorical)
    return {**transcript, "hands": transcript["hands"].with_columns(renamed)}


def _possible_views(
    transcript: Transcript, rule_sets: dict[str, OhHellRules], diagnostics: Diagnostics
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Drop the views that no deal could give, so that they cannot spoil the other views of their hands."""

    def of_rules(values: list[int]) -> pl.Expr:
        return pl.col("rules").cast(pl.String).replace_strict(list(rule_sets), values, return_dtype=pl.Int64)

    hands = transcript["hands"].with_columns(rule_set=of_rules(list(range(len(rule_sets)))))
    players = pl.Series([rules.players for rules in rule_sets.values()], dtype=pl.Int64)
    hands = hands.with_columns(players=players.gather(hands["rule_set"]))
    played = pl.col("cards").list.len().cast(pl.Int64) // pl.col("players")
    hands = hands.with_columns(played=played, size=pl.when(played > 0).then(played).otherwise("size"))
    claims = transcript["claims"].join(
        hands.select("source", "hand", "players", "size", "played", "trump"), on=PLACE, maintain_order="left"
    )
    oversized = pl.col("played") * pl.col("players") + pl.col("trump").is_not_null() > 52
    faulty = claims.filter(oversized | (pl.col("bid") > pl.col("size")) | (pl.col("seat") >= pl.col("players")))
    faulty = faulty.unique(PLACE, keep="first", maintain_order=True)
    diagnostics.broken(faulty.with_columns(line=pl.coalesce("bid_line", "hand")), faults.impossible_claim)
    if faulty.is_empty():
        return hands, claims
    return hands.join(faulty, on=PLACE, how="anti", maintain_order="left"), claims


def _records(hands: pl.DataFrame) -> RecordArray[Hand]:
    given = hands.select(
        "players",
        "turned",
        "hint",
        pl.col("trump").fill_null(NO_TRUMPS),
        size="played",
        rules="rule_set",
        game="whole_game",
    )
    records = records_of(given, Hand, given.columns)
    lengths = records["players"] * records["size"]
    records["start"] = np.cumsum(lengths) - lengths
    return records


def _by_seat(claims: pl.DataFrame, column: str, hands: int, width: int, unknown: int = -1) -> Ints:
    grid = np.full((hands, width), unknown)
    grid[claims["index"].to_numpy(), claims["seat"].to_numpy()] = claims[column].cast(pl.Int64).fill_null(unknown)
    return grid


LOG = GameLog(FRAMES, replay, IDENTITY, under_rules=under_rules, seconds_a_hand=0.0015, counts=_COUNTS)
