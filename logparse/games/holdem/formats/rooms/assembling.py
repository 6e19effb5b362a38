"""From the statements of a room's hands to a transcript."""

from collections.abc import Iterable
from typing import get_args, get_type_hints

import polars as pl

from cardtable.games.holdem.events import TOURNAMENT_CHIPS, Forced, Limit
from logparse.formats.interface import PLACE, Transcript, conform
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.common import number_seats, seated, steps, transcript_of
from logparse.games.holdem.formats.rooms import blinds
from logparse.games.holdem.formats.rooms import statements as s
from logparse.games.holdem.formats.rooms.room import HERO, Statements
from logparse.pipeline.names import FIELD

_WHERE = {"source": pl.Int32(), "hand": pl.Int32(), "line": pl.Int32(), "row": pl.UInt32()}
_TYPES: dict[type, pl.DataType] = {str: pl.String(), bool: pl.Boolean()}
_KEY, _NAME = [*PLACE, "player"], pl.col("player").str.strip_chars()  # a space round it is lost at a line's ends
_QUICKEST_HAND = 12  # seconds


def schema_of(kind: type) -> pl.Schema:
    """The columns of a kind of statement."""
    hints = {name: (get_args(hint) or [hint])[0] for name, hint in get_type_hints(kind).items()}
    return pl.Schema(_WHERE | {name: _TYPES.get(hint, pl.Int64()) for name, hint in hints.items()})


def assemble(
    hands: pl.DataFrame,
    said: Statements,
    problems: Iterable[pl.DataFrame],
    anonymous: bool = False,
) -> Transcript:
    """The transcript of described hands. An `anonymous` room's seats are listed in order, whatever their numbers."""
    named = _named_steps(said)
    listed = said[s.Seat].select(*PLACE, "line", "place", _NAME, "stack")
    listed = listed if anonymous else listed.sort(*PLACE, "place", maintain_order=True)
    # To be seated is not to be dealt in.
    takes_part = (pl.col("kind") < t.BOARD) | (pl.col("kind") == t.COLLECT)
    seats = number_seats(listed.join(named.filter(takes_part), on=_KEY, how="semi", maintain_order="left"))
    seats = seats.join(_dealt(said[s.Dealt]), on=_KEY, how="left", maintain_order="left")
    finishes = said[s.Finishes].with_columns(_NAME).group_by(_KEY).agg(pl.col("finish", "prize").max())
    seats = seats.join(finishes, on=_KEY, how="left", maintain_order="left")
    named, strangers = seated(named, seats, fatal=hands["uncalled"].is_not_null().any())
    hands = _with_button(hands, seats)

    posts = blinds.sorted_out(named.filter(kind=t.POST).sort("row", maintain_order=True), hands, seats)
    by_place = pl.concat([said[s.Held], said[s.Won].with_columns(kind=t.COLLECT)], how="diagonal_relaxed")
    played = [
        posts,
        named.filter(pl.col("kind") != t.POST),
        by_place.join(seats.select(*PLACE, "place", "seat"), on=[*PLACE, "place"]),
        said[s.Turned].with_columns(kind=t.BOARD),
    ]
    in_order = pl.concat(steps(pl.col("kind"), rows).with_columns(rows["row"]) for rows in played)
    if hands["uncalled"].is_not_null().any():
        hands, seats = _with_stakes(hands, posts), _with_next_stacks(hands, seats, posts, anonymous)
    if anonymous:
        seats = seats.with_columns(player=pl.when(pl.col("player") == HERO).then("player").otherwise(pl.lit(FIELD)))
    return transcript_of(hands, seats, in_order.sort("row", maintain_order=True), [*problems, strangers])


def _named_steps(said: Statements) -> pl.DataFrame:
    """The steps that name their player."""
    face_up, ends, kind = said[s.FoldsFaceUp], said[s.Ends], pl.col("kind")
    kinds = [
        said[s.Posts].with_columns(kind=t.POST),
        said[s.Passes],
        said[s.Pays],
        face_up.drop("cards").with_columns(kind=t.FOLD),
        face_up.with_columns(kind=t.SHOW),
        said[s.Shows].with_columns(kind.fill_null(t.SHOW)),
        # Run It Once counts the money that it adds into an uncalled bet, so there the rules say what comes back.
        said[s.Refund].join(said[s.Added], on=PLACE, how="anti").with_columns(kind=t.REFUND),
        said[s.Gets].with_columns(kind.fill_null(t.COLLECT)),
        said[s.PaysForCashOut].with_columns(kind=t.CASH_OUT, amount=-pl.col("amount")),
        ends.drop("amount").drop_nulls("cards").with_columns(kind=t.SHOW),
        ends.drop("cards").filter(pl.col("amount") > 0).with_columns(kind=t.COLLECT),
    ]
    return pl.concat(kinds, how="diagonal_relaxed").with_columns(_NAME)


