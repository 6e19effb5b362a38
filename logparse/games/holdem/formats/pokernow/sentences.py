"""The rows of a PokerNow log, and the entries in them."""

from typing import Any, NamedTuple

from cardtable.games.holdem.events import Forced, Street
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.tokens import AMOUNT, POKER_NAMES, cards
from logparse.grammar import ANYTHING, REST, Lines, chars_except, integer, one_of, record
from logparse.grammar.delimited import ANY_TEXT, Rows

CARD_NAMES = tuple(name[0].replace("T", "10") + "♣♦♥♠"["cdhs".index(name[1])] for name in POKER_NAMES)


class Row(NamedTuple):
    entry: str
    at: str
    order: str


class Starts(NamedTuple):
    hand_number: int
    game: str
    number: str | None = None
    dealer: str | None = None


class Ends(NamedTuple):
    hand_number: int


class Stacks(NamedTuple):
    seats: str


class UnnumberedStacks(NamedTuple):
    seats: str


class Seat(NamedTuple):
    place: int
    player: str
    stack: int


class Own(NamedTuple):
    cards: int


class Posts(NamedTuple):
    player: str
    number: Forced
    amount: int
    all_in: bool | None


class Passes(NamedTuple):
    player: str
    kind: int
    bomb: bool | None = None


class Pays(NamedTuple):
    player: str
    kind: int
    amount: int
    all_in: bool | None
    bomb: bool | None = None


class Shows(NamedTuple):
    player: str
    cards: int


class Turned(NamedTuple):
    number: Street
    run: int | None
    cards: int


class Refund(NamedTuple):
    amount: int
    player: str


class Collects(NamedTuple):
    player: str
    amount: int
    cards: int | None = None


class Bounty(NamedTuple):
    player: str
    amount: int
    winner: str


class IdChange(NamedTuple):
    old: str
    new: str


class BlindChange(NamedTuple):
    number: Forced
    old: int
    new: int


class Remark(NamedTuple):
    pass


ROWS = Rows(Row, entry=ANY_TEXT, at=ANY_TEXT, order=ANY_TEXT)
ROWS_WITHOUT: dict[str, Rows[Any]] = {
    "at": Rows(dict, entry=ANY_TEXT, order=ANY_TEXT),
    "order": Rows(dict, entry=ANY_TEXT, at=ANY_TEXT),
}

_CARDS = cards([", ", " ["], 5, suits="♣♦♥♠cdhs", names=CARD_NAMES)
_COUNT = integer("a hand's number")
_ALL_IN = one_of(dict.fromkeys((" and go all in", " and all in"), True))
_BOMB = one_of({" (bomb pot bet)": True}).hidden()
_PAID = {"player": ANYTHING, "amount": AMOUNT, "all_in": _ALL_IN.optional()}
_STREETS = {spelling: street for street in list(Street)[1:] for spelling in (street.name.title(), str(street))}
_STARTS = {"hand_number": _COUNT, "game": ANYTHING}
_ID = chars_except(")", "an id")
_ACCOUNT = chars_except(" .", "an id")
_FORCED = {
    "a small blind": Forced.SMALL_BLIND,
    "a big blind": Forced.BIG_BLIND,
    "an ante": Forced.ANTE,
    "a straddle": Forced.STRADDLE,
    "a missing small blind": Forced.DEAD_BLIND,
    "a missed big blind": Forced.ENTRY_BLIND,
    "a missed small blind": Forced.DEAD_BLIND,
    "a missing big blind": Forced.ENTRY_BLIND,
}
# A call, like a raise, gives the player's whole bet on the street.
_BETS = {
    "calls": t.CALL_TO,
    "bets": t.BET,
    **dict.fromkeys(("raises to", "raises with", "posts a bet of"), t.RAISE_TO),
    "calls with": t.CALL_TO,
}
_BET = one_of(_BETS, "a bet")

