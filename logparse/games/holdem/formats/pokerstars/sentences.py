"""The lines of a PokerStars hand. A name is whatever the rest of its line leaves, and is checked against the seats."""

from string import ascii_letters, digits
from typing import NamedTuple

from cardtable.games.holdem.events import Forced, Street
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.rooms.room import says
from logparse.games.holdem.formats.rooms.statements import (
    BOTH_BLINDS,
    Added,
    Cancelled,
    Dealt,
    Finishes,
    FoldsFaceUp,
    Gets,
    Header,
    Held,
    HoleCards,
    Passes,
    Pays,
    PaysForCashOut,
    Posts,
    Refund,
    Remark,
    Seat,
    Shows,
    Summary,
    Table,
    Total,
    Turned,
    Won,
)
from logparse.games.holdem.formats.tokens import CURRENCIES, FIGURES, MONEY, cards, text_after
from logparse.grammar import ANYTHING, REST, Lines, chars, integer, literal, one_of, record
from logparse.grammar.spelling import rewording


class Fee(NamedTuple):
    rake: int


_PLACE = integer("a seat's number", most_digits=2)
_CARDS, _BOARD = cards([" ", ", "], 5), cards([" ", "] [", "][", ", "], 5)
_AFTER_MONEY = text_after(f"{digits}.,'")
_ALL_IN = (
    one_of(dict.fromkeys([" and is all-in", " and is all in", " and is allin"], True), "' and is all-in'")
    | (one_of({" and has reached the ": True}).hidden() << MONEY << " cap")
).optional()
_PAID = {"amount": MONEY, "all_in": _ALL_IN, "_note": literal(" (disconnect)").hidden().optional()}
_FORCED = {
    "posts small blind": Forced.SMALL_BLIND,
    "posts big blind": Forced.BIG_BLIND,
    "posts the ante": Forced.ANTE,
    "posts straddle": Forced.STRADDLE,
    "posts dead blind": Forced.DEAD_BLIND,
    "posts small & big blinds": BOTH_BLINDS,
    **dict.fromkeys(("posts ante", "posts big blind ante", "posts bomb pot"), Forced.ANTE),
    **dict.fromkeys(("straddle", "straddles", "posts the straddle"), Forced.STRADDLE),
    **dict.fromkeys(("posts missed blind", "posts dead"), Forced.DEAD_BLIND),
    **dict.fromkeys(("posts", "posts button blind"), Forced.ENTRY_BLIND),
}
_RUNS = {f"{word} ": run for run, word in enumerate(("FIRST", "SECOND", "THIRD", "FOURTH"), 1)}
_REMARKS = (
    *(" joins the table", " leaves the table", " is disconnected", " is connected", " has timed out", " has returned"),
    *(" is sitting out", " sits out", " will be allowed to play", " was removed from the table", " doesn't show hand"),
    *(
        " re-buys and receives",
        " takes the add-on",
        " finished the tournament",
        " wins the tournament",
        " eliminating ",
    ),
    *(
        " bounty",
        " Table deposit",
        " Table leave",
        " Table enter",
        " Seat stand",
        " Seat sit",
        " Chooses to EV Cashout",
    ),
    *(" has disconnected", " has reconnected", " wins an entry", " wins a ticket", " does not show", " is moved"),
    *(": get an all-in insurance", ": Bet & Muck mucks"),
)
_NOTICES = (
    *("Board ", "FIRST Board", "SECOND Board", "THIRD Board", "Dealt to ", "Hand was run", "Hand ended at"),
    *("Betting is capped", "No low hand qualified", "Game ended"),
)
_HEADER = {
    "room": ANYTHING,
    "_hand": one_of(["Hand", "Game", "HAND", "GAME"]),
    "number": chars(f"{digits}{ascii_letters}-_", "a hand's id"),
}
_YEAR_FIRST = (one_of(["19", "20"]) >> chars(digits, "a year", 2, 2) >> chars("/-", "'/'", 1, 1) >> REST).text()
_TABLE = {"_id": literal("ID ").hidden().optional(), "table": ANYTHING}

