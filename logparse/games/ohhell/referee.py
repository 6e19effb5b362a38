"""Kernels that prove who led. The first leader settles every trick, whatever the seating.

Hands lie end to end in one array of cards. Sets of possible leaders are bit sets, and -1 is unknown.
"""

from itertools import permutations

import numpy as np

from cardtable.games.ohhell.kernels import beats, first_bidder, playable, points
from cardtable.games.ohhell.rules import RulesRecord
from cardtable.rules.bits import count, has, lowest
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Int8s, Ints, RecordArray
from logparse.games.ohhell.records import CARD_TWICE, NO_POINTS, REVOKE, Hand

_SEATINGS = np.array(list(permutations(range(4))))


@kernel
def _play_through(hand: Hand, cards: Int8s, dealt: Ints, opener: int, tried: int, held: Ints, winners: Ints) -> int:
    """Give the place of the first revoke, or -1. The opener's row of `winners` gets each trick's, and then that place.

    From a trick that has the same winner under an opener already `tried`, the hand goes as it did then.
    """
    for seat in range(hand.players):
        held[seat] = dealt[seat]
    for trick in range(hand.size + 1):
        winners[opener, trick] = -1
    winner = opener
    for trick in range(hand.size):
        first = hand.start + trick * hand.players
        led = cards[first + winner] // 13
        for seat in range(hand.players):
            card = as_int64(cards[first + seat])
            if not has(playable(held[seat], led), card):
                winners[opener, hand.size] = trick * hand.players + seat
                return int(winners[opener, hand.size])
            held[seat] &= ~(1 << card)
            if beats(card, as_int64(cards[first + winner]), hand.trump):
                winner = seat
        winners[opener, trick] = winner
        for other in range(opener):
            if has(tried, other) and winners[other, trick] == winner:
                for later in range(trick + 1, hand.size + 1):
                    winners[opener, later] = winners[other, later]
                return int(winners[opener, hand.size])
    return -1


@kernel
def _won_by(seat: int, size: int, opener: int, winners: Ints) -> int:
    tricks = 0
    for trick in range(size):
        tricks += winners[opener, trick] == seat
    return tricks


@kernel
def judge(
    hands: RecordArray[Hand],
    cards: Int8s,
    rules: RecordArray[RulesRecord],
    bids: Ints,
    scores: Ints,
    order: Ints,
    dealt: Ints,
) -> None:
    """Rebuild the deal, and find the leaders under which the play is legal and the logged points are right."""
    held, winners = np.zeros(dealt.shape[1], np.int64), np.zeros((dealt.shape[1], 52), np.int64)
    for index in range(len(hands)):
        hand = hands[index]
        seen = 1 << hand.turned if hand.turned >= 0 else 0
        for place in range(hand.size * hand.players):
            card = 1 << cards[hand.start + place]
            if seen & card and not hand.fault:
                hand.fault, hand.fault_at = CARD_TWICE, place
            seen |= card
            dealt[index, place % hand.players] |= card
        if hand.fault:
            continue
        legal = tried = as_int64(0)
        for leader in range(hand.players):
            if order[index, 0] >= 0 and order[index, 0] != leader:
                continue
            revoke = _play_through(hand, cards, dealt[index], leader, tried, held, winners)
            tried |= 1 << leader
            if revoke >= 0:
                hand.fault_at = max(hand.fault_at, revoke)
                continue
            legal |= 1 << leader
            agreed = True
            for seat in range(hand.players):
                if hand.size and bids[index, seat] >= 0 and scores[index, seat] != NO_POINTS:
                    due = points(rules[hand.rules], bids[index, seat], _won_by(seat, hand.size, leader, winners))
                    agreed &= due == scores[index, seat] or rules[hand.rules].as_logged > 0
            hand.leaders |= agreed << leader
        if not legal:
            hand.fault = REVOKE
        elif not hand.leaders:
            hand.leaders, hand.misscored = legal, 1


@kernel
def _seatings_that_fit(hands: RecordArray[Hand], first: int, last: int, hinted: bool) -> int:
    seatings = (1 << len(_SEATINGS)) - 1
    for index in range(first, last):
        hand = hands[index]
        leaders = hand.leaders & 1 << hand.hint if hinted and hand.hint >= 0 else hand.leaders
        for seating in range(len(_SEATINGS)):
            if not hand.fault and not leaders >> _SEATINGS[seating, first_bidder(4, hand.size)] & 1:
                seatings &= ~(1 << seating)
    return seatings


