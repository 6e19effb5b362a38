"""`irc`: the IRC poker database's fixed-limit hold'em. A month's hands are spread over its files, and joined by time.

A hand's place is its line in `hdb`.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from string import digits
from typing import NamedTuple

import polars as pl

from cardtable.games.holdem.events import CHIPS, Forced, Limit
from cardtable.games.holdem.rules import MOST_PLAYERS
from logparse.files.log_text import LogText, lines_of
from logparse.formats.interface import PLACE, Format, Transcript
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.common import steps, transcript_of, unread
from logparse.games.holdem.formats.tokens import POKER_NAMES, cards
from logparse.grammar import REST, Lines, chars, chars_except, integer, record
from logparse.pipeline.problems import Cause, Diagnostics, grammar_cause


class Hand(NamedTuple):
    time: int
    table: int
    players: int
    board: int | None


class Roster(NamedTuple):
    time: int
    names: str


class Player(NamedTuple):
    """One player's part in a hand. `rounds` has their letters for each of the four."""

    player: str
    time: int
    position: int
    rounds: str
    stack: int
    paid: int
    won: int
    cards: int | None


_NUMBER, _CARDS = integer(most_digits=10), (" " >> cards(" ", 5)).optional()
_POT = chars(digits, "a number") >> "/" >> chars(digits, "a pot")
_ROUND = chars("BfkbcrAQK-", "actions such as Bc")
_NUMBERS = dict.fromkeys(("time", "table", "players", "position", "stack", "paid", "won", "_count"), _NUMBER)


def _lines(kind: type, template: str, **fields: object) -> Lines[object]:
    numbers = {name: _NUMBER for name in _NUMBERS if f"{{{name}}}" in template}
    return Lines(record(kind, template, **numbers, **fields))  # type: ignore[arg-type]


_GRAMMARS = {
    Hand: _lines(
        Hand,
        "{time} {table} {_count} {players} {_pots}{board}",
        _pots=_POT >> " " >> _POT >> " " >> _POT >> " " >> _POT,
        board=_CARDS,
    ),
    Roster: _lines(Roster, "{time} {_count} {names}", names=REST),
    Player: _lines(
        Player,
        "{player} {time} {_count} {position} {rounds} {stack} {paid} {won}{cards}",
        player=chars_except(" ", "a name"),
        rounds=(_ROUND >> " " >> _ROUND >> " " >> _ROUND >> " " >> _ROUND).text(),
        cards=_CARDS,
    ),
}
_KINDS = {"B": t.POST, "k": t.CHECK, "c": t.MATCH, "b": t.RAISE_FIXED, "r": t.RAISE_FIXED} | dict.fromkeys(
    "fQK", t.FOLD
)
_OTHER_GAMES = re.compile(r"(?i)^(?:nolimit|holdempot|tourney|ptourney|omaha\w*|ohlpot|7stud\w*)(?:\.\d+)?$")
_KEY = ["month", "time"]


def _kind_of(path: PurePath) -> type:
    return Hand if path.stem.lower() == "hdb" else Roster if path.stem.lower() == "hroster" else Player


def _month_of(path: PurePath) -> PurePath:
    return path.parent.parent if _kind_of(path) is Player and path.parent.name.lower() == "pdb" else path.parent


def _companion(path: PurePath) -> PurePath:
    return _month_of(path) / ("hroster" if _kind_of(path) is Hand else "hdb")


def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
    for log in logs:
        if _kind_of(log.path) is Hand and (game := _other_game(log.path)):
            diagnostics.skip(lines_of([log]), f"the IRC database's {game} games")
    logs = [log for log in logs if not _other_game(log.path)]
    hands, rosters, players = (_rows(kind, logs, diagnostics) for kind in _GRAMMARS)
    diagnostics.skip(hands.filter(pl.col("players") > MOST_PLAYERS), f"a hand of more than {MOST_PLAYERS} players")
    hands = hands.filter(pl.col("players") <= MOST_PLAYERS)
    players = players.unique([*_KEY, "player"], keep="first", maintain_order=True)
    hands = _with_players(hands.with_columns(hand="line"), players, diagnostics)
    seats = players.drop("source", "line").join(hands.select(*_KEY, *PLACE, "line"), on=_KEY).sort(*PLACE, "position")
    seats = seats.with_columns(pl.col("stack", "paid", "won") * t.ONE, seat=pl.col("position") - 1)
    hands = hands.join(_blinds(seats), on="source", how="left", maintain_order="left").with_columns(
        site=pl.lit("IRC"),
        number=pl.format("{}-{}", "time", "table"),
        unit=pl.lit(CHIPS),
        limit=int(Limit.FIXED_LIMIT),
        button=pl.when(players=2).then(0).otherwise(pl.col("players") - 1),
        small_bet="big_blind",
        big_bet=2 * pl.col("big_blind"),
        rake=0,
        terse=True,
    )
    problems = [_missing_players(hands, seats, rosters)]
    sat = seats.drop("cards").with_columns(net=pl.col("won") - pl.col("paid"))
    return {"holdem": transcript_of(hands, sat, _steps(hands, seats), problems)}


def _other_game(path: PurePath) -> str:
    return next((part.partition(".")[0] for part in _month_of(path).parts[-3:] if _OTHER_GAMES.match(part)), "")


