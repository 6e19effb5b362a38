"""What a person in one seat would enter in the adviser, from the events of a hand."""

from itertools import pairwise

from cardtable.games.cribbage import events as cribbage
from cardtable.games.gin import events as gin
from cardtable.games.holdem import events as holdem
from cardtable.games.ohhell import events as ohhell
from cardtable.rules.events import Seat
from logparse.formats.interface import each


def dealt(hand, seat):
    return each(Seat, hand)[seat].cards


def of_ohhell(hand, me):
    yield from [f"seat{hand[0].leader}", *dealt(hand, me), hand[0].turned]
    yield from (bid.bid for bid in each(ohhell.Bid, hand))
    yield from (play.card for play in each(ohhell.Play, hand))


def of_gin(hand, me):
    yield from [f"seat{hand[0].starter}", *dealt(hand, me), hand[0].upcard]
    unseen = set(dealt(hand, 1 - me))
    for event, following in pairwise(hand):
        knocks = isinstance(following, gin.Call) and following.kind is not gin.Ending.DROP
        match event:
            case gin.Decline():
                yield "decline"
            case gin.Draw(pickup=True):
                yield "take"
            case gin.Draw():
                yield from ["stock", event.card] if event.seat == me else ["stock"]
                unseen |= set() if event.seat == me else {event.card}
            case gin.Discard() if event.seat == me:
                yield event.card
                yield from ["knock" if knocks else "play_on"] * (event.deadwood <= hand[0].knock_limit)
            case gin.Discard():
                yield from [*["knock"] * knocks, event.card]
                unseen.discard(event.card)
    yield from sorted(unseen)


def of_cribbage(hand, me):
    yield from [f"seat{hand[0].dealer}"] * (hand[0].hand_id == 1)
    laid = {discard.seat: discard.cards for discard in each(cribbage.Discard, hand)}
    yield from [*dealt(hand, me), " ".join(map(str, laid[me])), each(cribbage.Cut, hand)[0].card]
    theirs = [card for card in dealt(hand, 1 - me) if card not in laid[1 - me]]
    unseen = set(range(52)) - {*dealt(hand, me), each(cribbage.Cut, hand)[0].card}
    mine, too_low = [card for card in dealt(hand, me) if card not in laid[me]], 0
    plays = each(cribbage.Play, hand)
    for play in plays:
        yield play.card
        (mine if play.seat == me else theirs).remove(play.card)
        unseen.discard(play.card)
        room, pips = 31 - play.count, lambda card: min(card % 13 + 1, 10)
        their_turn = play.seat == me or all(pips(card) > room for card in mine)
        might_play = theirs and any(too_low < pips(card) <= room for card in unseen)
        if their_turn and might_play and all(pips(card) > room for card in theirs) and not _won_outright(hand, play):
            yield "go"
            too_low = room
    yield from [*theirs, *laid[1 - me]]


def _won_outright(hand, play):
    """Whether the card ended the game without any point for go."""
    scores = [one for one in each(cribbage.Score, hand) if one.seat == play.seat and one.step < play.step]
    go = any(one.reason is cribbage.Reason.GO and one.cards == (play.card,) for one in each(cribbage.Score, hand))
    return hand[0].totals[play.seat] + sum(one.points for one in scores) + play.points - go >= 121


def of_holdem(hand, me):
    yield from [f"seat{hand[0].button}", *dealt(hand, me)]
    for event in hand:
        if isinstance(event, holdem.Action):
            yield ("fold", "call", "call", "raise", "raise")[event.kind]
        elif isinstance(event, holdem.Board) or (isinstance(event, holdem.Show) and event.seat != me):
            yield from event.cards


WITNESSES = {"ohhell": of_ohhell, "gin": of_gin, "cribbage": of_cribbage, "holdem": of_holdem}
