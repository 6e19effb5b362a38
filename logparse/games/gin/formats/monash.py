"""`monash-gin`: a game is a pair of CSV files, `T.csv` with a row a turn and `T-score.csv` with a row a round."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from urllib.parse import unquote

import polars as pl

from cardtable.games.gin.events import Call, Deal, Discard, Draw, Ending, Result
from cardtable.games.gin.rules import MONASH
from cardtable.rules.cards import Card
from cardtable.rules.events import Event, Seat
from logparse.files.log_text import LogText
from logparse.formats.csv_files import grammar_for, read_rows
from logparse.formats.interface import Format, Naming, Transcript, Writer, cannot_hold, conform, each, hands_of
from logparse.formats.tokens import COUNT, EITHER_SEAT, SUIT_FIRST_NAMES, card
from logparse.games.gin import transcript
from logparse.games.gin.transcript import steps
from logparse.grammar import one_of
from logparse.grammar.delimited import PADDING, Column, Rows
from logparse.pipeline import names
from logparse.pipeline.problems import Cause, Diagnostics


@dataclass(frozen=True, slots=True)
class Turn:
    """A row of the turns file.

    `cards` is the mover's hand after the discard, drawn card first. Seat 1 is the log's owner.
    """

    round: int
    cards: list[Card]
    seat: int
    upcard: Card
    drawn: Card
    discarded: Card


@dataclass(frozen=True, slots=True)
class Round:
    round: int
    owner_points: int
    opponent_points: int
    action: Ending
    seat: int


_CARD = Column(card(SUIT_FIRST_NAMES), card(SUIT_FIRST_NAMES, any_case=True))
_ACTIONS = {
    respell(ending.name): ending
    for respell in (str.capitalize, str.lower, str.upper)
    for ending in (Ending.KNOCK, Ending.GIN, Ending.DROP)
}
TURNS = Rows(
    Turn,
    round=Column.number(COUNT),
    cards=Column(_CARD.exact.sep_by(";", 10, 10), _CARD.loose.sep_by(";" >> PADDING, 10, 10)),
    seat=Column.number(EITHER_SEAT),
    upcard=_CARD,
    drawn=_CARD,
    discarded=_CARD,
)
ROUNDS = Rows(
    Round,
    round=Column.number(COUNT),
    owner_points=Column.number(COUNT),
    opponent_points=Column.number(COUNT),
    action=Column.of(one_of(_ACTIONS, "Knock, Gin or Drop")),
    seat=Column.number(EITHER_SEAT),
)

_DATA = re.compile(r'^[" ]*\d+(\.0+)?[" ]*[,;\t|]|[CDHS](\d+|[JQKA]);|,(Knock|Gin|Drop),')
_UNIX_TIME = re.compile(r"[0-9]{9,10}")
_SUFFIX = "-score"
_ROUND_OF = ["source", "round"]


def companion(path: PurePath) -> PurePath:
    game, scores, copy = _named(path)
    return path.with_stem(game + _SUFFIX * (not scores) + copy)


def _named(path: PurePath) -> tuple[str, str, str]:
    """A file's game, its suffix if it has the scores, and the mark that a browser or a desktop gives a second copy."""
    game, scores, copy = re.findall(rf"(?s)\A(.*?)({_SUFFIX})?({names.COPY_MARK}*)\Z", path.stem)[0]
    return game, scores, copy


def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
    games, scores = _pairs(logs, diagnostics)
    turns, unread_turns = read_rows(games, TURNS, _DATA, diagnostics)
    rounds, unread_rounds = read_rows(scores, ROUNDS, _DATA, diagnostics)
    game_of = {score.source: game.source for game, score in zip(games, scores, strict=True)}
    into_game = {
        "line_source": pl.col("source"),
        "source": pl.col("source").replace_strict(game_of, return_dtype=pl.Int32),
    }
    rounds, unread_rounds = rounds.with_columns(**into_game), unread_rounds.with_columns(**into_game)
    turns, rounds = _whole_rounds(turns, _with_winner(rounds), unread_turns, unread_rounds, diagnostics)

    folders = {log.source: names.composed(unquote(log.path.parent.name)) for log in games}
    times = {log.source: int(stem) if _UNIX_TIME.fullmatch(stem := _named(log.path)[0]) else None for log in games}
    folder = pl.col("source").replace_strict(folders, return_dtype=pl.String)
    hands = conform(
        turns.filter(pl.col("line") == pl.col("hand")),
        transcript.HANDS,
        game=1,
        time=pl.col("source").replace_strict(times, return_dtype=pl.Int64),
        rules=MONASH.name,
        player_0=folder + "/opponents",
        player_1=folder + "/owner",
    )
    ordered = pl.concat([_turn_steps(turns), _round_steps(rounds)]).sort("source", "hand", maintain_order=True)
    return {"gin": {"hands": hands, "steps": ordered, "unread": transcript.UNREAD.to_frame()}}


