"""`acpc`: the dealer's log of the Annual Computer Poker Competition, a hand to a line."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl

from cardtable.games.holdem.events import CHIPS, Act, Forced, Limit, Street
from cardtable.rules.events import Event
from logparse.files.log_text import LogText, lines_of
from logparse.formats.interface import LINE, PLACE, Format, Naming, Transcript, Writer
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.common import number_seats, so_far, steps, transcript_of, unread, with_distinct_names
from logparse.games.holdem.formats.tokens import NUMBER, POKER_NAMES, SIGNED_AMOUNT, amounts, cards
from logparse.games.holdem.formats.written import Written
from logparse.games.holdem.transcript import ONE, millionths, packed, spelled
from logparse.grammar import REST, Lines, chars, chars_except, integer, record
from logparse.grammar.spelling import rewording
from logparse.pipeline import names
from logparse.pipeline.problems import Diagnostics, grammar_cause


class State(NamedTuple):
    number: int
    betting: list[str]
    holes: list[int]
    board: list[int]
    net: list[int]
    player: list[str]


class Comment(NamedTuple):
    pass


class Score(NamedTuple):
    pass


_RAISE = chars("rR", "a raise", 1, 1).hidden() >> NUMBER.hidden().optional()
_MOVE = (chars("fcFC/", "a move: f, c, r or /", 1, 1) | _RAISE).text()

LINES = Lines[object](
    record(
        State,
        "State:{!}{number}:{betting}:{holes}{board}:{net}:{player}",
        number=integer("a hand's number"),
        betting=_MOVE.many(),
        holes=cards("", 2).sep_by("|", 2).context("the hole cards"),
        board=("/" >> cards("", 3)).many().context("the board"),
        net=SIGNED_AMOUNT.sep_by("|", 2).context("the results"),
        player=chars_except("|", "a name").sep_by("|", 2),
    ),
    record(Comment, "#{_words}", _words=REST),
    record(Score, "SCORE:{_rest}", _rest=REST),
    resume="State:",
    respell=rewording(["^State:", "^SCORE:"], {}),
)

# Each player has one card, or four.
_OTHER_GAME = r"(?i)State:\d+:[fcr\d/]*:(?:(?:\w[cdhs]\|)+\w[cdhs]|(?:(?:\w[cdhs]){4}\|)+(?:\w[cdhs]){4})[/:]"
_MATCH = ["source", "match", "players"]
# The competition's own stakes, for a log too short to show its own.
_LIMIT_BLIND, _NO_LIMIT_BLIND = 10 * ONE, 100 * ONE


def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
    lines = lines_of(logs)
    other_games = lines.filter(pl.col("text").str.contains(_OTHER_GAME))
    one_card = pl.col("text").str.contains(r":\w\w\|")
    diagnostics.skip(other_games, pl.when(one_card).then(pl.lit("Kuhn or Leduc poker")).otherwise(pl.lit("Omaha")))
    parsed = LINES.read(
        lines.join(other_games, on=LINE, how="anti", maintain_order="left") if len(other_games) else lines
    )
    damaged = pl.col("committed") | pl.col("text").str.contains(r":[-\d.]+\|[-\d.|]+:")
    diagnostics.broken(parsed.rejected.filter(damaged), grammar_cause(LINES))
    diagnostics.stray(parsed.rejected.filter(~damaged))

    number, players = pl.col("number"), pl.col("player").list.len().cast(pl.Int32)
    hands = parsed[State].with_columns(
        hand="line", players=players, match=(number <= number.shift()).fill_null(False).cum_sum()
    )
    moves = hands.select(*PLACE, "line", move="betting").explode("move").with_columns(pl.col("move").str.to_lowercase())
    moves = moves.with_columns(letter=pl.col("move").str.head(1), amount=amounts(pl.col("move").str.slice(1)))
    moves = moves.with_columns(street=so_far(pl.col("letter") == "/"))
    hands = _with_stakes(hands, moves, logs)
    uneven = (pl.col("holes").list.len() != players) | (pl.col("net").list.len() != players)
    problems = [
        unread(hands.filter(uneven), "the hole cards, the results and the names are not equally many"),
        unread(
            hands.filter(pl.col("net").list.drop_nulls().list.len() < pl.col("net").list.len()), "a result is too large"
        ),
        unread(_cut_in_a_name(hands, logs), "the file is cut off in this line's last name"),
    ]
    seats = hands.filter(~uneven).select(*PLACE, "line", "player", "stack", "net", cards="holes")
    seats = with_distinct_names(number_seats(seats.explode("player", "net", "cards")))
    return {"holdem": transcript_of(hands, seats, _steps(hands, moves, seats), problems)}


def _cut_in_a_name(hands: pl.DataFrame, logs: Sequence[LogText]) -> pl.DataFrame:
    """Whether the last line is cut off in its last name, which is only the start of one in the line before."""
    unended = [log.source for log in logs if not log.text.endswith("\n")]
    hands = hands.filter(pl.col("source").is_in(unended)).group_by("source").tail(2)
    last, before = pl.col("player").list.last(), pl.col("player").shift().over(_MATCH)
    longer = (pl.lit("|") + before.list.join("|")).str.contains(pl.lit("|") + last, literal=True)
    return hands.filter(longer & ~before.list.contains(last))


def _with_stakes(hands: pl.DataFrame, moves: pl.DataFrame, logs: Sequence[LogText]) -> pl.DataFrame:
    """The hands with their limit, blinds and stacks, which no line gives but a match's results show."""
    bets = moves.filter(letter="r").with_columns(size=1 + (pl.col("street") >= int(Street.TURN)).cast(pl.Int32))
    bets = bets.group_by(PLACE).agg(
        raises=pl.len(), sizes=pl.col("size").sum(), last_size=pl.col("size").last(), top=pl.col("amount").max()
    )
    betting = pl.col("betting").list.join("").str.to_lowercase()
    hands = hands.join(bets, on=PLACE, how="left", maintain_order="left").with_columns(
        pl.col("raises", "sizes").fill_null(0),
        # With one winner, the greatest loss is the highest bet that was matched.
        loss=pl.when(pl.col("net").list.sort(descending=True).list.get(1) <= 0, pl.col("net").list.min() < 0).then(
            -pl.col("net").list.min()
        ),
        walk=betting.str.contains("^f+$"),
        folded_to=betting.str.contains("r[0-9.]*f+$"),
        run_out=betting.str.contains("/$"),
    )
    uncalled, loss = pl.col("folded_to"), pl.col("loss")
    in_blinds = 1 + pl.col("sizes") - pl.when(uncalled).then("last_size").otherwise(0)
    unraised = pl.col("raises") == uncalled.cast(pl.Int32)
    shown = pl.when(~pl.col("walk"), pl.col("top").is_null() | unraised).then(loss // in_blinds)
    matches = (
        hands.with_columns(shown=shown)
        .group_by(_MATCH)
        .agg(
            no_limit=pl.when(pl.col("raises").sum() > 0).then(pl.col("top").count() > 0),
            small_blind=loss.filter("walk").drop_nulls().mode().min(),
            big_blind=pl.col("shown").drop_nulls().mode().min(),
            stack=pl.col("top").filter("run_out").mode().max(),
        )
    )
    named = {
        log.source: "nolimit" in log.head.partition("State:")[0]
        for log in logs
        if "limit" in log.head.partition("State:")[0]
    }
    big_blind, no_limit = pl.coalesce("big_blind", 2 * pl.col("small_blind")), pl.col("no_limit")
    said = pl.col("source").replace_strict(named, default=None, return_dtype=pl.Boolean)
    matches = matches.with_columns(no_limit=pl.coalesce(no_limit, said, big_blind == _NO_LIMIT_BLIND, False))
    big_blind = big_blind.fill_null(pl.when(no_limit).then(_NO_LIMIT_BLIND).otherwise(_LIMIT_BLIND))
    matches = matches.with_columns(
        limit=pl.when(no_limit).then(int(Limit.NO_LIMIT)).otherwise(int(Limit.FIXED_LIMIT)),
        small_blind=pl.col("small_blind").fill_null(big_blind // 2),
        big_blind=big_blind,
        small_bet=pl.when(~no_limit).then(big_blind),
        big_bet=pl.when(~no_limit).then(2 * big_blind),
    )
    hands = hands.join(matches, on=_MATCH, maintain_order="left")
    return hands.with_columns(button=pl.col("players").clip(0, 100) - 1, unit=pl.lit(CHIPS), rake=0, terse=True)


def _steps(hands: pl.DataFrame, moves: pl.DataFrame, seats: pl.DataFrame) -> pl.DataFrame:
    letter, heads_up = pl.col("letter"), (pl.col("players") == 2).cast(pl.Int8)
    moves = moves.join(hands.select(*PLACE, "board"), on=PLACE, maintain_order="left")
    dealt = pl.when(letter == "/").then(pl.col("board").list.get(pl.col("street") - 1, null_on_oob=True))
    kind = (
        pl.when(letter == "r")
        .then(pl.when(pl.col("move") == letter).then(t.RAISE_FIXED).otherwise(t.RAISE_HAND_TO))
        .otherwise(letter.replace_strict({"f": t.FOLD, "/": t.BOARD}, default=t.MATCH))
    )
    played = [
        steps(t.POST, hands, number=int(Forced.SMALL_BLIND), seat=heads_up, amount=pl.col("small_blind")),
        steps(t.POST, hands, number=int(Forced.BIG_BLIND), seat=1 - heads_up, amount=pl.col("big_blind")),
        steps(kind, moves, cards=dealt),
        steps(t.SHOW_IF_IN, seats.drop("cards")),
    ]
    return pl.concat(played)


def write_game(events: Sequence[Event], naming: Naming) -> Mapping[str, str]:
    hand = Written("acpc", events)
    deal, order = hand.deal, hand.after_button
    hand.refuse_all_but_plain_play()
    hand.refuse_unknown_board()
    hand.refuse_names("|")
    fixed = deal.limit == Limit.FIXED_LIMIT
    hand.refuse("hole cards that are not known", not all(seat.cards for seat in hand.seats))
    hand.refuse("a small blind that is not half the big", 2 * deal.small_blind != deal.big_blind)
    hand.refuse(
        "bets other than one and two big blinds",
        fixed and (deal.small_bet, deal.big_bet) != (deal.big_blind, 2 * deal.big_blind),
    )
    all_in = any(action.all_in for action in hand.actions)
    hand.refuse(
        "an all-in but with equal stacks and no limit", all_in and (fixed or len({one.stack for one in hand.seats}) > 1)
    )

    paid, betting = {post.seat: post.amount for post in hand.posts}, []
    for street in list(Street)[: len(hand.boards) + 1]:
        betting += ["/"] * (street > 0)
        for action in (one for one in hand.actions if one.street == street):
            paid[action.seat] = paid.get(action.seat, 0) + action.amount
            raised = "r" if fixed else f"r{spelled(paid[action.seat])}"
            betting.append("f" if action.kind == Act.FOLD else "c" if action.kind <= Act.CALL else raised)
    state = State(
        deal.game_id,
        betting,
        [packed(hand.seats[seat].cards or ()) for seat in order],
        [packed(board.cards) for board in hand.boards],
        [millionths(hand.results[seat].net) for seat in order],
        [hand.names[seat] for seat in order],
    )
    # A file holds one game, since its stakes are told from its results.
    stack = f"-{spelled(hand.seats[0].stack or 0)}" * (not fixed)
    game = f"{'limit' if fixed else 'nolimit'}-{deal.players}p-{spelled(deal.big_blind)}{stack}"
    return {f"{names.file_stem(naming.stem)}-{game}.log": LINES.show(state) + "\n"}


FORMAT = Format(
    name="acpc",
    description="The dealer's log of the Annual Computer Poker Competition",
    games={"holdem": None},
    transcribe=transcribe,
    writer=Writer(write_game, lambda naming: "".join(f"# {line}\n" for line in naming.note.splitlines())),
    spell=POKER_NAMES.__getitem__,
    grammars=lambda _: [LINES],
    cuts=(re.compile(rb"(?i)\n(?=State:)"),),
)
