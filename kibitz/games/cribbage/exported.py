"""From the table's view to a move."""

from typing import Any

from cardtable.games.cribbage.players.discarding import best_of, discard_scores, pairs_in
from cardtable.games.cribbage.players.pegging import best_rank
from cardtable.games.cribbage.scoring import extended
from cardtable.rules.bits import break_tie
from kibitz.exporting.standalone import card_set, number, record


def choose(view: Any, legal: list[str], _rules: Any, policy: Any, _memory: Any) -> str:
    hand = card_set(view.hand)
    if view.discarding:
        laid = pairs_in(hand)[break_tie(hand, best_of(discard_scores(hand, view.seat == view.dealer, policy)))]
        return next(pair for pair in legal if card_set(pair.split()) == laid)
    rank = best_rank(public_facts(view), hand, card_set(view.discarded), policy)
    return next(card for card in legal if number(card) % 13 == rank)


def public_facts(view: Any) -> Any:
    """What both players know. `seats`, `cards` and `counts` have one row, with an entry for each play of the hand."""
    line = 0
    for card in view.pile:
        line = extended(line, number(card) % 13)
    return record(
        mover=view.seat,
        dealer=view.dealer,
        count=view.count,
        line=line,
        moves=len(view.plays),
        played=[card_set(card for by, card, _ in view.plays if by == seat) for seat in range(2)],
        starters=[number(view.starter)],
        seats=[[seat for seat, _, _ in view.plays]],
        cards=[[number(card) for _, card, _ in view.plays]],
        counts=[[total for _, _, total in view.plays]],
    )