@kernel
def narrow(hands: RecordArray[Hand], order: Ints) -> None:
    """Narrow each hand's possible leaders by its game's seating, which is fixed.

    The hand size says which place leads.
    """
    first = 0
    while first < len(hands):
        last = first + 1
        while last < len(hands) and hands[last].game == hands[first].game:
            last += 1
        seatings = 0
        for attempt in range(2):
            if hands[first].players == 4 and hands[first].size and not seatings:
                seatings = _seatings_that_fit(hands, first, last, attempt == 0)
        for index in range(first, last):
            hand = hands[index]
            for place in range(4 if seatings else 0):
                seats, rest = 0, seatings
                while rest:
                    seats |= 1 << _SEATINGS[lowest(rest), (first_bidder(4, hand.size) + place) % 4]
                    rest &= rest - 1
                if place == 0:
                    hand.leaders = seats
                if count(seats) == 1 and order[index, place] < 0:
                    order[index, place] = lowest(seats)
            if count(hand.leaders) == 1:
                order[index, 0] = lowest(hand.leaders)
        first = last


@kernel
def _agree(column: Int8s, place: int, value: int, first_opinion: bool) -> None:
    column[place] = value if first_opinion or column[place] == value else -1


@kernel
def settle(hands: RecordArray[Hand], cards: Int8s, dealt: Ints, tricks: Int8s, taken: Int8s) -> None:
    """Fill in what all the possible leaders agree on: each trick's leader, suit and winner, and each seat's count."""
    held, winners = np.zeros(dealt.shape[1], np.int64), np.zeros((dealt.shape[1], 52), np.int64)
    row = 0
    for index in range(len(hands)):
        hand = hands[index]
        for leader in range(hand.players):
            if not has(hand.leaders, leader):
                continue
            _play_through(hand, cards, dealt[index], leader, hand.leaders, held, winners)
            fresh = leader == lowest(hand.leaders)
            for trick in range(hand.size):
                on_lead = winners[leader, trick - 1] if trick else leader
                _agree(tricks[0], row + trick, on_lead, fresh)
                _agree(tricks[1], row + trick, cards[hand.start + trick * hand.players + on_lead] // 13, fresh)
                _agree(tricks[2], row + trick, winners[leader, trick], fresh)
            for seat in range(hand.players):
                _agree(taken[index], seat, _won_by(seat, hand.size, leader, winners), fresh)
        row += hand.size


@kernel
def score(
    hands: RecordArray[Hand], rules: RecordArray[RulesRecord], bids: Ints, taken: Int8s, scores: Ints, exact: Ints
) -> Ints:
    """Fill in which bids were made, and the points that a hand with no cards lacks. Gives the points that are due."""
    due = np.full(bids.shape, NO_POINTS)
    for index, hand in enumerate(hands):
        its_rules = rules[hand.rules]
        for seat in range(hand.players):
            bid, tricks, logged = bids[index, seat], as_int64(taken[index, seat]), scores[index, seat]
            if bid >= 0 and tricks >= 0:
                exact[index, seat] = bid == tricks
            if bid < 0 or its_rules.as_logged:
                continue
            if exact[index, seat] < 0 and logged != NO_POINTS:
                exact[index, seat] = logged == points(its_rules, bid, bid)
            elif tricks >= 0 or exact[index, seat] == 1:
                due[index, seat] = points(its_rules, bid, tricks if tricks >= 0 else bid)
            if logged == NO_POINTS and not hand.size:
                scores[index, seat] = due[index, seat]
    return due


@kernel
def in_play_order(hands: RecordArray[Hand], cards: Int8s, order: Ints, trick_leaders: Int8s, plays: Int8s) -> None:
    """Fill in each play's seat, card and position: in the order of play where that is known."""
    row = place = 0
    for index in range(len(hands)):
        hand = hands[index]
        seated = True
        for position in range(hand.players):
            seated &= order[index, position] >= 0
        for trick in range(hand.size):
            leader, turn = trick_leaders[row], 0
            ordered = seated and leader >= 0
            while ordered and order[index, turn] != leader:
                turn += 1
            for position in range(hand.players):
                seat = order[index, (turn + position) % hand.players] if ordered else position
                plays[0, place] = seat
                plays[1, place] = cards[hand.start + trick * hand.players + seat]
                plays[2, place] = position if ordered else 0 if seat == leader else -1
                place += 1
            row += 1
