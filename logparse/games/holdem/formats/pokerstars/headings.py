"""What a hand's first line says: the room, the game, the stakes and the time."""

from string import ascii_uppercase, digits
from typing import NamedTuple

import polars as pl

from cardtable.games.holdem.events import PLAY_CHIPS, TOURNAMENT_CHIPS, Limit
from logparse.formats.interface import PLACE
from logparse.games.holdem.formats import others
from logparse.games.holdem.formats.common import beside
from logparse.games.holdem.formats.pokerstars.sentences import FEES, Fee
from logparse.games.holdem.formats.rooms.reading import SUMMARY, UNREAD
from logparse.games.holdem.formats.rooms.room import Statements
from logparse.games.holdem.formats.rooms.statements import Seat
from logparse.games.holdem.formats.rooms.titles import HOLDEM, UNKNOWN_GAME
from logparse.games.holdem.formats.tokens import CURRENCIES, FIGURES, MONEY, text_after
from logparse.grammar import ANYTHING, REST, Lines, chars, one_of, record


class Site(NamedTuple):
    site: str


class Variant(NamedTuple):
    variant: str
    limit: Limit | None = None


class Stakes(NamedTuple):
    symbol: str | None
    low: int
    high: int
    currency: str | None = None


class Tournament(NamedTuple):
    tournament: str


GGPOKER = "GGPoker"
_GROSS_WINNINGS = ["MPLPoker"]
_LONGEST_ROOM = 40  # characters

SITES = (
    *("PokerStars", "Full Tilt", "Run It Once", "PokerBros", "PokerMaster", "MPLPoker", "SupremaPoker", "PPPoker"),
    *("CoinPoker", "Hive Poker", "BetOnline", GGPOKER),
)
_GAMES = {
    HOLDEM: (HOLDEM, "Holdem", "Hold\u2019em", "Hold 'em", "Hold em", "Texas Hold'em"),
    "short-deck hold'em": ("6+ Hold'em", "6+ Holdem", "ShortDeck", "Short Deck", "Short Deck Hold'em"),
    **{f"{kind} hold'em": (f"{kind} Hold'em",) for kind in ("Split", "Showtime", "Swap", "Unfold", "Tempest")},
    "Omaha": ("Omaha", "Omaha Hi/Lo", "Courchevel", "Courchevel Hi/Lo", "Fusion"),
    "stud": ("Stud", "Stud Hi/Lo", "Razz"),
    "draw": ("Draw", "Lowball", "Badugi"),
}
_VARIANTS = {word.upper(): game for game, words in _GAMES.items() for word in words}
# Pot limit before the flop with no limit after it breaks none of the rules of no limit.
_MIXED_LIMIT = one_of({"POT LIMIT PRE-FLOP, NO LIMIT POST-FLOP": Limit.NO_LIMIT})
_LIMITS = {"NO LIMIT": Limit.NO_LIMIT, "POT LIMIT": Limit.POT_LIMIT, "FIXED LIMIT": Limit.FIXED_LIMIT}
_LIMIT = one_of(
    {words.replace(" ", gap): limit for words, limit in _LIMITS.items() for gap in (" ", "-", "")}
    | {"LIMIT": Limit.FIXED_LIMIT}
)
_SHORT_LIMIT = one_of({"NL": Limit.NO_LIMIT, "PL": Limit.POT_LIMIT, "FL": Limit.FIXED_LIMIT})
_SHORT_VARIANT = one_of({"H": HOLDEM, "O": "Omaha"})
_ANY = {"_before": ANYTHING, "_after": REST}
_PLAINLY = {word: game for word, game in _VARIANTS.items() if not any(word.startswith(f"{one} ") for one in _VARIANTS)}

ROOMS = Lines[object](
    record(Site, "{_before}{site}{_after}", site=one_of({site.upper(): site for site in SITES}), **_ANY)
)
# A title is read in capitals.
# A mixed game or a club may have any game in its name. The one being played is next to the limit.
VARIANTS = Lines[object](
    record(Variant, "{_before}{variant} {limit}{_after}", variant=one_of(_VARIANTS), limit=_MIXED_LIMIT, **_ANY),
    record(Variant, "{_before}{variant} {limit}{_after}", variant=one_of(_VARIANTS), limit=_LIMIT, **_ANY),
    record(Variant, "{_before}{limit} {variant}{_after}", variant=one_of(_PLAINLY), limit=_LIMIT, **_ANY),
    record(Variant, "{_before}{variant} {limit}{_after}", variant=one_of(_VARIANTS), limit=_SHORT_LIMIT, **_ANY),
    record(Variant, "{_before}{limit} {variant}{_after}", variant=one_of(_PLAINLY), limit=_SHORT_LIMIT, **_ANY),
    record(Variant, "{_before}{variant}{_after}", variant=one_of(_PLAINLY), **_ANY),
    record(Variant, "{_before} {limit}{variant}{_after}", variant=_SHORT_VARIANT, limit=_SHORT_LIMIT, **_ANY),
)
_STAKES = {"_before": ANYTHING, "symbol": one_of(CURRENCIES).optional(), "low": FIGURES, "high": MONEY}
STAKES = Lines[object](
    record(
        Stakes,
        "{_before}({symbol}{low}/{high} {_cap}{currency}){_after}",
        **_STAKES,
        _cap=ANYTHING,
        currency=chars(ascii_uppercase, "a currency", 3, 4),
        _after=REST,
    ),
    record(Stakes, "{_before}({symbol}{low}/{high}{_after}", **_STAKES, _after=text_after(f"{digits}.,'")),
)
TOURNAMENTS = Lines[object](
    record(
        Tournament,
        "{_before}TOURNAMENT #{tournament}{_after}",
        _before=ANYTHING,
        tournament=chars(digits, "a number"),
        _after=text_after(digits),
    )
)