ENTRIES = Lines[object](
    record(
        Passes,
        '"{player}" {kind}{bomb}',
        player=ANYTHING,
        kind=one_of({"folds": t.FOLD, "checks": t.CHECK}),
        bomb=_BOMB.optional(),
    ),
    record(Pays, '"{player}" {kind} {amount}{all_in}{bomb}', kind=_BET, bomb=_BOMB.optional(), **_PAID),
    record(
        Posts,
        '"{player}" posts {number} of {amount}{all_in}{_bomb}',
        number=one_of(_FORCED, "a blind"),
        _bomb=_BOMB.optional(),
        **_PAID,
    ),
    record(
        Turned,
        "{number}{run}: {_pad}{cards}]",
        number=one_of(_STREETS),
        run=one_of({" (second run)": 2, " (second board)": 2}).optional(),
        _pad=one_of([" [", "["]).optional(),
        cards=_CARDS,
    ),
    record(Shows, '"{player}" shows a {cards}.', player=ANYTHING, cards=_CARDS),
    record(
        Collects,
        '"{player}" {_verb} {amount} {_how}(hand: {cards})',
        player=ANYTHING,
        _verb=one_of(["collected", "wins"]),
        amount=AMOUNT,
        _how=ANYTHING,
        cards=cards(", ", 2, suits="♣♦♥♠cdhs", names=CARD_NAMES),
    ),
    record(
        Collects,
        '"{player}" {_verb} {amount}{_rest}',
        player=ANYTHING,
        _verb=one_of(["collected", "gained", "wins"]),
        amount=AMOUNT,
        _rest=(one_of([" from pot", " with "]) >> REST).optional(),
    ),
    record(Refund, 'Uncalled bet of {amount} returned to "{player}"', amount=AMOUNT, player=ANYTHING),
    record(Own, "Your hand is {cards}", cards=_CARDS),
    record(Stacks, "{_label} stacks: #{seats})", _label=one_of(["Player", "Players"]), seats=ANYTHING),
    record(
        Starts,
        '-- starting hand #{hand_number} (id: {number}) {game}(dealer: "{dealer}") --',
        **_STARTS,
        number=_ID,
        dealer=ANYTHING,
    ),
    record(Starts, "-- starting hand #{hand_number} (id: {number}) {game}--", **_STARTS, number=_ID),
    record(Starts, '-- starting hand #{hand_number} {game}(dealer: "{dealer}") --', **_STARTS, dealer=ANYTHING),
    record(Starts, "-- starting hand #{hand_number} {game}--", **_STARTS),
    record(Ends, "-- ending hand #{hand_number} --", hand_number=_COUNT),
    record(UnnumberedStacks, '{_label} stacks: "{seats})', _label=one_of(["Player", "Players"]), seats=ANYTHING),
    record(Pays, '"{player}" {kind} {amount}{bomb}{all_in}', kind=_BET, bomb=_BOMB, **_PAID),
    record(
        Pays,
        '"{player}" {kind}{all_in} with {amount}',
        kind=one_of({"calls": t.CALL_TO, "raises": t.RAISE_TO}),
        **_PAID | {"all_in": _ALL_IN},
    ),
    record(
        Bounty,
        '"{player}" paid {amount}{_all_in} for the {_name}bounty to "{winner}"{_rest}',
        player=ANYTHING,
        amount=AMOUNT,
        _all_in=_ALL_IN.optional(),
        _name=ANYTHING,
        winner=ANYTHING,
        _rest=chars_except('"', "text", least=0),
    ),
    record(
        IdChange,
        'The player "{_who}" changed the ID from {old} to {new}{_why}',
        _who=ANYTHING,
        old=_ACCOUNT,
        new=_ACCOUNT,
        _why=(one_of([" ", "."]) >> REST).optional(),
    ),
    record(
        BlindChange,
        "The game's {number} was changed from {old} to {new}.",
        number=one_of({"small blind": Forced.SMALL_BLIND, "big blind": Forced.BIG_BLIND}),
        old=AMOUNT,
        new=AMOUNT,
    ),
    record(
        Remark,
        '"{_who}" {_before}{_topic}{_after}',
        _who=ANYTHING,
        _before=ANYTHING,
        _topic=one_of(["run it twice", "bounty", "rabbit"]).hidden(),
        _after=REST,
    ),
)
SEATS = Lines[object](
    record(Seat, '{place} "{player}" ({stack}', place=integer("a seat"), player=ANYTHING, stack=AMOUNT)
)
