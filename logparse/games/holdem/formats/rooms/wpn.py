"""`wpn`: the hand histories of the Winning Poker Network, such as Americas Cardroom's, since 2019."""

from cardtable.games.holdem.events import Forced
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.others import OPENINGS
from logparse.games.holdem.formats.rooms import statements as s
from logparse.games.holdem.formats.rooms.reading import room_format
from logparse.games.holdem.formats.rooms.room import PASSES, Room, says, sentences
from logparse.grammar import REST, Lines, literal, one_of

_POSTS = {
    "posts the small blind": Forced.SMALL_BLIND,
    "posts the big blind": Forced.BIG_BLIND,
    "posts ante": Forced.ANTE,
}
_KINDS = _POSTS | {"posts dead": s.BOTH_BLINDS, "posts": Forced.ENTRY_BLIND}
_KINDS |= dict.fromkeys(("posts straddle", "posts the straddle", "straddles", "straddle"), Forced.STRADDLE)
_RUNS = one_of({"FIRST ": 1, "SECOND ": 2}).optional()

SENTENCES = sentences(
    says(s.Passes, "{player} {kind}", kind=PASSES | {"does not show": t.MUCK, "mucks": t.MUCK}),
    says(s.Held, "Seat {place}: {_any} {kind} [{cards}]{_rest}", kind={"showed": t.SHOW, "mucked": t.REVEAL}),
    says(s.Seat, "Seat {place}: {player} ({stack}){_out}", _out=literal(" is sitting out").optional()),
    says(s.Pays, "{player} {kind} {amount}{all_in}", kind={"calls": t.CALL, "bets": t.BET}),
    says(s.Pays, "{player} {kind} {amount} to {_amount}{all_in}", kind={"raises": t.BET}),
    says(s.Posts, "{player} {number} {amount}{all_in}", number=_KINDS),
    says(s.HoleCards, "*** HOLE CARDS ***"),
    says(s.Turned, "*** {run}{number} *** [{cards}]", run=_RUNS),
    says(s.Summary, "*** SUMMARY ***"),
    says(s.Dealt, "Dealt to {player} [{cards}]"),
    says(s.Refund, "Uncalled bet ({amount}) returned to {player}", player=REST),
    says(s.Gets, "{player} collected {amount} from {_rest}"),
    says(s.Shows, "{player} shows [{cards}]{_rest}"),
    says(s.Header, "Hand #{number} - {title} - {low}/{high} - {stamp}"),
    says(
        s.Header,
        "Game Hand #{number} - {_any}Tournament #{tournament} - {title} - Level {_place} ({low}/{high}){_gap}- {stamp}",
        _gap=literal(" ").optional(),
    ),
    says(s.Header, "{_any}Hand #{number} - {title} - {stamp}", stamp=(one_of(["19", "20"]) >> REST).text()),
    says(s.Fact, "Table '{table}' {_place}-max{about} Seat #{button} is the button"),
    says(s.Fact, "{table} {_place}-max{about} Seat #{button} is the button"),
    says(s.Total, "Total pot {pot} | Rake {rake} | JP Fee {fee}"),
    says(s.Total, "Total pot {pot} | Rake {rake}"),
    says(s.Total, "Total pot {pot}"),
    says(s.Pays, "{player} {kind}{all_in}{amount}", kind={"caps": t.BET}, all_in={" ": True}),
    notices=["Seat ", "Main pot", "Side pot", "Board", "*** SHOW DOWN", "Hand was run"],
    remarks=[" waits for", " sits out", " is sitting out", " will be allowed", " timed out", "connected", " shows ["],
)
_WINNERS = Lines(says(s.Won, "Seat {place}: {_any} and won {amount}{_how}", _how=(" with" >> REST).optional()))

_SITE, _OPENING = OPENINGS["wpn"]
_ROOM = Room(_SITE, SENTENCES, "%Y/%m/%d %H:%M:%S %Z", winners=_WINNERS, has_total=True)
FORMAT = room_format("wpn", "Winning Poker Network hand histories, such as Americas Cardroom's", _OPENING, _ROOM)
