"""`partypoker`: partypoker's hand histories, in the layouts from before and after 2019."""

import polars as pl

from cardtable.games.holdem.events import Forced, Limit
from logparse.formats.interface import PLACE
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.others import OPENINGS
from logparse.games.holdem.formats.rooms import statements as s
from logparse.games.holdem.formats.rooms import titles
from logparse.games.holdem.formats.rooms.assembling import with_all_columns
from logparse.games.holdem.formats.rooms.reading import room_format
from logparse.games.holdem.formats.rooms.room import PASSES, Room, Statements, says, sentences, without_padding
from logparse.games.holdem.formats.tokens import SPACED_MONEY
from logparse.grammar import ANYTHING, REST, SPACES, chars, literal, one_of

_POSTS = {"small blind": Forced.SMALL_BLIND, "big blind": Forced.BIG_BLIND, "ante": Forced.ANTE}
_KINDS = _POSTS | {"big blind + dead": s.BOTH_BLINDS, "straddle": Forced.STRADDLE, "button blind": Forced.ENTRY_BLIND}
_PAYS = {"calls": t.CALL, "bets": t.BET, "raises": t.BET}
_BRACKETED = chars("[(", "'['", 1, 1) >> SPACED_MONEY << chars("])", "']'", 1, 1) << literal(".").optional()
_STAMP = (one_of(["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"], "a day of the week") >> REST).text()
_DAY_TIME_ZONE_YEAR = r"^\pL+,? ?(\pL+ \d+),? (\S+) +(?:(\S+) +)?(\d{4})$"
_BALANCE = "{player} balance {_amount}, "
_ZONES = {"": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2, "EET": 2}
_ZONES |= {"EEST": 3, "MSK": 3, "MSD": 4, "MSKS": 4, "ICT": 7, "EST": -5, "EDT": -4, "CDT": -5, "PST": -8, "PDT": -7}
_REMARK_END = r" with [^.\[]+\.| is sitting out| has (?:joined|left) the table\.| starts\."
_LOST_LINE_END = rf"({_REMARK_END})(\S.* (?:wins|posts|folds|is|has|No) )"

SENTENCES = sentences(
    says(s.Seat, "{_seat} {place}: {player} ({stack})", _seat=["Seat", "seat", "SEAT"]),
    says(s.Turned, "** Dealing {number} **{_colon} [{cards}]", _colon=literal(" :").optional()),
    says(s.Header, "***** Hand History {_for} Game {number} *****", _for=["for", "For"]),
    says(s.Fact, "{low}/{high} {title} - {stamp}", stamp=_STAMP),
    says(s.Fact, "{title} - {stamp}", stamp=_STAMP),
    says(s.Fact, "Table {table} ({about}) -- Seat {button} is the button"),
    says(s.Fact, "Table {table} ({about})", about=["Real Money", "Play Money"]),
    says(s.Fact, "Trny:{_gap}{tournament} Level{_rest}", _gap=literal(" ").optional()),
    says(s.Total, "Main Pot: {_any}Rake: {rake}"),
    says(s.Remark, "{_any}: {_rest}"),  # chat, which may quote any other line
    says(s.Passes, "{player} {kind}", kind=PASSES | {"does not show cards.": t.MUCK}),
    says(s.Pays, "{player} {kind} {amount}", kind=_PAYS, amount=_BRACKETED),
    says(s.Posts, "{player} posts {number} {amount}", number=_KINDS, amount=_BRACKETED),
    says(s.Fact, "Seat {button} is the button"),
    says(s.HoleCards, "** Dealing down cards **"),
    says(s.Dealt, "Dealt to {player} [{cards}]"),
    says(s.Gets, "{player} wins {amount}{_from}", _from=(one_of([" chips", " from "]) >> REST).optional()),
    says(s.Gets, "{player} wins {amount}."),
    says(s.Shows, "{player} {kind} [{cards}]{_rest}", kind={"shows": t.SHOW, "doesn't show": t.REVEAL}),
    says(
        s.Pays,
        "{player} {kind}{all_in}{_gap}{amount}",
        kind={"is all-": t.BET},
        all_in={"In": True},
        _gap=SPACES,
        amount=_BRACKETED,
    ),
    says(s.Pays, "{player} {kind} {amount} to {_amount}", kind={"raises": t.BET}),
    says(
        s.Fact,
        "Blinds{_antes}({low}/{high}{_ante})",
        _antes=literal("-Antes").optional(),
        _ante=(" -" >> SPACED_MONEY).optional(),
    ),
    says(s.Summary, "** Summary **"),
    says(s.Ends, _BALANCE + "{_any}collected {amount}, {_net}[{cards}]{_rest}", _net=ANYTHING),
    says(s.Ends, _BALANCE + "{_any}collected {amount}, {_rest}"),
    says(s.Ends, _BALANCE + "{_any}[{cards}]{_rest}"),
    says(s.NoSmallBlind, "There is no Small Blind{_rest}"),
    says(s.Finishes, "Player {player} finished in {finish} place and received {prize}{_rest}"),
    says(s.Finishes, "Player {player} finished in {finish}{_rest}"),
    notices=[
        *("Game #", "Creating Main Pot", "Creating Side Pot", "Congratulations", "Your time bank", "You have ", "The "),
        *("Connection Lost", "Tournament will", "Break in", "Blinds will", "This hand will"),
    ],
    remarks=[
        *(" balance ", " is all-In.", " is sitting out", " the table", " time bank", " respond in time", "connected"),
        *(" finished in ", " has been moved", " has rebought", " has added on", " bounty", " is away", " is back"),
    ],
)


