"""What hold'em's formats share in making a transcript."""

from collections.abc import Iterable

import polars as pl

from cardtable.games.holdem.events import Forced, Street
from cardtable.games.holdem.rules import MOST_PLAYERS, RULE_SETS
from logparse.formats import segments
from logparse.formats.interface import PLACE, Transcript, conform
from logparse.games.holdem.transcript import BET, BOARD, HANDS, ONE, POST, REFUND, SEATS, STEPS, UNREAD
from logparse.grammar import Lines
from logparse.pipeline.names import FIELD


def steps(kind: int | pl.Expr, rows: pl.DataFrame, **constants: object) -> pl.DataFrame:
    return conform(rows, STEPS, kind=kind, **constants)


def unread(rows: pl.DataFrame, message: str | pl.Expr | None = None, *, fatal: bool | pl.Expr = True) -> pl.DataFrame:
    """A problem for each row. Without a `message` the rows have their own, and without a `line` it is the hand's."""
    rows = rows if "line" in rows else rows.with_columns(line="hand")
    return conform(rows, UNREAD, fatal=fatal, **({} if message is None else {"message": message}))


def unparsed(rejected: pl.DataFrame, lines: Lines[object], *, fatal: bool | pl.Expr = True) -> pl.DataFrame:
    """A problem, in the grammar's words, for each text that it has rejected."""
    return unread(segments.explained(rejected.with_columns(faulty=True), lines), fatal=fatal)


def beside(rows: pl.DataFrame, lines: Lines[object], column: str, kind: type) -> pl.DataFrame:
    """The rows with the fields of the record that `column` holds. They are null where it holds none."""
    found = lines.read(rows.select(text=column).drop_nulls().unique().with_columns(_text="text"))[kind]
    return rows.join(found, left_on=column, right_on="_text", how="left", maintain_order="left")


def transcript_of(
    hands: pl.DataFrame, seats: pl.DataFrame, played: pl.DataFrame, problems: Iterable[pl.DataFrame]
) -> Transcript:
    """A transcript from a format's frames.

    Rows of other hands than those given are left out. Seats and steps are in order within each hand.
    """
    hands = conform(hands, HANDS, game=pl.col("hand"))
    frames = {
        "seats": conform(seats, SEATS),
        "steps": conform(played, STEPS),
        "unread": pl.concat([UNREAD.to_frame(), *problems]),
    }
    kept = {name: rows.join(hands, on=PLACE, how="semi", maintain_order="left") for name, rows in frames.items()}
    return {"hands": hands, **kept}


def so_far(happened: pl.Expr) -> pl.Expr:
    """How often it has happened in this hand's rows, up to and with this one."""
    opens = segments.new_source() | pl.col("hand").ne_missing(pl.col("hand").shift())
    times = happened.cast(pl.Int32)
    return times.cum_sum() - pl.when(opens).then(times.cum_sum() - times).forward_fill()


def number_seats(listed: pl.DataFrame) -> pl.DataFrame:
    """Rows that are in order within each hand, with a `seat` from 0. Past the most that may play, all are one."""
    return listed.with_columns(seat=(so_far(pl.col("source").is_not_null()) - 1).clip(0, MOST_PLAYERS))


def with_distinct_names(seats: pl.DataFrame) -> pl.DataFrame:
    """The seats, where one name in two seats of a hand is two players: `Ann#0` and `Ann#1`."""
    key, name = [*PLACE, "player"], pl.col("player")
    if not seats.select(pl.struct(key).hash().is_duplicated().any()).item():
        return seats
    numbered = pl.format("{}#{}", name, pl.int_range(pl.len()).over(key))
    return seats.with_columns(player=pl.when(pl.len().over(key) > 1, name != FIELD).then(numbered).otherwise(name))


def seated(named: pl.DataFrame, seats: pl.DataFrame, fatal: bool = False) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Steps with the `seat` of their `player`, and a problem for each move by somebody who has none.

    Such a move costs its hand if it is `fatal` and has an amount.
    """
    keys = [*PLACE, "player"]
    seats = seats.select(*keys, "seat")
    twice = seats.filter(~pl.struct(keys).is_first_distinct())
    named = named.join(
        seats.unique(keys, keep="first") if len(twice) else seats, on=keys, how="left", maintain_order="left"
    )
    moves = (pl.col("kind") < BOARD) | (pl.col("kind") >= REFUND)
    strangers = named.filter(pl.col("seat").is_null(), moves)
    problems = [
        unread(
            strangers,
            pl.format("{} has no seat in this hand", "player"),
            fatal=fatal and pl.col("amount").is_not_null(),
        ),
        unread(twice, pl.format("two seats have the name {}", "player")),
    ]
    return named.drop_nulls("seat"), pl.concat(problems)


def fixed_bets(played: pl.DataFrame) -> pl.DataFrame:
    """Each hand's two sizes of bet, for a log that does not state them.

    They are those made in its file at its big blind, or else those of the rule set that has that blind.
    """
    bets, early = pl.col("kind") == BET, pl.col("street") < int(Street.TURN)
    posts = played.filter(kind=POST, number=int(Forced.BIG_BLIND)).group_by(PLACE).agg(blind=pl.col("amount").max())
    played = played.with_columns(street=so_far(pl.col("kind") == BOARD)).join(posts, on=PLACE)
    found = played.group_by("source", "blind").agg(
        small_bet=pl.col("amount").filter(bets, early).mode().max(),
        big_bet=pl.col("amount").filter(bets, ~early).mode().max(),
    )
    for size in ("small_bet", "big_bet"):
        usual = {rules.big_blind * ONE: getattr(rules, size) * ONE for rules in RULE_SETS.values()}
        found = found.with_columns(pl.coalesce(size, pl.col("blind").replace_strict(usual, default=None)))
    return posts.join(found, on=["source", "blind"]).drop("blind")
