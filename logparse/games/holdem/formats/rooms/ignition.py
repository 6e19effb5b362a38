"""`ignition`: the hand histories of Ignition, Bovada and Bodog, whose players are named by their positions."""

import polars as pl

from cardtable.games.holdem.events import Forced
from logparse.formats.interface import PLACE
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.others import OPENINGS
from logparse.games.holdem.formats.rooms import statements as s
from logparse.games.holdem.formats.rooms import titles
from logparse.games.holdem.formats.rooms.assembling import with_all_columns
from logparse.games.holdem.formats.rooms.reading import room_format
from logparse.games.holdem.formats.rooms.room import HERO, Room, Statements, says, sentences, without_padding
from logparse.games.holdem.formats.tokens import LOCAL_MONEY
from logparse.grammar import chars_except, one_of, until

_POSTS = dict.fromkeys(("Small Blind", "Small blind", "Ante/Small Blind", "Ante/Small blind"), int(Forced.SMALL_BLIND))
_POSTS |= dict.fromkeys(("Big Blind", "Big blind", "Big blind/Bring in"), Forced.BIG_BLIND)
_POSTS |= {"Ante chip": Forced.ANTE, "Posts chip": Forced.ENTRY_BLIND, "Posts dead chip": s.BOTH_BLINDS}
_PASSES = {"Folds": t.FOLD, "Fold": t.FOLD, "Checks": t.CHECK, "Check": t.CHECK}
_PAYS = {"Calls": t.CALL, "Call": t.CALL, "Bets": t.BET, "Bet": t.BET, "Raises": t.BET}
_RESULTS = ["Hand result", "Hand Result", "Hand result-Side pot", "Hand Result-Side Pot"]
_SHORT = {"player": until(" : "), "_note": (one_of([" (", "("]) >> chars_except("()", "a note") >> ")").optional()}
_TO = (" to " >> LOCAL_MONEY).optional()
_COMINGS_AND_GOINGS = ("Seat ", "Table ", "Leave", "Enter", "Sit", "Stand", "Re-join")
_OF_A_TOURNAMENT = ("Ranking", "Prize Cash", "BOUNTY", "Draw for dealer", "Rebuy", "Re-buy", "Add-on", "Addon")
_BRAND = "{_any} Hand #{number}"

SENTENCES = sentences(
    says(
        s.Shows,
        "{player}{kind} [{cards}]{_rest}",
        player=until(" : "),
        kind={"Card dealt to a spot": t.KNOWN, "Does not show": t.KNOWN, "Mucks": t.REVEAL},
    ),
    says(s.Seat, "Seat {place}: {player} ({stack} in chips)"),
    says(s.Passes, "{player}{kind}{_note}", kind=_PASSES, **_SHORT),
    says(s.Pays, "{player}{kind}{_note} {amount}{_to}", kind=_PAYS, _to=_TO, **_SHORT),
    says(
        s.Pays,
        "{player}{kind}{all_in}{_note} {amount}{_to}",
        kind={"All-": t.BET},
        all_in={"in": True},
        _to=_TO,
        **_SHORT,
    ),
    says(s.Posts, "{player}{number}{_note} {amount}", number=_POSTS, **_SHORT),
    says(s.HoleCards, "*** HOLE CARDS ***"),
    says(s.Turned, "*** {number} *** [{cards}]"),
    says(s.Summary, "*** SUMMARY ***"),
    says(s.Gets, "{player} : {_result} {amount}", _result=_RESULTS),
    says(s.Refund, "{player} : Return uncalled portion of bet {amount}"),
    says(s.Passes, "{player} : {kind}{_rest}", kind={"Showdown": t.SHOW}),
    says(s.FoldsFaceUp, "{player} : Folds & shows [{cards}]"),
    says(
        s.Header,
        _BRAND + ": {title} Tournament #{tournament} TBL#{table},{about}Level {_place} ({low}/{high}){_any} - {stamp}",
    ),
    says(s.Header, _BRAND + " TBL#{table} {title} - {stamp}"),
    says(s.Header, _BRAND + "{_gap}{title} - {stamp}", _gap=one_of([" ", ": "])),
    says(s.Total, "Total Pot({pot}) | Rake ({rake})"),
    says(s.Total, "Total Pot({pot})"),
    says(s.Finishes, "{player} : Ranking {finish}"),
    says(s.Finishes, "{player} : Prize Cash [{prize}]"),
    notices=["Seat", "Board", "Player Info", "Table ", "Enter(", "Leave("],
    remarks=[f" : {words}" for words in (*_COMINGS_AND_GOINGS, *_OF_A_TOURNAMENT, "Set dealer", "Mucks")],
)


def _tidy(lines: pl.DataFrame) -> pl.DataFrame:
    """The lines with one name for the hero, whatever their position."""
    text = pl.col("text")
    hero = (
        pl.when(text.str.contains("(?i)\\[ME\\]"))
        .then(text)
        .str.replace(r"^((?i:Seat) \d+: )?[^:]*?\s*(?i:\[ME\])\s*", f"${{1}}{HERO} ")
    )
    return without_padding(lines.with_columns(text=pl.coalesce(hero, text)))


def _described(hands: pl.DataFrame, _: Statements) -> pl.DataFrame:
    """A tournament's limit comes after its table."""
    return titles.described(hands.with_columns(pl.col("title") + pl.col("about").fill_null("")), named_by_bets=False)


def _completed(_: pl.DataFrame, said: Statements) -> Statements:
    """An all-in before the deal is a forced bet. Only the hero's cards were seen at the deal, though all are logged."""
    deals = said[s.HoleCards].group_by(PLACE).agg(deal=pl.min("row"))
    pays = said[s.Pays].join(deals, on=PLACE, how="left", maintain_order="left")
    forced = ((pl.col("row") < pl.col("deal")) & pl.col("all_in")).fill_null(False)
    posts = with_all_columns(s.Posts, pays.filter(forced).with_columns(number=s.UNNAMED_POST))
    return {
        **said,
        s.Posts: pl.concat([said[s.Posts], posts]),
        s.Pays: pays.filter(~forced).drop("deal"),
        s.Dealt: with_all_columns(s.Dealt, said[s.Shows].filter(player=HERO, kind=t.KNOWN)),
    }


_SITE, _OPENING = OPENINGS["ignition"]
_ROOM = Room(
    _SITE,
    SENTENCES,
    "%Y-%m-%d %H:%M:%S %Z",
    has_total=True,
    anonymous=True,
    tidy=_tidy,
    describe=_described,
    complete=_completed,
)
FORMAT = room_format("ignition", "Ignition, Bovada and Bodog hand histories", _OPENING, _ROOM)
