"""Logged hold'em hands as rules that the bundled players can play under."""

from dataclasses import replace
from decimal import Decimal
from math import gcd

import polars as pl

from cardtable.games.holdem import GAME
from cardtable.games.holdem.events import Limit
from cardtable.games.holdem.rules import LIMIT, MOST_BETS
from cardtable.runtime.errors import UsageError
from logparse.tables import PLACES, EventTables

_STAKES = ["small_blind", "big_blind", "small_bet", "big_bet", "ante"]
_NAMED = {(one.small_blind, one.big_blind, one.small_bet, one.big_bet): one for one in GAME.rule_sets.values()}


def logged_rules(tables: EventTables) -> pl.DataFrame:
    """The `rules` of each fixed-limit hand. Stakes are put in lowest terms, so 5/10 and 50/100 are one game."""
    deals = tables["deals"].filter(limit=str(Limit.FIXED_LIMIT)).cast({"rules": pl.String})
    ours = pl.col("rules").str.split(",").list.first().is_in(list(GAME.rule_sets))
    antes = tables["posts"].filter(kind="ante").group_by("hand_id").agg(antes=pl.col("amount").sum())
    raises = tables["actions"].filter(pl.col("kind").is_in(["bet", "raise"])).group_by("hand_id", "street").len()
    bets = raises.group_by("hand_id").agg(bets=(pl.col("len") + (pl.col("street").to_physical() == 0)).max())
    rooms = deals.filter(~ours).join(antes, on="hand_id", how="left").join(bets, on="hand_id", how="left")
    # Few hands reach the cap, so it is judged from all of a room's. Some rooms lift it when only two are left.
    rooms = rooms.with_columns(
        ante=pl.col("antes").fill_null(0) / pl.col("players"),
        bets=pl.col("bets").max().over("site").fill_null(0).clip(LIMIT.bets, MOST_BETS),
    )
    kinds = rooms.select("players", "bets", *_STAKES).unique()
    texts = pl.Series("rules", [_described(players, cap, stakes) for players, cap, *stakes in kinds.rows()], pl.String)
    rooms = rooms.drop("rules").join(kinds.with_columns(texts), on=kinds.columns, nulls_equal=True)
    return pl.concat([rows.select("hand_id", "rules") for rows in (deals.filter(ours), rooms)])


def _described(players: int, bets: int, stakes: list[Decimal | None]) -> str | None:
    amounts = [int(Decimal(stake or 0).scaleb(PLACES)) for stake in stakes]
    unit = gcd(*amounts) or 1
    small_blind, big_blind, small_bet, big_bet, ante = (amount // unit for amount in amounts)
    sizes = small_blind, big_blind, small_bet, big_bet
    named = _NAMED.get(sizes, LIMIT)
    try:
        rules = replace(
            named,
            players=players,
            bets=bets,
            small_blind=small_blind,
            big_blind=big_blind,
            small_bet=small_bet,
            big_bet=big_bet,
            ante=ante,
        )
    except UsageError:  # stakes that no table of ours can have, such as no blinds
        return None
    return GAME.describe(rules)
