"""From the table's view to a move."""

from typing import Any

from cardtable.games.ohhell.kernels import NO_BID, NO_TRUMPS, UNSEEN, beats
from cardtable.games.ohhell.players.bidding import bid
from cardtable.games.ohhell.players.heuristic import play
from cardtable.rules.bits import suit_bits
from kibitz.exporting.standalone import NAMES, card_set, number, record


def choose(view: Any, legal: list[str], rules: Any, policy: Any, _memory: Any) -> str:
    public, hand = public_facts(view, rules), card_set(view.hand)
    if view.bidding:
        return str(bid(public, hand, sum(1 << int(offer) for offer in legal), policy))
    return NAMES[play(public, hand, card_set(legal), policy)]


def public_facts(view: Any, rules: Any) -> Any:
    """What every seat knows. `voids` has the suits that each has shown out of, and `best` is winning the trick."""
    trump = "CDHS".index(view.trump) if view.trump else NO_TRUMPS
    voids, led, best = [0] * view.players, 0, -1
    for place, (seat, name) in enumerate(view.plays):
        card = number(name)
        if place % view.players == 0:
            led, best = card // 13, card
        elif beats(card, best, trump):
            best = card
        if card // 13 != led:
            voids[seat] |= suit_bits(led)
    return record(
        rules=rules,
        mover=view.seat,
        size=view.size,
        trump=trump,
        turned=number(view.turned) if view.turned else UNSEEN,
        first=view.first,
        bids=[NO_BID if made is None else made for made in view.bids],
        taken=view.taken,
        voids=voids,
        played=card_set(name for _, name in view.plays),
        moves=len(view.plays),
        led=led,
        best=best,
    )
