"""A ready-made `Notation` and `GameLog` for a game whose hands follow from the cards dealt and the moves made.

It reads a hand by playing it again at the game's own table, one move at a time.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, Generic, NamedTuple

import polars as pl

from cardtable.rules.cards import Card, cards_of
from cardtable.rules.events import Event, Seat
from cardtable.rules.game import Game, GameRules, Table
from logparse.formats import segments
from logparse.formats.interface import PLACE, GameLog, Transcript, conform, each
from logparse.formats.tokens import COUNT
from logparse.grammar import Lines, chars_except, integer, record
from logparse.native.notation import CARDS, HAND_LINE, Notation, hands_in
from logparse.pipeline.problems import Cause, Diagnostics
from logparse.tables import EventTables, card_bits, table_of_events


class HandLine(NamedTuple):
    number: int


class DealtLine(NamedTuple):
    seat: int
    cards: list[Card]


class MovesLine(NamedTuple):
    moves: list[str]


_LINES = Lines[object](
    record(MovesLine, "moves {moves}", moves=chars_except(" ", "a move").sep_by(" ", 1)),
    record(DealtLine, "dealt {seat} {cards}", seat=integer("a seat", most_digits=1), cards=CARDS),
    record(HandLine, "hand {number}", number=COUNT),
    resume=r"\S",
    respell=True,
)
_STAGES = {HandLine: 0, DealtLine: 1, MovesLine: 2}
_HANDS = pl.Schema(
    {
        "source": pl.Int32(),
        "hand": pl.Int32(),
        "game": pl.Int32(),
        "rules": pl.String(),
        "players": pl.List(pl.String),
        "number": pl.Int32(),
        "seats": pl.List(pl.Int8),  # of the `dealt` lines
        "dealt": pl.List(pl.Int64),  # as bit sets
        "moves": pl.List(pl.String),
        "move_lines": pl.List(pl.Int32),
    }
)


class _HandError(ValueError):
    """A hand cannot be played as it is logged, from this line on."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


@dataclass(frozen=True)
class MoveLists(Generic[GameRules]):
    """A game's hands as lists of moves. Each move's text must be one word, and its deal event must have a `number`.

    `start` gives a table at the start of a hand from the rules, the players, the hand's number and each seat's cards.
    It may refuse those with `ValueError`. `move_of` gives the move that an event records, or None.
    """

    game: Game[GameRules]
    start: Callable[[GameRules, Sequence[str], int, Sequence[Sequence[Card]]], Table]
    move_of: Callable[[Event], int | None]

    @property
    def notation(self) -> Notation:
        return Notation(_LINES, _transcribe, self._write)

    @property
    def game_log(self) -> GameLog:
        return GameLog({"hands": _HANDS}, self._replay)

    def _write(self, hand: Sequence[Event]) -> Iterator[object]:
        seats, moves = each(Seat, hand), [str(move) for move in map(self.move_of, hand) if move is not None]
        yield HandLine(attrgetter("number")(hand[0]))
        yield from (DealtLine(seat.seat, list(seat.cards or ())) for seat in seats)
        yield from (MovesLine(moves[first : first + len(seats)]) for first in range(0, len(moves), len(seats)))

    def _replay(self, transcript: Transcript, files: pl.Series, diagnostics: Diagnostics) -> EventTables:
        events: list[Event] = []
        hands = transcript["hands"].with_columns(game_id=pl.struct("source", "game").rle_id())
        for hand_id, hand in enumerate(hands.iter_rows(named=True)):
            try:
                played = self._played(hand)
            except ValueError as error:
                diagnostics.lose(
                    hand["source"], error.line if isinstance(error, _HandError) else hand["hand"], Cause(str(error))
                )
                continue
            diagnostics.counts[hand["source"], "read"] += 1
            played[0] = replace(played[0], game_id=hand["game_id"])  # type: ignore[call-arg]
            events += (replace(event, hand_id=hand_id, file=files[hand["source"]]) for event in played)
        return {name: table_of_events(kind, events) for name, kind in self.game.own_events.items()}

    def _played(self, hand: dict[str, Any]) -> list[Event]:
        """The hand's events, each with its line. Raises `ValueError` if the rules do not allow it."""
        players, dealt = hand["players"], [cards_of(cards) for cards in hand["dealt"] or ()]
        if hand["seats"] != list(range(len(players))):
            raise ValueError(f"expected a `dealt` line for each seat from 0 to {len(players) - 1}")
        if len({card for cards in dealt for card in cards}) < sum(map(len, dealt)):
            raise ValueError("a card is dealt twice")
        table = self.start(self.game.rules(hand["rules"]), players, hand["number"], dealt)
        lines = [hand["hand"]] * len(table.events)
        for text, line in zip(hand["moves"] or (), hand["move_lines"] or (), strict=True):
            if table.over or table.number != hand["number"]:
                raise _HandError(line, f"the hand has ended before the move {text}")
            legal = {str(move).upper(): move for move in table.legal_moves()}
            if text.upper() not in legal:
                raise _HandError(line, f"{players[table.to_move]} may not play {text}, only {', '.join(legal)}")
            table.play(legal[text.upper()])
            lines += [line] * (len(table.events) - len(lines))
        if not table.over and table.number == hand["number"]:
            raise _HandError(lines[-1], "the hand is cut off")
        numbered = zip(table.events, lines, strict=True)
        return [replace(event, line=line) for event, line in numbered if event.hand_id == hand["number"]]


def _transcribe(lines: pl.DataFrame, games: pl.DataFrame, diagnostics: Diagnostics) -> Transcript:
    parsed = _LINES.read(lines.drop("game"))
    records = segments.outline(parsed, _STAGES)
    unread = segments.place_rejected(parsed.rejected.with_columns(faulty=True), records, _STAGES[MovesLine])
    unread = segments.explained(unread, _LINES)
    segments.report_between_hands(unread, HAND_LINE, diagnostics)
    faults = unread.drop_nulls("hand").unique(PLACE, keep="first", maintain_order=True)
    hands = hands_in(lines, records, games).join(faults, on=PLACE, how="anti", maintain_order="left")
    starts, dealt, moves = (segments.placed(parsed[kind], records) for kind in _STAGES)
    for part in (
        starts.select(*PLACE, "number"),
        dealt.with_columns(cards=card_bits(pl.col("cards"))).group_by(PLACE).agg(seats="seat", dealt="cards"),
        moves.explode("moves").group_by(PLACE).agg("moves", move_lines="line"),
    ):
        hands = hands.join(part, on=PLACE, how="left", maintain_order="left")
    diagnostics.broken(faults, lambda row: Cause(row["message"], row["column"]))
    diagnostics.broken(hands.filter(pl.col("number").is_null()), lambda _: Cause("this hand has no `hand` line"))
    return {"hands": conform(hands.drop_nulls("number"), _HANDS)}
