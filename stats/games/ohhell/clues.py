"""Kernels that apply the players' own features to logged Oh Hell hands."""

import numpy as np

from cardtable.games.ohhell.kernels import beats, height, playable
from cardtable.games.ohhell.players.heuristic import PLAIN, plain_features
from cardtable.games.ohhell.players.inference import VoidClues, void_log_odds
from cardtable.games.ohhell.players.tricks import Shape, expected_tricks, shape_of, size_shares
from cardtable.players.schema import copy_into
from cardtable.rules.bits import count, lowest, suit_bits
from cardtable.rules.cards import DECK, NO_CARD
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Int8s, Int32s, Ints, WeightTree

TRICK_FEATURES = 3 * (26 + len(Shape._fields))
VOID_FEATURES = len(VoidClues._fields)
CHOICE = ("row", "options", "card", "trump", "best", "to_come", "ducking")


@kernel
def predicted_tricks(values: WeightTree, held: Ints, trumps: Ints, players: Ints) -> Floats:
    tricks = np.zeros(len(held))
    for row in range(len(held)):
        tricks[row] = expected_tricks(values, held[row], trumps[row], players[row])
    return tricks


@kernel
def trick_features(held: Ints, trumps: Ints, players: Ints, features: Floats) -> None:
    """Fill in rows whose product with the trick values is `expected_tricks`."""
    for row in range(len(held)):
        shares, shape = (
            size_shares(count(held[row]), players[row]),
            shape_of(held[row], trumps[row], players[row]),
        )
        for size in range(3):
            cards = held[row]
            while cards:
                card = lowest(cards)
                cards &= cards - 1
                features[row, 3 * (height(card) + 13 * (card // 13 != trumps[row])) + size] += shares[size]
            for index in range(len(shape)):
                features[row, 3 * (26 + index) + size] = shape[index] * shares[size]


@kernel
def void_features(
    hands: Ints, held: Ints, watching: Ints, plays: Int8s, led: Ints, features: Floats, facts: Ints
) -> int:
    """A row for each watching seat, opponent and suit that is still in doubt after each trick. Gives their number.

    `hands` has the players, size, trump and turned card, and `plays` the seats and cards. `facts` gets the watching
    seat's row and whether the void was there.
    """
    rows = first_seat = play = trick = 0
    for hand in range(len(hands)):
        players, size, trump, turned = hands[hand, 0], hands[hand, 1], hands[hand, 2], hands[hand, 3]
        gone = 1 << turned if turned >= 0 else 0
        shown, sloughed = np.zeros(players, np.int64), np.zeros(players, np.int64)
        for done in range(1, size + 1):
            for _ in range(players):
                seat, card = as_int64(plays[0, play]), as_int64(plays[1, play])
                gone |= 1 << card
                if led[trick] >= 0 and card // 13 != led[trick]:
                    shown[seat] |= suit_bits(led[trick])
                    sloughed[seat] |= 1 << card
                play += 1
            trick += 1
            for me in range(players):
                if not watching[first_seat + me] or done == size:
                    continue
                unseen = DECK & ~(gone | held[first_seat + me])
                for them in range(players):
                    theirs, possible = held[first_seat + them], unseen & ~shown[them]
                    for suit in range(4):
                        cards = suit_bits(suit)
                        if them == me or not possible & cards:
                            continue
                        others_void = 0.0
                        for other in range(players):
                            others_void += other != me and shown[other] & cards != 0
                        played = float(count(theirs & gone & cards))
                        clues = VoidClues(
                            base=1.0,
                            by_chance=void_log_odds(size - done, count(possible & cards), count(possible)),
                            trump=1.0 * (suit == trump),
                            played=played,
                            trumps_played=played * (suit == trump),
                            discarded=float(count(sloughed[them] & cards)),
                            others_void=others_void,
                            progress=done / size,
                        )
                        copy_into(features[rows], clues)
                        facts[rows, 0], facts[rows, 1] = first_seat + me, theirs & ~gone & cards == 0
                        rows += 1
        first_seat += players
    return rows


@kernel
def card_outcomes(hands: Ints, groups: Ints, plays: Int8s, winners: Ints, counts: Int32s) -> None:
    """Add up, by each seat's group, kind of card (trump first) and height: the cards played and the tricks won."""
    first_seat = play = trick = 0
    for hand in range(len(hands)):
        for _ in range(hands[hand, 1]):
            for _ in range(hands[hand, 0]):
                seat, card = as_int64(plays[0, play]), as_int64(plays[1, play])
                if winners[trick] >= 0:
                    side = 2 * (card // 13 != hands[hand, 2])
                    counts[groups[first_seat + seat], height(card), side] += 1
                    counts[groups[first_seat + seat], height(card), side + 1] += seat == winners[trick]
                play += 1
            trick += 1
        first_seat += hands[hand, 0]


@kernel
def card_choices(hands: Ints, held: Ints, bids: Ints, plays: Ints, choices: Ints) -> int:
    """A row of `CHOICE` for each play from several cards by a seat whose bid is known. Gives their number."""
    found = first_seat = play = 0
    for hand in range(len(hands)):
        players, size, trump = hands[hand, 0], hands[hand, 1], hands[hand, 2]
        ordered = True
        for move in range(play, play + players * size):
            ordered &= plays[move, 2] >= 0
        taken, best, winner, led, gone = np.zeros(players, np.int64), NO_CARD, 0, 0, 0
        for move in range(play, play + players * size * ordered):
            seat, card, position = plays[move, 0], plays[move, 1], plays[move, 2]
            row = first_seat + seat
            options = playable(held[row] & ~gone, led) if position else held[row] & ~gone
            if bids[row] >= 0 and count(options) > 1:
                facts = (row, options, card, trump, best, players - 1 - position, as_int64(taken[seat] == bids[row]))
                for column in range(len(facts)):
                    choices[found, column] = facts[column]
                found += 1
            gone |= 1 << card
            led = led if position else card // 13
            if not position or beats(card, best, trump):
                best, winner = card, seat
            if position == players - 1:
                taken[winner], best = taken[winner] + 1, NO_CARD
        play, first_seat = play + players * size, first_seat + players
    return found


@kernel
def option_features(choices: Ints, features: Floats, facts: Ints) -> None:
    row = 0
    for index in range(len(choices)):
        options, trump, best, to_come = choices[index, 1], choices[index, 3], choices[index, 4], choices[index, 5]
        while options:
            card = lowest(options)
            options &= options - 1
            copy_into(features[row, PLAIN * choices[index, 6] :], plain_features(card, trump, best, to_come))
            facts[0, row], facts[1, row] = index, card == choices[index, 2]
            row += 1