def _tidy(lines: pl.DataFrame) -> pl.DataFrame:
    """The lines, with the line ends put back that the Mac client leaves out."""
    text, lines = pl.col("text"), without_padding(lines)
    if lines.select(text.str.contains(_LOST_LINE_END).any()).item():
        for _ in range(3):
            lines = lines.with_columns(text.str.replace(_LOST_LINE_END, "$1\n$2").str.split("\n")).explode("text")
    return lines


def _described(hands: pl.DataFrame, _: Statements) -> pl.DataFrame:
    """A tournament's name is no part of its game's, and a title with no limit in it is a fixed limit's."""
    title, parts = pl.col("title"), pl.col("stamp").str.extract_groups(_DAY_TIME_ZONE_YEAR).struct
    zone = parts["3"].fill_null("")
    offset = zone.replace({name: f"{hours:+03}00" for name, hours in _ZONES.items()})
    hands = hands.with_columns(
        title=title.str.replace(r"(?i)(?:Buy-in|\([^()]*Tournament).*", ""),
        tournament=pl.coalesce("tournament", title.str.extract(r"(?:Trny: ?|Tournament #)(\d+)")),
        stamp=pl.coalesce(pl.concat_str(parts["1"], parts["4"], parts["2"], offset, separator=" "), "stamp"),
    )
    return titles.described(hands, Limit.FIXED_LIMIT)


def _completed(hands: pl.DataFrame, said: Statements) -> Statements:
    blinds = _silent_blinds(hands.drop_nulls("tournament"), said)
    return {**said, s.Posts: pl.concat([said[s.Posts], blinds]), s.Seat: pl.concat([said[s.Seat], _newcomers(said)])}


def _silent_blinds(hands: pl.DataFrame, said: Statements) -> pl.DataFrame:
    """The posts of the two players after the button, in the tournament hands that log no blind."""
    posts, place = said[s.Posts], pl.col("place")
    hands = hands.join(posts.filter(pl.col("number") != int(Forced.ANTE)), on=PLACE, how="anti")
    hands = hands.select(*PLACE, "button", "small_blind", "big_blind").join(said[s.HoleCards], on=PLACE)
    antes = posts.group_by(*PLACE, "player").agg(ante=pl.sum("amount"))
    seats = said[s.Seat].drop("line", "row").filter(pl.col("stack") > 0).join(hands, on=PLACE)
    seats = seats.join(antes, on=[*PLACE, "player"], how="left").sort(*PLACE, place <= pl.col("button"), place)
    seats = seats.join(
        said[s.NoSmallBlind].select(*PLACE, dead_small=True), on=PLACE, how="left", maintain_order="left"
    )
    turn = (pl.int_range(pl.len()) + ((pl.len() == 2) | pl.col("dead_small").is_not_null())).over(PLACE)
    seats = seats.with_columns(turn=turn % pl.len().over(PLACE), left=pl.col("stack") - pl.col("ante").fill_null(0))
    seats = seats.filter(
        pl.col("turn").is_between(pl.col("dead_small").is_not_null().cast(pl.Int64), 1), pl.col("left") > 0
    )
    blind = pl.when(turn=0).then("small_blind").otherwise("big_blind")
    kind, amount = pl.col("turn") + int(Forced.SMALL_BLIND), pl.min_horizontal(blind, "left")
    return with_all_columns(s.Posts, seats.sort(*PLACE, "turn").with_columns(number=kind, amount=amount))


def _newcomers(said: Statements) -> pl.DataFrame:
    """A seat for each player who posts without one, just after that of the player who acts before them."""
    key = [*PLACE, "player"]
    if (new := said[s.Posts].join(said[s.Seat], on=key, how="anti").unique(key)).is_empty():
        return with_all_columns(s.Seat, None)
    big = said[s.Posts].filter(number=int(Forced.BIG_BLIND)).unique(PLACE, keep="first")
    turns = pl.concat(rows.select(*key, "row") for rows in (big, said[s.Passes], said[s.Pays])).sort("row")
    turns = turns.join(said[s.Seat].select(*key, "place"), on=key, how="left", maintain_order="left")
    turns = turns.with_columns(pl.col("place").forward_fill().over(PLACE)).unique(key, keep="first")
    return with_all_columns(s.Seat, new.join(turns.drop("row"), on=key))


_SITE, _OPENING = OPENINGS["partypoker"]
_ROOM = Room(
    _SITE,
    SENTENCES,
    "%B %d %Y %H:%M:%S %z",
    t.UNCALLED_IN_WINNINGS,
    tidy=_tidy,
    describe=_described,
    complete=_completed,
)
FORMAT = room_format("partypoker", "partypoker hand histories", _OPENING, _ROOM)
