"""`888poker`: the hand histories of 888poker and the other brands on its network."""

import polars as pl

from cardtable.games.holdem.events import Forced
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.others import OPENINGS
from logparse.games.holdem.formats.rooms import statements as s
from logparse.games.holdem.formats.rooms import titles
from logparse.games.holdem.formats.rooms.reading import room_format
from logparse.games.holdem.formats.rooms.room import PASSES, Room, Statements, says, sentences, without_padding
from logparse.games.holdem.formats.tokens import SPACED_MONEY
from logparse.grammar import chars_except

_POSTS = {"small blind": Forced.SMALL_BLIND, "big blind": Forced.BIG_BLIND, "ante": Forced.ANTE}
_POSTS |= {"straddle": Forced.STRADDLE}
_BOTH = {"dead blind": s.BOTH_BLINDS, "dead big blind": s.BOTH_BLINDS}
_GERMAN_SUITS = {"Kreuz": "c", "Karo": "d", "Herz": "h", "Pik": "s"}
_SPANISH_SUITS = {"t": "c", "c": "h", "p": "s"}

SENTENCES = sentences(
    says(s.Passes, "{player} {kind}", kind=PASSES | {"did not show his hand": t.MUCK}),
    says(s.Seat, "Seat {place}: {player} ({stack})"),
    says(s.Pays, "{player} {kind} [{amount}]", kind={"calls": t.CALL, "bets": t.BET, "raises": t.BET}),
    says(s.Posts, "{player} posts {number} [{amount}]", number=_POSTS | _BOTH),
    says(s.HoleCards, "** Dealing down cards **"),
    says(s.Turned, "** Dealing {number} ** [{cards}]"),
    says(s.Summary, "** Summary **"),
    says(s.Dealt, "Dealt to {player} [{cards}]"),
    says(s.Gets, "{player} collected [{amount}]"),
    says(s.Header, "***** {_any}Hand History for Game {number} *****"),
    says(s.Fact, "Seat {button} is the button"),
    says(s.Fact, "{low}/{high} Blinds {title} - ***{stamp}", high=SPACED_MONEY),
    says(s.Fact, "Table {table} ({about})", about=chars_except("()", "the kind of money")),
    says(s.Fact, "Tournament #{tournament} {_any} - Table {table} ({_rest}"),
    says(s.Fact, "Tournament #{tournament}{_rest}"),
    says(s.Shows, "{player} {kind} [{cards}]", kind={"shows": t.SHOW, "mucks": t.REVEAL}),
    says(s.Posts, "{player} posts {number} [{dead} + {amount}]", number=_BOTH),
    says(s.Fact, "{_any} Blinds {title} - ***{stamp}"),
    notices=["#Game No", "Total number of players"],
    remarks=[" is sitting out", " sits out", " has left", " has joined"],
)


def _tidy(lines: pl.DataFrame) -> pl.DataFrame:
    """The lines with English suits. Among Spanish ones, which `p` or `t` gives away, `c` is hearts."""
    text, lines = pl.col("text"), without_padding(lines)
    spanish = text.str.contains(r"[\[ ][2-9TJQKA][pt][,\]]")
    if not lines.select((spanish | text.str.contains(f"(?:{'|'.join(_GERMAN_SUITS)})\\]$")).any()).item():
        return lines
    before, listed = text.str.replace(r"\[[^\[]*$", ""), text.str.extract(r"(\[[^\[]*)$").fill_null("")
    hand, in_english = text.str.starts_with("*****").cum_sum(), text.str.contains(r"[\[ ][2-9TJQKA][hs][,\]]")
    in_spanish = spanish.any().over("source") & ~in_english.any().over(hand)
    english = pl.when(in_spanish).then(listed.str.replace_many(_SPANISH_SUITS))
    return lines.with_columns(text=before + english.otherwise(listed.str.replace_many(_GERMAN_SUITS)))


def _described(hands: pl.DataFrame, _: Statements) -> pl.DataFrame:
    """A jackpot table may take up to a big blind more."""
    hands = hands.with_columns(pl.col("stamp").str.strip_chars().replace("", None))
    jackpot = pl.when(pl.col("title").str.contains("(?i)jackpot")).then("high")
    return titles.described(hands, named_by_bets=False).with_columns(unsaid_fee=jackpot)


_SITE, _OPENING = OPENINGS["888poker"]
_ROOM = Room(_SITE, SENTENCES, "%d %m %Y %H:%M:%S", tidy=_tidy, describe=_described)
FORMAT = room_format("888poker", "888poker hand histories", _OPENING, _ROOM)
