"""A view of gin in the protocol."""

from functools import lru_cache

from cardtable.games.cards import CARDS, NO_CARD
from cardtable.games.gin import kernels, melds
from cardtable.games.gin.events import Ending
from cardtable.games.gin.rules import GinRules
from cardtable.games.gin.table import new_state
from cardtable.games.gin.view import Action, GinView
from cardtable.matches.protocol.codec import NAMES, NUMBERS, Codec, Json, bits, by_text, fill, names, numbers, reader

PHASES = ("offer", "draw", "discard", "knock", "over")
ENDINGS = tuple(ending.name.lower() for ending in Ending)

_SETS = {"holds": "known", "took": "picked", "threw": "thrown", "refused": "refused"}
_read = reader(kernels.PUBLIC, spread=[*_SETS.values(), "last_thrown"])


def describe(view: GinView) -> Json:
    public = _read(view.public)
    first = names(public.known0), names(public.picked0), names(public.thrown0), names(public.refused0)
    second = names(public.known1), names(public.picked1), names(public.thrown1), names(public.refused1)
    mine, theirs = (second, first) if view.seat else (first, second)
    return {
        "seat": view.seat,
        "mover": public.mover,
        "number": public.number,
        "phase": PHASES[public.phase],
        "hand": names(view.held),
        "drawn": NAMES[view.drawn],
        "deadwood": melds.deadwood(view.held),
        "pile": [NAMES[card] for card in public.pile[: public.pile_size]],
        "stock_left": public.stock_left,
        "knock_limit": public.knock_limit,
        "starter": public.starter,
        "declines": public.declines,
        "discards": _discards(public.thrown_on, public.thrown0 | public.thrown1, public.turns),
        "last_thrown": (NAMES[public.last_thrown0], NAMES[public.last_thrown1]),
        "own_holds": mine[0],
        "own_took": mine[1],
        "own_threw": mine[2],
        "own_refused": mine[3],
        "opponent_holds": theirs[0],
        "opponent_took": theirs[1],
        "opponent_threw": theirs[2],
        "opponent_refused": theirs[3],
        "totals": numbers(public.totals, 2),
        "knocks": numbers(public.knocks, 2),
        "gins": numbers(public.gins, 2),
        "undercuts": numbers(public.undercuts, 2),
        "last_hand": _last_hand(public.ending, public.winner, public.points)
        if public.number > 1 or public.over
        else None,
    }


@lru_cache(64)
def _discards(thrown_on: bytes, thrown: int, turns: int) -> tuple[str | None, ...]:
    """By turn. A card that was thrown twice stands only at the later turn."""
    discards: list[str | None] = [None] * turns
    turn_of = memoryview(thrown_on).cast("h")
    for name in names(thrown):
        discards[turn_of[NUMBERS[name]] - 1] = name
    return tuple(discards)


def _last_hand(ending: int, winner: int, points: int) -> Json:
    return {"ending": ENDINGS[ending], "winner": None if winner == kernels.NOBODY else winner, "points": points}


def restore(facts: Json, rules: GinRules, legal: tuple[int, ...]) -> GinView:
    public, seat = new_state(rules)["public"], facts["seat"]
    fill(public, facts, "mover", "number", "stock_left", "knock_limit", "starter", "declines")
    fill(public, facts, "totals", "knocks", "gins", "undercuts")
    public["phase"], public["over"] = PHASES.index(facts["phase"]), facts["phase"] == "over"
    pile = [NUMBERS[card] for card in facts["pile"]]
    public["pile"][: len(pile)], public["pile_size"], public["piled"] = pile, len(pile), bits(facts["pile"])
    for key, field in _SETS.items():
        public[field][seat], public[field][1 - seat] = bits(facts[f"own_{key}"]), bits(facts[f"opponent_{key}"])
    public["turns"], public["last_thrown"] = len(facts["discards"]), [NUMBERS[card] for card in facts["last_thrown"]]
    for turn, card in enumerate(facts["discards"], 1):
        if card:
            public["thrown_on"][NUMBERS[card]] = turn
    if last := facts["last_hand"]:
        public["ending"], public["points"] = ENDINGS.index(last["ending"]), last["points"]
        public["winner"] = kernels.NOBODY if last["winner"] is None else last["winner"]
    drawn = CARDS[NUMBERS[facts["drawn"]]] if facts["drawn"] else NO_CARD
    return GinView(seat, legal, bits(facts["hand"]), public, drawn)


CODEC = Codec(describe, restore, by_text(CARDS, Action))
