"""The forced bets of PokerNow's hands, and the table's blinds, which no hand states."""

import polars as pl

from cardtable.games.holdem.events import Forced
from logparse.formats.interface import PLACE
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.common import so_far

_BLINDS = {"small_blind": int(Forced.SMALL_BLIND), "big_blind": int(Forced.BIG_BLIND)}
_IS_POST = pl.col("kind") == t.POST


def with_forced_bets(played: pl.DataFrame) -> pl.DataFrame:
    """The steps, with a bomb pot's bets as antes, and each post's `amount` as what it adds.

    Like a call, a live post gives the player's whole bet on the street.
    """
    bombs = played.filter("bomb")["row"]
    live = _IS_POST & (pl.col("number") >= int(Forced.SMALL_BLIND))
    if len(bombs):
        before_flop = so_far(pl.col("kind") == t.BOARD) == 0
        forced = pl.col("bomb").any().over(PLACE) & before_flop & pl.col("kind").is_between(t.CHECK, t.RAISE_TO)
        played = played.with_columns(bomb=pl.col("bomb").any().over(PLACE) & (forced | live))
        played = played.filter(~pl.col("bomb") | pl.col("amount").is_not_null())
        live |= pl.col("bomb")
    elif not played.filter(live).select(pl.struct(*PLACE, "seat").is_duplicated().any()).item():
        return played
    before = pl.col("amount").cum_max().shift(fill_value=0).over(*PLACE, "seat")
    posts = played.with_row_index().filter(live).select("index", amount=(pl.col("amount") - before).clip(0))
    return played.with_columns(
        played["amount"].clone().scatter(posts["index"], posts["amount"]),
        kind=pl.when("bomb").then(t.POST).otherwise("kind"),
        number=pl.when("bomb").then(int(Forced.ANTE)).otherwise("number"),
    )


def with_blinds(hands: pl.DataFrame, seats: pl.DataFrame, played: pl.DataFrame, changes: pl.DataFrame) -> pl.DataFrame:
    """The hands with the table's `small_blind` and `big_blind`, also where they were posted short or not at all.

    Such a hand has the blinds that were last posted or announced in its `run`, or else the next ones, unless its own
    posts rule them out. Failing that, a player who just calls shows the big blind, or it is twice the small.
    """
    posts = played.filter(_IS_POST).select(*PLACE, "seat", "number", "amount", "all_in")
    posts = posts.join(seats.select(*PLACE, "seat", "stack"), on=[*PLACE, "seat"])
    in_full = pl.col("all_in").is_null() & (pl.col("amount") < pl.col("stack")).fill_null(True)
    posts = posts.with_columns(
        **{name: pl.when(pl.col("number") == kind, in_full).then("amount") for name, kind in _BLINDS.items()},
        least=pl.when(pl.col("number").is_in(list(_BLINDS.values()))).then("amount"),
    )
    posts = posts.group_by(PLACE).agg(pl.col(*_BLINDS, "least").max())
    hands = hands.join(posts, on=PLACE, how="left", maintain_order="left")
    if not hands["small_blind"].has_nulls() and not hands["big_blind"].has_nulls():
        return hands

    hands = _with_changes(hands, changes).join(_limps(played), on=PLACE, how="left", maintain_order="left")
    small, big = (_candidates(name) for name in _BLINDS)
    hands = hands.with_columns(small_before=small[0], small_after=small[1], big_before=big[0], big_after=big[1])
    own_small, own_big = (pl.col(name) for name in _BLINDS)
    smalls, bigs = [], []
    for when in ("before", "after"):
        its_small, its_big = pl.col(f"small_{when}"), pl.col(f"big_{when}")
        differs = (its_small != own_small) | (its_big != own_big) | (its_big < pl.col("least"))
        fits = ~differs.fill_null(False)
        smalls.append(pl.when(fits).then(its_small))
        bigs.append(pl.when(fits).then(its_big))
    guess = pl.max_horizontal(pl.coalesce("limp", 2 * own_small), "least")
    return hands.with_columns(small_blind=pl.coalesce(own_small, *smalls), big_blind=pl.coalesce(own_big, *bigs, guess))


def _with_changes(hands: pl.DataFrame, changes: pl.DataFrame) -> pl.DataFrame:
    """The hands, with the old and new size of each blind that was changed since the hand before them began."""
    changes = changes.select("source", "row", "number", "old", "new").join_asof(
        hands.select("source", "row", "hand"), on="row", by="source", strategy="forward", check_sortedness=False
    )
    sizes = {}
    for name, kind in _BLINDS.items():
        sizes[f"old_{name}"] = pl.col("old").filter(pl.col("number") == kind).first()
        sizes[f"new_{name}"] = pl.col("new").filter(pl.col("number") == kind).last()
    return hands.join(changes.group_by(PLACE).agg(**sizes), on=PLACE, how="left", maintain_order="left")


def _candidates(blind: str) -> tuple[pl.Expr, pl.Expr]:
    """A blind's last known size before each hand, and its first known size after."""
    before = pl.coalesce(blind, f"new_{blind}").forward_fill().shift().over("run")
    after = pl.coalesce(f"old_{blind}", blind).backward_fill().shift(-1).over("run")
    return pl.coalesce(f"new_{blind}", before), after


def _limps(played: pl.DataFrame) -> pl.DataFrame:
    """For each hand, the most that a player called before any straddle, raise or flop."""
    opened = pl.col("kind").is_between(t.BET, t.BOARD) | (_IS_POST & (pl.col("number") == int(Forced.STRADDLE)))
    calls = played.filter(so_far(opened) == 0, pl.col("kind") == t.CALL_TO, pl.col("all_in").is_null())
    return calls.group_by(PLACE).agg(limp=pl.col("amount").max())