# For a line that does not fit: the words whose letter case is put right, and what other rooms and converters write.
_PHRASES = (
    *(f": {verb}" for verb in ("folds", "checks", "mucks hand", "calls ", "bets ", "raises ", "shows [", *_FORCED)),
    *(" and is all-in", " in chips", " is the button", " collected ", " from ", " cashed out the hand for ", " said, "),
    *("Seat ", "^Table ", "^Total pot", "^Uncalled bet", ") returned to ", " showed [", " mucked [", " folded"),
    *("Hand #", "Game #", *(f"*** {name}" for name in ("HOLE CARDS", "SUMMARY", "SHOW DOWN", "SHOWDOWN"))),
    *(f"*** {run}{street.name}" for run in ("", *_RUNS) for street in list(Street)[1:]),
    *_REMARKS,
    *(f"^{notice}" for notice in _NOTICES),
)
_PRICE = r"([^\s()\d]{0,3}\d[\d.,']*)"
_REWORDINGS = {
    rf"(\d|raises) to {_PRICE}((?: and .*)?)$": "$1 to $2$3",
    r" (?:and (?:is|go|goes) |\()all[ -]?in\)?\.?$": " and is all-in",
    r": posts? (?:an? |the )?(ante|small blind|big blind|straddle|missed blind|dead blind):?(?: of)? ": ": posts $1 ",
    r"^Total pot ?[:=] ?": "Total pot ",
    r"^Board:? ?": "Board ",
    r"^Dealt to (.*?):? ?\[ ?(.*?) ?\]$": "Dealt to $1 [$2]",
    r"^\*+ ?(\w[\w ]*?) ?\*+": "*** $1 ***",
    r"(\*\*\*|shows):? ?\[ ?(.*?) ?\]": "$1 [$2]",
    r"^Table ([^'].*?)((?: \d+-max)?,? Seat #\d+ is the button)": "Table '$1'$2",
    rf"^Uncalled bet (?:of )?{_PRICE} returned to ": "Uncalled bet ($1) returned to ",
    # GGPoker
    rf": Bet & Muck ({_PRICE} to )": ": raises $1",
    r": Bet & Muck folds$": ": folds",
    rf": Bet & Muck {_PRICE}": ": bets $1",
    rf": pays? (?:the )?premium\b[^()]*\({_PRICE}\)$": ": Pays Cashout Risk ($1)",
    rf": (?:gets?|receives?) [^()]*compensation[^()]*\({_PRICE}\)$": ": Receives Cashout ($1)",
    # CoinPoker
    rf"^(.+): RETURN {_PRICE}$": "Uncalled bet ($2) returned to $1",
    rf": ALL-?IN {_PRICE}$": ": bets $1 and is all-in",
    rf": STRADDLE {_PRICE}": ": posts straddle $1",
    rf": (?:AUTOBB|posts auto big blind) {_PRICE}": ": posts $1",
    rf"^(?:MEGA )?SPLASH dropped {_PRICE}$": "STP added: $1",
}

_TH = ["st", "nd", "rd", "th"]

