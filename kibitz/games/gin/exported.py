"""From the table's view to a move."""

from typing import Any

from cardtable.games.gin.players.baseline import remember, unrepeated
from cardtable.games.gin.players.heuristic import discards, knocks, takes
from cardtable.rules.bits import break_tie
from kibitz.exporting.standalone import NAMES, card_set, number, record


def choose(view: Any, legal: list[str], rules: Any, policy: Any, memory: Any) -> str:
    public, hand = public_facts(view, rules), card_set(view.hand)
    if view.phase == "knock":
        return "knock" if knocks(public, hand, policy) else "play_on"
    if view.phase != "discard":
        return "take" if takes(public, hand, policy) else legal[-1]
    allowed = unrepeated(view.number, number(view.drawn), card_set(legal), memory)
    card = break_tie(hand, discards(public, hand, allowed, policy))
    remember(number(view.drawn), card, memory)
    return NAMES[card]


def public_facts(view: Any, rules: Any) -> Any:
    """What both players know. `known` has the pickups that each still holds."""

    def by_seat(own: list[str], opponents: list[str]) -> list[int]:
        return [card_set(own if seat == view.seat else opponents) for seat in range(2)]

    return record(
        rules=rules,
        mover=view.seat,
        knock_limit=view.knock_limit,
        turns=len(view.discards),
        stock_left=view.stock_left,
        pile=[number(card) for card in view.pile],
        pile_size=len(view.pile),
        piled=card_set(view.pile),
        known=by_seat(view.own_holds, view.opponent_holds),
        picked=by_seat(view.own_took, view.opponent_took),
        thrown=by_seat(view.own_threw, view.opponent_threw),
        refused=by_seat(view.own_refused, view.opponent_refused),
        thrown_on={number(card): turn for turn, card in enumerate(view.discards, 1)},
        last_thrown=[number(card) for card in view.last_thrown],
        totals=view.totals,
        knocks=view.knocks,
        gins=view.gins,
        undercuts=view.undercuts,
    )
