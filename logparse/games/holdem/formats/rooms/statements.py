"""What a line of a hand history may state, in any room's words. Money is in millionths, and cards are packed."""

from typing import NamedTuple

from cardtable.games.holdem.events import Forced, Street

# Two more kinds of post: one amount for a dead small blind and a live big one, and a forced all-in that is not named.
BOTH_BLINDS, UNNAMED_POST = len(Forced), len(Forced) + 1


class Header(NamedTuple):
    """The line that opens a hand. `title` is the game, `stamp` the time, `low` and `high` the stakes."""

    number: str | None = None
    room: str | None = None
    title: str | None = None
    stamp: str | None = None
    table: str | None = None
    about: str | None = None
    tournament: str | None = None
    low: int | None = None
    high: int | None = None


class Table(NamedTuple):
    """A line about the table, which always stands between the header and the seats."""

    table: str
    about: str
    button: int | None = None


class Fact(NamedTuple):
    """Any other line that says what a header or a table's line may."""

    number: str | None = None
    title: str | None = None
    stamp: str | None = None
    table: str | None = None
    about: str | None = None
    button: int | None = None
    tournament: str | None = None
    low: int | None = None
    high: int | None = None


class Seat(NamedTuple):
    place: int
    player: str
    stack: int


class Posts(NamedTuple):
    """A forced bet, of the kind `number`. Any `dead` money comes on top of the `amount`."""

    player: str
    number: int
    amount: int
    all_in: bool | None = None
    dead: int | None = None


class NoSmallBlind(NamedTuple):
    """Nobody posts the small blind, in a room that may leave the blinds unwritten."""


class HoleCards(NamedTuple):
    """The cards are dealt."""


class Dealt(NamedTuple):
    """One or both of the cards that a player is seen to be dealt."""

    player: str
    cards: int


class Passes(NamedTuple):
    """A step with no amount and no cards: a fold, a check, a muck, or a show of the cards that were dealt."""

    player: str
    kind: int


class Pays(NamedTuple):
    """A call, bet or raise. Its `kind` of step says what the `amount` is."""

    player: str
    kind: int
    amount: int
    all_in: bool | None = None


class Shows(NamedTuple):
    """A player's cards, shown unless another `kind` of step is given."""

    player: str
    cards: int
    kind: int | None = None


class FoldsFaceUp(NamedTuple):
    player: str
    cards: int


class Turned(NamedTuple):
    """The cards of the street `number`, with or without the earlier ones."""

    number: Street
    cards: int
    run: int | None = None


class Refund(NamedTuple):
    amount: int
    player: str


class Gets(NamedTuple):
    """Money from the pot, unless another `kind` of step is given."""

    player: str
    amount: int
    kind: int | None = None


class PaysForCashOut(NamedTuple):
    player: str
    amount: int


class Added(NamedTuple):
    """The room's own money, put into the pot."""

    added: int


class Summary(NamedTuple):
    """The summary begins."""


class Total(NamedTuple):
    """The pot, before or after the `rake` and any other `fee`. `parts` is the rest of the line."""

    pot: int | None = None
    rake: int | None = None
    fee: int | None = None
    symbol: str | None = None
    parts: str | None = None


class Ends(NamedTuple):
    """A line of a summary that is the only one to give what a player collects or shows."""

    player: str
    amount: int | None = None
    cards: int | None = None


class Held(NamedTuple):
    """A seat's cards, in the summary."""

    place: int
    kind: int
    cards: int


class Won(NamedTuple):
    """A seat's winnings in the summary, which count only if no line of the play gives any."""

    place: int
    amount: int


class Finishes(NamedTuple):
    """A player's place in a tournament, or prize."""

    player: str
    finish: int | None = None
    prize: int | None = None


class Cancelled(NamedTuple):
    """The hand does not count."""


class Remark(NamedTuple):
    """Chat, the comings and goings that move no money in the hand, and what a summary only repeats."""


KINDS = (
    *(Header, Table, Fact, Seat, Posts, NoSmallBlind, HoleCards, Dealt, Passes, Pays, Shows, FoldsFaceUp, Turned),
    *(Refund, Gets, PaysForCashOut, Added, Summary, Total, Ends, Held, Finishes, Cancelled),
)
