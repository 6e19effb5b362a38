"""A hand of gin, plainly described."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal, NamedTuple

import polars as pl

from cardtable.games.gin.events import Ending
from cardtable.rules.cards import Card
from logparse.formats.interface import Transcript, conform
from logparse.games.gin import transcript
from logparse.games.gin.transcript import steps
from logparse.games.hand import (
    MOST_POINTS,
    NUMBERS,
    Check,
    Hand,
    are_cards,
    each_move,
    flat,
    known_verbs,
    member,
    within,
)
from logparse.native.notation import TWO_PLAYERS

# Each verb's kind of step, and that step's number.
_WITH_CARD = {
    "declines": (transcript.DECLINE, None),
    "draws": (transcript.DRAW, None),
    "takes": (transcript.DRAW, 1),
    "discards": (transcript.DISCARD, None),
    "lays off": (transcript.LAY_OFF, None),
}
_VERBS = _WITH_CARD | {
    "knocks": (transcript.CALL, Ending.KNOCK.value),
    "goes gin": (transcript.CALL, Ending.GIN.value),
    "drops": (transcript.CALL, Ending.DROP.value),
    "melds": (transcript.MELD, None),
    "forfeits": (transcript.FORFEIT, None),
}
_KINDS, _NUMBERS = ({verb: step[place] for verb, step in _VERBS.items()} for place in range(2))


class GinMove(NamedTuple):
    """A move in a hand of gin.

    A draw of the card that is on top of the pile is a pickup, so `takes` is never needed. A meld has `cards`.
    """

    seat: int
    verb: Literal[
        "declines", "draws", "takes", "discards", "knocks", "goes gin", "drops", "melds", "lays off", "forfeits"
    ]
    card: Card | None = None
    cards: Sequence[Card] = ()


@dataclass(frozen=True, kw_only=True)
class GinHand(Hand):
    """A hand of gin. A hand with no call and no forfeit is void. `champion` is set in a game's last hand."""

    game_name = "gin"
    columns = MappingProxyType(
        {
            "dealt": pl.List(NUMBERS),
            "moves": pl.List(pl.Struct({"seat": pl.Int64, "verb": pl.String, "card": pl.Int64, "cards": NUMBERS})),
            **dict.fromkeys(("starter", "upcard", "winner", "points", "champion"), pl.Int64()),
        }
    )

    dealt: Sequence[Sequence[Card]]
    starter: int
    upcard: Card
    moves: Sequence[GinMove]
    winner: int | None = None
    points: int = 0
    champion: int | None = None

    @classmethod
    def checks(cls) -> Iterator[Check]:
        uneven = (pl.col("seats") != 2) | (pl.col("dealt").list.len() != 2)
        yield Check(uneven, pl.lit("gin has two players, and a deal for each"))
        movers = member("moves", "seat").list.eval(pl.element().fill_null(-1))
        yield within("a seat", pl.concat_list("starter", "winner", "champion", movers), 0, 2)
        yield within("points", pl.concat_list("points"), 0, MOST_POINTS)
        yield known_verbs(list(_VERBS))
        move = pl.element().struct
        with_cards = pl.col("moves").list.filter(move["verb"].is_in(list(_WITH_CARD)) | move["card"].is_not_null())
        yield are_cards(pl.concat_list("upcard", flat(pl.col("dealt")), with_cards.list.eval(move["card"])))
        yield are_cards(flat(member("moves", "cards")))

    @classmethod
    def transcript(cls, hands: pl.DataFrame) -> Transcript:
        hands = hands.with_columns(line="hand")
        verb, acts = pl.col("verb"), member("moves", "verb").list.filter(~pl.element().is_in(["melds", "lays off"]))
        last = acts.list.last().replace_strict(_KINDS, default=-1, return_dtype=pl.Int8).fill_null(-1)
        number = pl.when(verb == "melds").then(pl.col("cards").list.len()).otherwise(verb.replace_strict(_NUMBERS))
        parts = [
            *(
                steps(transcript.DEAL, hands.with_columns(cards=pl.col("dealt").list[seat]), seat=seat)
                for seat in range(2)
            ),
            steps(transcript.START, hands, seat=pl.col("starter")),
            steps(transcript.TURN_UP, hands, card=pl.col("upcard")),
            steps(verb.replace_strict(_KINDS), each_move(hands), number=number),
            steps(
                transcript.AWARD, hands.filter(last == transcript.CALL), seat=pl.col("winner"), number=pl.col("points")
            ),
            steps(transcript.VOID, hands.filter(~last.is_in([transcript.CALL, transcript.FORFEIT]))),
            steps(transcript.WIN, hands.drop_nulls("champion"), seat=pl.col("champion")),
        ]
        return {
            "hands": conform(hands, transcript.HANDS, **TWO_PLAYERS),
            "steps": transcript.in_order(parts),
            "unread": transcript.UNREAD.to_frame(),
        }
