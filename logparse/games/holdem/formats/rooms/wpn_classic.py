"""`wpn-classic`: the hand histories of the Winning Poker Network until 2019."""

import polars as pl

from cardtable.games.holdem.events import PLAY_CHIPS, TOURNAMENT_CHIPS, Forced, Limit
from logparse.formats.interface import PLACE
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.others import OPENINGS
from logparse.games.holdem.formats.rooms import statements as s
from logparse.games.holdem.formats.rooms import titles
from logparse.games.holdem.formats.rooms.reading import room_format
from logparse.games.holdem.formats.rooms.room import PASSES, Room, Statements, says, sentences
from logparse.grammar import REST, chars_except, literal

_POSTS = {"has small blind": Forced.SMALL_BLIND, "has big blind": Forced.BIG_BLIND, "posts": Forced.ENTRY_BLIND}
_POSTS |= {"posts ante": Forced.ANTE, "ante": Forced.ANTE, "straddle": Forced.STRADDLE}
_RESULT = ".{_gap}Bets: {_amount}. Collects: {amount}. {_rest}"
_SPACING = {"_star": literal("*").optional(), "_gap": literal(" ").optional()}
_MOST_JACKPOT_FEE = t.ONE // 4

SENTENCES = sentences(
    says(s.Remark, "Player {_any} received a card."),
    says(s.Seat, "Seat {place}: {player} ({stack})."),
    says(s.Passes, "Player {player} {kind}", kind=PASSES | {"mucks cards": t.MUCK}),
    says(s.Ends, "{_star}Player {player} shows: {_any}[{cards}]" + _RESULT, **_SPACING),
    says(
        s.Ends,
        "{_star}Player {player} {_how}" + _RESULT,
        _how=["does not show cards", "mucks (does not show cards)"],
        **_SPACING,
    ),
    says(s.Pays, "Player {player} {kind} ({amount})", kind={"calls": t.CALL, "bets": t.BET, "raises": t.BET}),
    says(s.Pays, "Player {player} {kind}{all_in}({amount})", kind={"allin": t.BET, "caps": t.BET}, all_in={" ": True}),
    says(s.Posts, "Player {player} {number} ({amount})", number=_POSTS),
    says(s.Posts, "Player {player} posts ({amount}){number}", number={" as a dead bet": Forced.DEAD_BLIND}),
    says(s.Dealt, "Player {player} received card: [{cards}]"),
    says(s.Turned, "*** {number} ***: [{cards}]"),
    says(s.Refund, "Uncalled bet ({amount}) returned to {player}", player=REST),
    says(s.Header, "Game started at: {stamp}"),
    says(s.Fact, "Game ID: {number} {low}/{high} {table} ({title})", title=chars_except("()", "the game")),
    says(s.Fact, "Seat {button} is the button"),
    says(s.Summary, "------ Summary ------"),
    says(s.Total, "Pot: {pot}. Rake {rake}. JP fee {fee}"),
    says(s.Total, "Pot: {pot}. Rake {rake}"),
    says(s.Total, "Pot: {pot}"),
    notices=["Board:", "Game ended at"],
    remarks=[" is timed out", " sitting out", " wait BB", "connected"],
)


def _described(hands: pl.DataFrame, said: Statements) -> pl.DataFrame:
    """No line names the limit or the money. A fixed limit's big blind is its lower stake, and chips have no rake."""
    big = said[s.Posts].filter(number=int(Forced.BIG_BLIND)).group_by(PLACE).agg(posted=pl.first("amount"))
    small = said[s.Posts].filter(number=int(Forced.SMALL_BLIND)).group_by(PLACE).agg(small=pl.first("amount"))
    for posts in (big, small):
        hands = hands.join(posts, on=PLACE, how="left", maintain_order="left")
    table, low = pl.col("table"), pl.col("low")
    fixed = (pl.col("posted") == low) & (low < pl.col("high")) & (pl.col("small") < low).fill_null(True)
    limit = pl.when(fixed).then(int(Limit.FIXED_LIMIT)).when(table.str.contains(r"\bPL\b")).then(int(Limit.POT_LIMIT))
    unit = pl.when(pl.col("rake").is_null()).then(pl.lit(TOURNAMENT_CHIPS)).when(table.str.starts_with("PM "))
    return titles.described(hands, limit.otherwise(int(Limit.NO_LIMIT))).with_columns(
        unit=unit.then(pl.lit(PLAY_CHIPS)).otherwise(pl.lit("USD")),
        unsaid_fee=pl.when(table.str.contains(r"\bJP\b")).then(_MOST_JACKPOT_FEE),
    )


_SITE, _OPENING = OPENINGS["wpn-classic"]
_ROOM = Room(_SITE, SENTENCES, "%Y/%m/%d %H:%M:%S", has_total=True, describe=_described)
FORMAT = room_format("wpn-classic", "Winning Poker Network hand histories until 2019", _OPENING, _ROOM)
