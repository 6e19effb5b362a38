"""Full Tilt Poker's cash games, as an example of a poker room of your own."""

from logparse.grammar import REST, one_of
from logparse.plugins.rooms import BET, CALL, CHECK, FOLD, MUCK, RAISE_TO, Forced, Room, room_format, says, sentences
from logparse.plugins.rooms import statements as s

POSTS = {
    "posts the small blind of": Forced.SMALL_BLIND,
    "posts the big blind of": Forced.BIG_BLIND,
    "posts a dead small blind of": Forced.DEAD_BLIND,
    "posts": Forced.ENTRY_BLIND,
    "antes": Forced.ANTE,
}
PAYS = {"calls": CALL, "bets": BET, "raises to": RAISE_TO}
ALL_IN = one_of({", and is all in": True}).optional()

SENTENCES = sentences(
    says(s.Header, "Full Tilt Poker Game #{number}: Table {table} - {low}/{high} - {title} - {stamp}"),
    says(s.Seat, "Seat {place}: {player} ({stack})"),
    says(s.Fact, "The button is in seat #{button}"),
    says(s.Posts, "{player} {number} {amount}{all_in}", number=POSTS, all_in=ALL_IN),
    says(s.HoleCards, "*** HOLE CARDS ***"),
    says(s.Dealt, "Dealt to {player} [{cards}]"),
    says(s.Passes, "{player} {kind}", kind={"folds": FOLD, "checks": CHECK, "mucks": MUCK}),
    says(s.Pays, "{player} {kind} {amount}{all_in}", kind=PAYS, all_in=ALL_IN),
    says(s.Turned, "*** {number} *** [{cards}]"),
    says(s.Refund, "Uncalled bet of {amount} returned to {player}", player=REST),
    says(s.Shows, "{player} shows [{cards}]{_rest}"),
    says(s.Gets, "{player} {_wins} ({amount}){_rest}", _wins=["wins the pot", "ties for the pot"]),
    says(s.Summary, "*** SUMMARY ***"),
    says(s.Total, "Total pot {pot} | Rake {rake}"),
    notices=["Seat ", "Board: "],
    remarks=[" seconds left to act", " is sitting out", " has returned", " stands up", " sits down", " adds "],
)

ROOM = Room("Full Tilt Poker", SENTENCES, "%H:%M:%S %Z - %Y/%m/%d", has_total=True)
FORMAT = room_format("full-tilt", "Full Tilt Poker's cash games", r"Full Tilt Poker Game #\d", ROOM)