def described(hands: pl.DataFrame, said: Statements) -> pl.DataFrame:
    """The hands with the columns of a transcript's, and with any `reason` to skip one."""
    parts = hands.select(*PLACE, text=pl.col("parts").str.split("|")).explode("text").drop_nulls()
    fees = FEES.read(parts.with_columns(pl.col("text").str.strip_chars()))[Fee].group_by(PLACE).agg(pl.sum("rake"))
    hands = _titled(hands.drop("tournament", "low", "high", "rake").rename({"symbol": "paid_in"}))
    for facts in (fees, _in_other_layouts(hands, said[Seat], said[UNREAD])):
        hands = hands.join(facts, on=PLACE, how="left", maintain_order="left")
    in_tournament = pl.col("unit") == TOURNAMENT_CHIPS
    for_play = pl.col("about").str.contains("(Play Money)", literal=True) & ~in_tournament
    # A date that does not start with its year is left at the end of the title.
    stamp = pl.coalesce("stamp", pl.col("title").str.extract(r"^.* - (.*\d\d.*\d:\d\d.*)$"))
    # The first of two times is in the player's own zone, which may have no name. The second is in the room's.
    stamp = pl.coalesce(stamp.str.extract(r"\[(.* ET)\]"), stamp.str.replace(r" \[.*", ""))
    return hands.with_columns(
        reason=pl.coalesce("layout", pl.when(pl.col("variant") != HOLDEM).then("variant")),
        stamp=stamp.str.replace(" - ", " ", literal=True),
        unit=pl.when(for_play).then(pl.lit(PLAY_CHIPS)).otherwise(pl.coalesce("unit", "paid_in", pl.lit(PLAY_CHIPS))),
        rake=pl.coalesce("rake", pl.when(in_tournament).then(0)),
        before_rake=pl.col("site").is_in(_GROSS_WINNINGS),
    )


def _in_other_layouts(hands: pl.DataFrame, seats: pl.DataFrame, rejected: pl.DataFrame) -> pl.DataFrame:
    """The hands that only start as PokerStars' do, each with the reason to skip it as its `layout`."""
    text = pl.col("text")
    unread = rejected.group_by(PLACE).agg(
        seats=(text.str.contains(r"^\pL+ \d+ ?: .+\(") & ~text.str.contains(r"(?i)^seat ")).sum(),
        moves=(text.str.contains(r"\d") & (pl.col("stage") < SUMMARY)).sum(),
    )
    hands = hands.join(unread, on=PLACE).join(seats.group_by(PLACE).len("seated"), on=PLACE, how="left")
    unseated, unknown_room = pl.col("seated").is_null(), ~pl.col("site").is_in([*SITES, ""])
    layout = (
        pl.when(unknown_room & (unseated | (pl.col("moves") > 0) | pl.col("end_line").is_null()))
        .then("a hand from " + pl.col("site").str.head(_LONGEST_ROOM))
        .when(unseated & (pl.col("seats") > 1))
        .then(pl.lit(others.NOT_ENGLISH))
    )
    return hands.select(*PLACE, layout=layout)


def _titled(headers: pl.DataFrame) -> pl.DataFrame:
    """The headers with their `site`, their `variant` and what else their titles give."""
    capitals = " " + pl.col("title").str.to_uppercase().str.replace_all(r"\s+", " ").str.replace_all(
        "RS. ", "Rs. ", literal=True
    )
    titles = headers.select("title").unique().with_columns(capitals=capitals)
    for lines, kind in ((VARIANTS, Variant), (STAKES, Stakes), (TOURNAMENTS, Tournament)):
        titles = beside(titles, lines, "capitals", kind)
    fixed, tournament = pl.col("limit") == int(Limit.FIXED_LIMIT), pl.col("tournament").is_not_null()
    titles = titles.with_columns(
        pl.col("variant").fill_null(UNKNOWN_GAME),
        unit=pl.when(tournament).then(pl.lit(TOURNAMENT_CHIPS)).otherwise(pl.coalesce("currency", "symbol")),
        # A fixed limit is named by its bets, not its blinds.
        small_blind=pl.when(fixed).then(pl.col("low") // 2).otherwise("low"),
        big_blind=pl.when(fixed).then("low").otherwise("high"),
        small_bet=pl.when(fixed).then("low"),
        big_bet=pl.when(fixed).then("high"),
    )
    room = pl.col("room").str.to_uppercase().str.replace(r"^POKER\s*$", GGPOKER.upper())
    headers = beside(
        headers.drop("site").join(titles, on="title", how="left", maintain_order="left").with_columns(capitals=room),
        ROOMS,
        "capitals",
        Site,
    )
    return headers.with_columns(site=pl.coalesce("site", pl.col("room").str.strip_chars()))