def _rows(kind: type, logs: Sequence[LogText], diagnostics: Diagnostics) -> pl.DataFrame:
    """The rows of one kind of file, each with its `month`."""
    months = {log.source: str(_month_of(log.path)) for log in logs if _kind_of(log.path) is kind}
    lines = lines_of([log for log in logs if log.source in months])
    parsed = _GRAMMARS[kind].read(
        lines.with_columns(pl.col("text").str.strip_chars().str.replace_all(r"\s{2,}|\t", " "))
    )
    is_row = pl.col("text").str.contains(r"\d{9}")
    diagnostics.stray(parsed.rejected.filter(~is_row))
    diagnostics.report("error", parsed.rejected.filter(is_row), grammar_cause(_GRAMMARS[kind]))
    if kind is Hand:
        diagnostics.count("broken", parsed.rejected.filter(is_row))
    month = pl.col("source").replace_strict(months, return_dtype=pl.String).cast(pl.Categorical)
    return parsed[kind].with_columns(month=month)


def _with_players(hands: pl.DataFrame, players: pl.DataFrame, diagnostics: Diagnostics) -> pl.DataFrame:
    """The hands of the months that have players' files. A month that lacks either kind gets one error."""
    alone = pl.concat(
        one.join(other, on="month", how="anti").select("source", "line", "month")
        for one, other in ((hands, players), (players, hands))
    )
    message = "a month's hands are spread over hdb, hroster and pdb/, which must be read together: name their folder"
    diagnostics.report("error", alone.unique("month", keep="first", maintain_order=True), lambda _: Cause(message))
    diagnostics.count("broken", hands.join(players, on="month", how="anti"))
    return hands.join(players, on="month", how="semi", maintain_order="left")


def _blinds(seats: pl.DataFrame) -> pl.DataFrame:
    """Each month's blinds, which no line gives: the most usual payments of those who posted and did no more."""
    posted = seats.filter(pl.col("rounds").str.contains("^B[^bcrA]*$"))
    usual = pl.col("paid").filter(position=2).mode().max()
    return posted.group_by("source").agg(
        big_blind=usual, small_blind=pl.coalesce(pl.col("paid").filter(position=1).mode().max(), usual // 2)
    )


def _missing_players(hands: pl.DataFrame, seats: pl.DataFrame, rosters: pl.DataFrame) -> pl.DataFrame:
    found = seats.group_by(PLACE).agg(
        "player", rows=pl.len(), places=pl.col("position").n_unique(), last=pl.max("position")
    )
    hands = hands.join(found, on=PLACE, how="left", maintain_order="left")
    faulty = hands.filter(pl.any_horizontal(pl.col("rows", "places", "last").ne_missing(pl.col("players"))))
    faulty = faulty.join(rosters.select(*_KEY, "names").unique(_KEY), on=_KEY, how="left", maintain_order="left")
    absent = pl.col("names").str.split(" ").list.set_difference(pl.col("player").fill_null([])).list.join(", ")
    whose = pl.when(absent != "").then(": there is none for " + absent).otherwise(pl.lit(""))
    return unread(faulty, pl.format("expected a row in pdb/ for each of {} positions{}", "players", whose))


def _steps(hands: pl.DataFrame, seats: pl.DataFrame) -> pl.DataFrame:
    """The moves go round the table: everyone's first of a round, then everyone's second, and so on."""
    letter, street = pl.col("letter"), pl.col("street")
    # Nothing counts after a fold or an all-in. Going all-in is no move of its own, as the stack shows it.
    rounds, stayed = pl.col("rounds"), (pl.col("won") > 0) | pl.col("cards").is_not_null()
    rounds = (
        pl.when(stayed).then(rounds.str.replace("[QK]", "A")).otherwise(rounds)
    )  # and quit once the betting was over
    counted = rounds.str.replace(r"([fQK]).*|A.*", "$1").str.split(" ")
    moves = seats.select(*PLACE, "line", "seat", letter=counted, street=pl.int_ranges(counted.list.len()))
    moves = moves.explode("letter", "street").filter(letter != "-", letter != "")
    moves = moves.with_columns(letter.str.split(""), turn=pl.int_ranges(letter.str.len_bytes())).explode(
        "letter", "turn"
    )
    moves = moves.join(hands.select(*PLACE, "small_blind", "big_blind"), on=PLACE)
    small = (letter == "B") & (pl.col("seat") == 0) & ((letter == "B").sum().over(PLACE) > 1)
    moves = moves.with_columns(
        kind=letter.replace_strict(_KINDS, return_dtype=pl.Int8),
        number=pl.when(small).then(int(Forced.SMALL_BLIND)).when(letter == "B").then(int(Forced.BIG_BLIND)),
        amount=pl.when(small).then("small_blind").when(letter == "B").then("big_blind"),
    )
    parts = [moves, seats.drop_nulls("cards").with_columns(kind=t.SHOW, street=4)]
    for number, size in enumerate((3, 4, 5), 1):
        dealt = hands.filter(pl.col("board") >= 1 << t.CARD_BITS * (size - 1)).select(*PLACE, "line", "board")
        parts.append(
            dealt.with_columns(
                kind=t.BOARD, street=number, number=number, cards=pl.col("board") % (1 << t.CARD_BITS * size)
            )
        )
    in_order = pl.concat(parts, how="diagonal_relaxed").sort(*PLACE, street, "turn", "seat")
    return steps(pl.col("kind"), in_order)


FORMAT = Format(
    name="irc",
    description="The IRC poker database's fixed-limit hold'em, a folder a month",
    games={"holdem": None},
    transcribe=transcribe,
    spell=POKER_NAMES.__getitem__,
    companion=_companion,
    grammars=lambda _: list(_GRAMMARS.values()),
)