def _dealt(dealt: pl.DataFrame) -> pl.DataFrame:
    """The cards that each player is seen to be dealt, which may come a line each."""
    cards, digit = pl.col("cards"), 1 << t.CARD_BITS
    found = dealt.with_columns(_NAME).group_by(_KEY).agg(cards.first(), last=cards.last())
    both = pl.when(cards < digit, pl.col("last") < digit, cards != pl.col("last")).then(cards + pl.col("last") * digit)
    return found.select(*_KEY, cards=pl.coalesce(both, cards))


def _with_button(hands: pl.DataFrame, seats: pl.DataFrame) -> pl.DataFrame:
    """A button at an empty seat leaves the last word to the player before it."""
    seats = seats.join(hands.select(*PLACE, "button").drop_nulls(), on=PLACE)
    passed = (pl.col("place") <= pl.col("button")).sum().cast(pl.Int32)
    buttons = seats.group_by(PLACE).agg(button=(passed - 1) % pl.len())
    return hands.drop("button").join(buttons, on=PLACE, how="left", maintain_order="left")


def _with_stakes(hands: pl.DataFrame, posts: pl.DataFrame) -> pl.DataFrame:
    """The hands with the rake that a tournament does not take, and any stakes that only their blinds tell."""
    amount, kind = pl.col("amount"), pl.col("number")
    small, big = (amount.filter(kind == int(blind)).first() for blind in (Forced.SMALL_BLIND, Forced.BIG_BLIND))
    short = pl.col("all_in").filter(kind == int(Forced.BIG_BLIND)).first()
    posted = posts.group_by(PLACE).agg(posted=pl.when(short).then(pl.max_horizontal(big, 2 * small)).otherwise(big))
    hands = hands.join(posted, on=PLACE, how="left", maintain_order="left")
    blind, fixed = pl.coalesce("big_blind", "posted"), pl.col("limit") == int(Limit.FIXED_LIMIT)
    return hands.with_columns(
        big_blind=blind,
        small_bet=pl.coalesce("small_bet", pl.when(fixed).then(blind)),
        big_bet=pl.coalesce("big_bet", pl.when(fixed).then(2 * blind)),
        rake=pl.coalesce("rake", pl.when(unit=TOURNAMENT_CHIPS).then(0)),
    )


def _with_next_stacks(hands: pl.DataFrame, seats: pl.DataFrame, posts: pl.DataFrame, anonymous: bool) -> pl.DataFrame:
    """The seats with their stack in the table's next hand, if the blinds show that no hand is missing in between.

    These rooms do not log a top-up, so that stack is only the most that they may have ended with.
    """
    places = posts.join(seats.select(*PLACE, "seat", "place"), on=[*PLACE, "seat"]).group_by(PLACE)
    small, big = (pl.col("place").filter(number=int(one)).first() for one in (Forced.SMALL_BLIND, Forced.BIG_BLIND))
    hands = hands.drop_nulls("table").join(places.agg(small=small, big=big), on=PLACE, maintain_order="left")
    following = pl.col("hand", "small", "time").shift(-1).over("source", "table", "tournament").name.prefix("next_")
    longest = _QUICKEST_HAND * (pl.col("players") + 1)  # the blinds would not show a missing round of the table
    in_a_row = (pl.col("next_small") == pl.col("big")) & (pl.col("next_time") - pl.col("time")).is_between(0, longest)
    hands = hands.join(seats.group_by(PLACE).len("players"), on=PLACE, maintain_order="left")
    pairs = hands.with_columns(following).filter(in_a_row).select(*PLACE, "next_hand")
    later = seats.filter(pl.col("player") == HERO) if anonymous else seats
    later = later.select("source", "place", "player", next_hand="hand", most_left="stack").unique()
    seats = seats.join(pairs, on=PLACE, how="left", maintain_order="left")
    return seats.join(later, on=["source", "next_hand", "place", "player"], how="left", maintain_order="left")


def with_all_columns(kind: type, rows: pl.DataFrame | None) -> pl.DataFrame:
    """Statements of a kind, with null for each field that their sentences lack."""
    return schema_of(kind).to_frame() if rows is None else conform(rows, schema_of(kind))