def _pairs(logs: Sequence[LogText], diagnostics: Diagnostics) -> tuple[list[LogText], list[LogText]]:
    by_path = {log.path: log for log in logs}
    for log in logs:
        if companion(log.path) not in by_path:
            other = companion(log.path).name
            cause = Cause(f"a game is a pair of files, and no readable {other} is beside this")
            diagnostics.add(log.source, 1, "error", cause)
    games = [log for log in logs if companion(log.path) in by_path and not _named(log.path)[1]]
    return games, [by_path[companion(log.path)] for log in games]


def _with_winner(rounds: pl.DataFrame) -> pl.DataFrame:
    """Add who scored, how much, and whether that won the game."""
    points = pl.max_horizontal("owner_points", "opponent_points")
    winner = pl.when(points > 0).then(pl.col("owner_points") > pl.col("opponent_points")).cast(pl.Int8)
    totals = pl.max_horizontal(pl.col("owner_points", "opponent_points").cum_sum().over("source"))
    wins = (totals >= MONASH.target) & ((totals >= MONASH.target).cum_sum().over("source") == 1)
    return rounds.with_columns(winner=winner, points=points, wins=wins)


def _whole_rounds(
    turns: pl.DataFrame,
    rounds: pl.DataFrame,
    unread_turns: pl.DataFrame,
    unread_rounds: pl.DataFrame,
    diagnostics: Diagnostics,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Drop the rounds that lack a row in either file, with one error for each."""
    unread = pl.concat(
        [
            _with_round(unread_turns, turns, rounds).with_columns(line_source="source"),
            _with_round(unread_rounds, rounds, None),
        ],
        how="diagonal",
    )

    def fault(rows: pl.DataFrame, message: str) -> pl.DataFrame:
        here = pl.coalesce("^line_source$", "source")
        return rows.select(*_ROUND_OF, "line", line_source=here, column=pl.lit(1), message=pl.format(message, "round"))

    last_turns = turns.unique(_ROUND_OF, keep="last", maintain_order=True)
    faults = pl.concat(
        [
            unread.select(*_ROUND_OF, "line", "line_source", "column", "message"),
            fault(last_turns.join(rounds, on=_ROUND_OF, how="anti"), "round {} has no row in the score file"),
            fault(rounds.join(turns, on=_ROUND_OF, how="anti"), "round {} has no turns in the game's other file"),
            fault(rounds.filter(~pl.struct(_ROUND_OF).is_first_distinct()), "round {} is scored twice"),
            fault(rounds.filter(pl.min_horizontal("^.*_points$") > 0), "both players score in round {}"),
        ],
        how="vertical_relaxed",
    ).unique(_ROUND_OF, keep="first", maintain_order=True)
    diagnostics.count("broken", faults)
    diagnostics.report(
        "error", faults.with_columns(source="line_source"), lambda row: Cause(row["message"], row["column"])
    )
    turns = turns.join(faults, on=_ROUND_OF, how="anti", maintain_order="left")
    turns = turns.with_columns(hand=pl.col("line").min().over(_ROUND_OF))
    starts = turns.select(*_ROUND_OF, "hand").unique()
    return turns, rounds.join(starts, on=_ROUND_OF, maintain_order="left")


def _with_round(unread: pl.DataFrame, rows: pl.DataFrame, rounds: pl.DataFrame | None) -> pl.DataFrame:
    """An unreadable row's round: the number that it starts with, or else what its neighbours imply."""
    both = pl.concat([rows.select("source", "line", "round", "seat"), unread], how="diagonal").sort("source", "line")
    before, after = (pl.col("round").fill_null(strategy=way).over("source") for way in ("forward", "backward"))
    both = both.with_columns(before=before, after=after, last_mover=pl.col("seat").forward_fill())
    both = both.filter(pl.col("text").is_not_null())
    if rounds is None:
        implied = pl.col("before").fill_null(0) + 1
    else:
        # A round is whole if its last row is the caller's.
        callers = rounds.select("source", before="round", caller="seat").unique(["source", "before"])
        both = both.join(callers, on=["source", "before"], how="left", maintain_order="left")
        whole = pl.col("last_mover") == pl.col("caller")
        implied = pl.when(whole.fill_null(True)).then(pl.coalesce("after", pl.col("before") + 1)).otherwise("before")
    stated = pl.col("text").str.extract(r'^[" ]*([0-9]{1,4})[" ]*[,;\t|]').cast(pl.Int64)
    return both.with_columns(round=pl.coalesce(stated, implied, 1)).select(*unread.columns, "round")


def _turn_steps(turns: pl.DataFrame) -> pl.DataFrame:
    """The steps of each turn. A seat's deal is its first row's hand, less the draw, plus the discard."""
    openings = turns.filter(pl.col("line") == pl.col("hand"))
    kept = pl.col("cards").list.set_difference(pl.concat_list("drawn"))
    firsts = turns.unique(["source", "hand", "seat"], keep="first", maintain_order=True)
    dealt = firsts.select("source", "hand", "seat", cards=pl.concat_list(kept, "discarded"))
    seats = openings.select("source", "hand", "line").join(pl.DataFrame({"seat": [0, 1]}), how="cross")
    deals = seats.join(dealt, on=["source", "hand", "seat"], how="left").sort("source", "hand", "seat")
    return transcript.in_order(
        [
            steps(transcript.DEAL, deals),
            steps(transcript.START, openings.drop("cards"), part=1),
            steps(transcript.TURN_UP, openings.drop("cards"), part=2, card=pl.col("upcard")),
            steps(transcript.SHOW_UPCARD, turns.drop("cards"), part=3, card=pl.col("upcard")),
            steps(transcript.DRAW, turns.drop("cards"), part=4, card=pl.col("drawn")),
            steps(transcript.DISCARD, turns.drop("cards"), part=5, card=pl.col("discarded")),
            steps(transcript.SHOW_HAND, turns, part=6),
        ]
    )


def _round_steps(rounds: pl.DataFrame) -> pl.DataFrame:
    void = (pl.col("action") == Ending.DROP.value) & (pl.col("points") == 0)
    scored = rounds.filter(~void)
    return transcript.in_order(
        [
            steps(transcript.VOID, rounds.filter(void), seat=None),
            steps(transcript.CALL, scored, number=pl.col("action")),
            steps(transcript.AWARD, scored, part=1, seat=pl.col("winner"), number=pl.col("points")),
            steps(transcript.WIN, scored.filter("wins"), part=2, seat=pl.col("winner")),
        ]
    )


def write_game(events: Sequence[Event], naming: Naming) -> Mapping[str, str]:
    """One game's pair of files.

    The first of the match's players is the owner. One who is named after a folder is put back in it.
    """
    turns, rounds = [], []
    for number, hand in enumerate(hands_of(events), 1):
        (deal,), (result,), seats = each(Deal, hand), each(Result, hand), each(Seat, hand)
        if result.ending is Ending.FORFEIT:
            raise cannot_hold("monash-gin", "a forfeit", result)
        first = min(seats, key=lambda seat: naming.players.index(seat.player))
        owner = first.seat
        held, upcard = {seat.seat: list(seat.cards or ()) for seat in seats}, deal.upcard
        for draw, discard in zip(each(Draw, hand), each(Discard, hand), strict=False):
            held[draw.seat] = [card for card in (draw.card, *held[draw.seat]) if card != discard.card]
            turns.append(Turn(number, held[draw.seat], int(draw.seat == owner), upcard, draw.card, discard.card))
            upcard = discard.card
        action = next((call.kind for call in each(Call, hand)), Ending.DROP)
        mine = result.points * (result.winner == owner)
        rounds.append(Round(number, mine, result.points - mine, action, turns[-1].seat))
    folder, _, role = first.player.rpartition("/")
    stem = f"{names.file_stem(folder)}/" * bool(folder and role == "owner") + str(
        deal.time or naming.time + deal.game_id
    )
    return {
        f"{stem}.csv": "".join(f"{TURNS.show(turn)}\r\n" for turn in turns),
        f"{stem}{_SUFFIX}.csv": "".join(f"{ROUNDS.show(one)}\r\n" for one in rounds),
    }


FORMAT = Format(
    name="monash-gin",
    description="The Monash FIT2102 2020 tournament's CSV, a pair of files a game",
    games={"gin": MONASH.name},
    transcribe=transcribe,
    names_from_path=True,
    writer=Writer(write_game),
    spell=SUIT_FIRST_NAMES.__getitem__,
    companion=companion,
    grammars=lambda head: [grammar_for(head, rows, _DATA) for rows in (TURNS, ROUNDS)],
)
