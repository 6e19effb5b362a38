"""Who sits in each hand of a PokerNow log, with their cards, bounties and stacks."""

from collections.abc import Mapping

import polars as pl

from cardtable.games.holdem.events import Forced
from logparse.formats.interface import PLACE
from logparse.games.holdem import transcript as t
from logparse.games.holdem.accounts import account_of, latest_ids
from logparse.games.holdem.formats.common import number_seats, seated
from logparse.games.holdem.formats.pokernow import sentences as s
from logparse.grammar import ParsedLines

Records = Mapping[object, pl.DataFrame]

# Entries that may tell of chips brought to the table or taken off it. Others only repeat a stack.
_BUY_IN = r"(?i)\b(?:stack|chips|re-?buys?|(?:re-?)?bought|buy-?in|add-?on|top(?:s|ped)?.up)\b"
_NO_BUY_IN = r'(?i)" (?:stands? up|sits? back|quits) '


def listed_seats(records: Records) -> ParsedLines:
    """The seats in the `Player stacks` entries."""
    unnumbered = records[s.UnnumberedStacks]
    numbered = unnumbered.with_columns(seats='0 "' + pl.col("seats").str.replace_all(') | "', ') | #0 "', literal=True))
    stacks = pl.concat([records[s.Stacks], numbered]).sort("row") if len(numbered) else records[s.Stacks]
    return s.SEATS.read(stacks.select(*PLACE, "line", "row", text=pl.col("seats").str.split(") | #")).explode("text"))


def all_seats(listed: pl.DataFrame, named: pl.DataFrame, id_changes: pl.DataFrame) -> pl.DataFrame:
    """The seats, each with its `seat` and `account`. The oldest logs list none, so there the moves show who plays."""
    unlisted = named.filter(~pl.col("source").is_in(listed["source"].unique().implode()), pl.col("kind") < t.BOARD)
    if len(unlisted):
        in_turn = (pl.col("kind") != t.POST) | pl.col("number").is_between(Forced.SMALL_BLIND, Forced.STRADDLE)
        movers = unlisted.sort(~in_turn, "row").unique([*PLACE, "player"], keep="first", maintain_order=True)
        movers = movers.select(*PLACE, "line", "row", "player").sort(*PLACE, maintain_order=True)
        listed = pl.concat([listed, movers], how="diagonal")
    return with_accounts(number_seats(listed), id_changes)


def with_accounts(rows: pl.DataFrame, id_changes: pl.DataFrame) -> pl.DataFrame:
    """The rows with the `account` of their `player`: the id, after any changes of it that their file tells of."""
    names = rows.select(pl.col("player").unique().drop_nulls()).with_columns(account=account_of(pl.col("player")))
    rows = rows.join(names, on="player", how="left", maintain_order="left")
    if id_changes.is_empty():
        return rows
    latest = pl.DataFrame(
        [
            (source, old, new)
            for (source,), changes in id_changes.group_by("source")
            for old, new in latest_ids(changes.select("old", "new").rows()).items()
        ],
        {"source": pl.Int32, "account": pl.String, "latest": pl.String},
        orient="row",
    )
    rows = rows.join(latest, on=["source", "account"], how="left", maintain_order="left")
    return rows.with_columns(account=pl.coalesce("latest", "account")).drop("latest")


def with_seats(named: pl.DataFrame, seats: pl.DataFrame, id_changes: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The steps with their players' seats, though a nickname or id may change within a hand."""
    found, problems = seated(named, seats)
    if len(found) == len(named):
        return found, problems
    names = seats.select(*PLACE, "account", seated_as="player").unique([*PLACE, "account"], keep="none")
    named = with_accounts(named, id_changes).join(names, on=[*PLACE, "account"], how="left", maintain_order="left")
    return seated(named.with_columns(player=pl.coalesce("seated_as", "player")).drop("account", "seated_as"), seats)


def with_own_cards(seats: pl.DataFrame, own: pl.DataFrame, played: pl.DataFrame) -> pl.DataFrame:
    """The seats with the cards of `Your hand`.

    The log does not say whose `Your hand` is. It is the one player's who ever shows those cards.

    Tables in one file may be different players' logs, so each `run` of hands is asked first, and then the file.
    """
    own, base = own.unique(PLACE, keep="first").select(*PLACE, "cards"), 1 << t.CARD_BITS
    cards, shown = pl.col("cards"), pl.col("shown")
    shows = played.filter(kind=t.SHOW).select(*PLACE, "seat", shown="cards")
    shows = own.join(shows, on=PLACE).filter((shown == cards) | (shown == cards // base + cards % base * base))
    shows = shows.join(seats, on=[*PLACE, "seat"])
    for scope in ("run", "source"):
        owner = pl.when(pl.col("account").n_unique() == 1).then(pl.col("account").first())
        owners = shows.group_by(scope).agg(owner.alias(f"{scope}_owner"))
        seats = seats.join(owners, on=scope, how="left", maintain_order="left")
    seats = seats.with_columns(owns=pl.col("account") == pl.coalesce("run_owner", "source_owner"))
    return seats.join(own.with_columns(owns=True), on=[*PLACE, "owns"], how="left", maintain_order="left")


def bounty_payments(bounties: pl.DataFrame) -> pl.DataFrame:
    """Two rows for each payment: the payer's, with a negative `amount`, and the winner's."""
    paid, won = bounties.with_columns(-pl.col("amount")), bounties.with_columns(player="winner")
    return pl.concat([paid, won]).drop("winner").with_columns(kind=t.COLLECT)


def with_bounties(seats: pl.DataFrame, payments: pl.DataFrame) -> pl.DataFrame:
    """The seats with the `bounty` that each won or paid. A payment counts only if both its players have a seat."""
    payments = payments.filter(pl.len().over("row") == 2, pl.col("amount").is_not_null())
    totals = payments.group_by(*PLACE, "seat").agg(bounty=pl.col("amount").sum())
    return seats.join(totals, on=[*PLACE, "seat"], how="left", maintain_order="left") if len(totals) else seats


def with_next_stacks(seats: pl.DataFrame, remarks: pl.DataFrame, id_changes: pl.DataFrame) -> pl.DataFrame:
    """The seats with their `next_stack`, unless one of the `remarks` tells of a buy-in before that."""
    key = ["run", "hand_number", "account"]
    following = seats.select("run", pl.col("hand_number") - 1, "account", next_stack="stack").unique(key, keep="none")
    seats = seats.join(following, on=key, how="left", maintain_order="left")
    buy_ins = remarks.filter(pl.col("text").str.contains(_BUY_IN), ~pl.col("text").str.contains(_NO_BUY_IN))
    if buy_ins.is_empty():
        return seats
    # A nickname may hold quotes, so only the id after it is looked for.
    ids = pl.col("text").str.extract_all(r' [@#] [^\s"]+"|"[^"]+"').list.eval(pl.element().str.strip_chars('"'))
    buy_ins = with_accounts(buy_ins.select("source", "row", player=ids).explode("player"), id_changes)
    before = buy_ins.join_asof(
        seats.select("source", "row", "hand").sort("row"), on="row", by="source", check_sortedness=False
    )
    before = before.select(*PLACE, "account", bought_in=True).unique()
    seats = seats.join(before, on=[*PLACE, "account"], how="left", maintain_order="left")
    return seats.with_columns(next_stack=pl.when(pl.col("bought_in").is_null()).then("next_stack"))
