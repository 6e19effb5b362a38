"""What a hand's first line says: the room, the game, the stakes and the time."""

from string import ascii_uppercase, digits
from typing import NamedTuple

import polars as pl

from cardtable.games.holdem.events import TOURNAMENT_CHIPS, Limit
from logparse.formats.times import read_times
from logparse.games.holdem.formats.common import beside
from logparse.games.holdem.formats.tokens import CURRENCIES, FIGURES, MONEY, text_after
from logparse.grammar import ANYTHING, REST, Lines, chars, one_of, record
from logparse.pipeline.problems import Diagnostics


class Room(NamedTuple):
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


HOLDEM, GGPOKER = "Hold'em", "GGPoker"
UNKNOWN_GAME = "a game that is not known"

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
    record(Room, "{_before}{site}{_after}", site=one_of({site.upper(): site for site in SITES}), **_ANY)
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


def described(headers: pl.DataFrame) -> pl.DataFrame:
    """The headers with their `variant`, and with the columns of a transcript's hands that they give."""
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
        headers.join(titles, on="title", maintain_order="left").with_columns(capitals=room), ROOMS, "capitals", Room
    )
    return headers.with_columns(site=pl.coalesce("site", pl.col("room").str.strip_chars()))


def with_times(hands: pl.DataFrame, diagnostics: Diagnostics) -> pl.DataFrame:
    """The hands with the `time` that their headers give."""
    # A date that does not start with its year is left at the end of the title.
    in_title = pl.col("title").str.extract(r"^.* - (.*\d\d.*\d:\d\d.*)$")
    stamp = pl.coalesce("stamp", in_title)
    # The first of two times is in the player's own zone, which may have no name. The second is in the room's.
    stamp = pl.coalesce(stamp.str.extract(r"\[(.* ET)\]"), stamp.str.replace(r" \[.*", ""))
    stamps = hands.select("source", line="hand", stamp=stamp.str.replace(" - ", " ", literal=True))
    return hands.with_columns(read_times(stamps, "stamp", diagnostics, usual="%Y/%m/%d %H:%M:%S %Z"))
