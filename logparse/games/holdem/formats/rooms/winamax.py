"""`winamax`: Winamax's hand histories."""

import polars as pl

from cardtable.games.holdem.events import Forced
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.others import OPENINGS
from logparse.games.holdem.formats.rooms import statements as s
from logparse.games.holdem.formats.rooms import titles
from logparse.games.holdem.formats.rooms.reading import room_format
from logparse.games.holdem.formats.rooms.room import PASSES, Room, Statements, says, sentences
from logparse.grammar import REST, chars_except, literal

_POSTS = {
    "small blind": Forced.SMALL_BLIND,
    "big blind": Forced.BIG_BLIND,
    "ante": Forced.ANTE,
    "straddle": Forced.STRADDLE,
}
_HEADER = "Winamax Poker - {_any} - HandId: #{number} - "

SENTENCES = sentences(
    says(s.Passes, "{player} {kind}", kind=PASSES),
    says(s.Pays, "{player} {kind} {amount}{all_in}", kind={"calls": t.CALL, "bets": t.BET}),
    says(s.Pays, "{player} {kind} {_amount} to {amount}{all_in}", kind={"raises": t.RAISE_TO}),
    says(
        s.Posts,
        "{player} posts {number} {amount}{all_in}{_late}",
        number=_POSTS,
        _late=literal(" out of position").optional(),
    ),
    says(s.Posts, "{player} posts {number} {amount} out of position{all_in}", number=_POSTS),
    says(s.Held, "Seat {place}: {_any} {kind} [{cards}]{_rest}", kind={"showed": t.SHOW}),
    says(
        s.Seat, "Seat {place}: {player} ({stack}{_bounty})", _bounty=(", " >> chars_except("()", "a bounty")).optional()
    ),
    says(s.HoleCards, "*** PRE-FLOP ***"),
    says(s.Turned, "*** {number} *** [{cards}]"),
    says(s.Summary, "*** SUMMARY ***"),
    says(s.Gets, "{player} collected {amount} from {_rest}"),
    says(s.Dealt, "Dealt to {player} [{cards}]"),
    says(s.Shows, "{player} shows [{cards}]{_rest}"),
    says(s.Header, _HEADER + "{title} ({low}/{high}){_rest}"),
    says(s.Header, _HEADER + "{title} ({_amount}/{low}/{high}){_rest}"),
    says(s.Header, _HEADER + "{title}", title=REST),
    says(s.Table, "Table: '{table}' {about}Seat #{button} is the button"),
    says(s.Total, "Total pot {_any} | Rake {rake}"),
    says(s.Total, "Total pot {_any} | {rake}", rake={"No rake": 0}),
    says(s.Added, "{_by} to Pot: total {added}", _by=["Hold-up", "Escape"]),
    notices=["Seat ", "Board: ", "*** ANTE/BLINDS", "*** SHOW DOWN", "Table: "],
    remarks=[" denies big blind", " denies small blind", " denies ante", " mucks"],
)


def _described(hands: pl.DataFrame, _: Statements) -> pl.DataFrame:
    """A tournament's id is in its table's name. A hand's id ends in its time, which older headers give wrongly."""
    tournament, stamp = pl.col("table").str.extract(r"\((\d+)\)#\d+$"), pl.col("number").str.extract(r"-(\d{9,})$")
    return titles.described(hands.with_columns(tournament=tournament, stamp=stamp))


_SITE, _OPENING = OPENINGS["winamax"]
_ROOM = Room(_SITE, SENTENCES, None, t.UNCALLED_IN_WINNINGS, has_total=True, describe=_described)
FORMAT = room_format("winamax", "Winamax hand histories", _OPENING, _ROOM)