SENTENCES = Lines[object](
    record(
        Passes,
        "{player}: {kind}{_note}",
        player=ANYTHING,
        kind=one_of({"folds": t.FOLD, "checks": t.CHECK, "mucks hand": t.MUCK}),
        _note=one_of([" (disconnect)", " (timeout)"]).hidden().optional(),
    ),
    record(
        Pays,
        "{player}: {kind} {amount}{all_in}{_note}",
        player=ANYTHING,
        kind=one_of({"calls": t.CALL, "bets": t.BET}),
        **_PAID,
    ),
    record(
        Posts, "{player}: {number} {amount}{all_in}{_note}", player=ANYTHING, number=one_of(_FORCED, "a post"), **_PAID
    ),
    # What a raise is by is not to be trusted.
    record(
        Pays,
        "{player}: {kind} {_by}to {amount}{all_in}{_note}",
        player=ANYTHING,
        kind=one_of({"raises": t.RAISE_TO}),
        _by=(MONEY << " ").optional(),
        **_PAID,
    ),
    # Before the lines that end in free text: chat may quote those, and a header may follow one that was cut off.
    record(Remark, '{_who} said, "{_words}"', _who=ANYTHING, _words=ANYTHING),
    record(
        Header,
        "{room}{_hand} #{number}: {title} - {stamp}",
        **_HEADER,
        title=ANYTHING,
        stamp=(chars(digits, "a year", 4, 4) >> chars("/-", "'/'", 1, 1) >> REST).text(),
    ),
    record(
        Seat, "Seat {place}: {player} ({stack} in chips{_rest}", place=_PLACE, player=ANYTHING, stack=MONEY, _rest=REST
    ),
    record(
        Held,
        "Seat {place}: {_player} {kind} [{cards}]{_rest}",
        place=_PLACE,
        _player=ANYTHING,
        kind=one_of({"showed": t.SHOW, "mucked": t.REVEAL}),
        cards=_CARDS,
        _rest=REST,
    ),
    record(HoleCards, "*** {_name} ***", _name=one_of(["HOLE CARDS", "PRE-FLOP", "DEALING HANDS"])),
    record(Summary, "*** SUMMARY ***"),
    record(
        Turned,
        "*** {run}{number} *** [{cards}]{_rake}",
        run=one_of(_RUNS).hidden().optional(),
        number=one_of({street.name: street for street in list(Street)[1:]}),
        cards=_BOARD,
        _rake=(" {" >> REST).hidden().optional(),
    ),
    record(
        Total,
        "Total pot {symbol}{pot}{parts}",
        symbol=one_of(CURRENCIES).hidden().optional(),
        pot=FIGURES,
        parts=_AFTER_MONEY,
    ),
    record(Table, "Table {_id}'{table}'{about}Seat #{button} is the button", **_TABLE, about=ANYTHING, button=_PLACE),
    record(
        Gets,
        "{player} {kind} {amount}{_source}",
        player=ANYTHING,
        kind=one_of({"collected": t.COLLECT, "cashed out the hand for": t.CASH_OUT}),
        amount=MONEY,
        _source=(one_of([" from ", " | "], "' from pot'") >> REST).optional(),
    ),
    record(Dealt, "Dealt to {player} [{cards}]", player=ANYTHING, cards=_CARDS),
    record(Refund, "Uncalled bet ({amount}) returned to {player}", amount=MONEY, player=REST),
    record(
        Shows,
        "{player}{_shows} [{cards}]{_rest}",
        player=ANYTHING,
        _shows=one_of([": shows", " shows"]),
        cards=_CARDS,
        _rest=REST,
    ),
    record(
        Remark,
        "Seat {_place}: {_player} {_outcome}{_rest}",
        _place=_PLACE,
        _player=ANYTHING,
        _outcome=one_of(
            ["folded", "collected", "mucked", "won", "lost", "showed", "is sitting out", "(b", "(small", "cashed"]
        ),
        _rest=REST,
    ),
    record(FoldsFaceUp, "{player}: folds [{cards}]", player=ANYTHING, cards=_CARDS),
    record(
        Gets,
        "{player}: {kind} ({amount})",
        player=ANYTHING,
        kind=one_of({"Receives Cashout": t.CASH_OUT}),
        amount=MONEY,
    ),
    record(PaysForCashOut, "{player}: Pays Cashout Risk ({amount})", player=ANYTHING, amount=MONEY),
    record(Added, "{_by} {added}", _by=one_of(["STP added:", "Cash Drop to Pot : total"]), added=MONEY),
    record(Cancelled, "Hand cancel{_rest}", _rest=REST),
    record(Table, "Table {_id}'{table}'{about}", **_TABLE, about=text_after("'").text()),
    record(Header, "{room}{_hand} #{number}: {title} {stamp}", **_HEADER, title=ANYTHING, stamp=_YEAR_FIRST),
    record(Header, "{room}{_hand} #{number}: {title}", **_HEADER, title=REST),
    record(
        Remark, "*** {_run}{_name} ***", _run=one_of(_RUNS).hidden().optional(), _name=one_of(["SHOW DOWN", "SHOWDOWN"])
    ),
    says(Finishes, "{player} finished the tournament in {finish}{_th} place and received {prize}{_rest}", _th=_TH),
    says(Finishes, "{player} finished the tournament in {finish}{_th} place{_rest}", _th=_TH),
    says(Finishes, "{player} {finish} the tournament and receives {prize}{_rest}", finish={"wins": 1}),
    says(Finishes, "{player} {finish} the tournament{_rest}", finish={"wins": 1}),
    record(Remark, "{_notice}{_rest}", _notice=one_of(_NOTICES).hidden(), _rest=REST),
    record(Remark, "{_who}{_remark}{_rest}", _who=ANYTHING, _remark=one_of(_REMARKS).hidden(), _rest=REST),
    respell=rewording(_PHRASES, _REWORDINGS),
)

# For an export that says who won in its summary alone.
WINNERS = Lines[object](
    record(
        Won,
        "Seat {place}: {_player} {_won}{amount}{_rest}",
        place=_PLACE,
        _player=ANYTHING,
        _won=one_of(["won (", "collected (", "won "]),
        amount=MONEY,
        _rest=_AFTER_MONEY,
    )
)
# The parts of a pot's line that the room keeps.
FEES = Lines[object](
    record(
        Fee, "{_name} {rake}", _name=one_of(["Rake", "Jackpot", "Bingo", "Fortune", "Tax", "Splash Fee"]), rake=MONEY
    ),
    respell=True,
)
