"""Hold'em's rules against other people's: phevaluator for the hands, pokerkit for betting and pots."""

import random
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from cardtable.games.holdem import betting, pots, ranking
from cardtable.games.holdem.rules import FIXED, MOST_PLAYERS, NO_LIMIT, POT
from cardtable.rules.cards import CARD_NAMES, bits_of, members
from tests.support import oracle, slow

FINE = 2520 * 2  # pieces to a chip, so that every split among ten seats and two boards is exact


def spelt(cards):
    return [CARD_NAMES[card][0] + CARD_NAMES[card][1].lower() for card in cards]


@pytest.mark.slow
@pytest.mark.parametrize("size", [5, 6, 7])
def test_hands_rank_as_phevaluator_ranks_them(size):
    evaluate, chance = oracle("phevaluator").evaluate_cards, random.Random(size)
    # Thinned decks make the rare categories common.
    decks = [range(52), range(26), *([card for card in range(52) if (card - low) % 13 < 6] for low in range(13))]
    hands = [chance.sample(chance.choice(decks[:2] * 6 + decks), size) for _ in range(40_000)]
    ranked = sorted({(ranking.strength(bits_of(hand)), evaluate(*spelt(hand))) for hand in hands})
    assert all(
        ours < next_ours and theirs > next_theirs for (ours, theirs), (next_ours, next_theirs) in pairwise(ranked)
    )
    assert {ranking.category(ours) for ours, _ in ranked} == set(range(9))


class BothTables:
    """A random hand, played at our table and at pokerkit's."""

    def __init__(self, pokerkit, limit, chance):
        self.chance, self.limit, self.seen = chance, limit, Counter()
        self.players = players = chance.randint(2, MOST_PLAYERS)
        deepest = chance.choice([12, 40, 300])
        self.stacks = [chance.randint(1, deepest) for _ in range(players)]
        ante, for_all = chance.choice([(0, False), (0, False), (1, False), (2, False), (3, players > 2)])
        blinds = [
            chance.choice([0, 1, 1, 1]),
            2,
            *([4] if players > 3 and limit != FIXED and chance.random() < 0.3 else []),
        ]
        for seat in range(min(len(blinds) + 1, players)):  # pokerkit finds who opens by the size of the blinds paid
            self.stacks[seat] += ante + 4
        self.runs = chance.choice([1, 1, 2])
        self.deck = chance.sample(range(52), 52)
        self.holes = [[self.deck.pop(), self.deck.pop()] for _ in range(players)]
        self.theirs = self.their_table(pokerkit, {1: ante} if for_all else ante, not for_all, blinds)
        self.ours = ours = betting.Public.zeros()
        for option, value in {"players": players, "limit": limit, "big_blind": 2, "small_bet": 2}.items():
            ours["rules"][option] = value
        ours["rules"]["big_bet"], ours["rules"]["bets"] = (4, 4) if limit == FIXED else (2, 0)
        betting.sit(ours, players - 1)
        ours["stacks"][:players] = self.stacks
        for seat in [1] if for_all else range(players):
            betting.post(ours, seat, ante, betting.DEAD if for_all else betting.ANTE)
        posters = [1, 0] if players == 2 else range(len(blinds))
        for seat, blind in zip(posters, blinds, strict=True):
            betting.post(ours, seat, blind, betting.BLIND)
        betting.open_round(ours, posters[-1], 0)

    def their_table(self, pokerkit, antes, trimmed, blinds):
        automatic = ("ANTE_POSTING", "BET_COLLECTION", "BLIND_OR_STRADDLE_POSTING", "CHIPS_PUSHING", "CHIPS_PULLING")
        fixed = self.limit == FIXED
        streets = [
            pokerkit.Street(
                False,
                (False, False) if street == 0 else (),
                (0, 3, 1, 1)[street],
                False,
                pokerkit.Opening.POSITION,
                Fraction(4 if fixed and street > 1 else 2),
                (4 if street else 3) if fixed else None,
            )
            for street in range(4)
        ]
        state = pokerkit.State(
            tuple(pokerkit.Automation[name] for name in automatic),
            pokerkit.Deck.STANDARD,
            (pokerkit.StandardHighHand,),
            tuple(streets),
            list(pokerkit.BettingStructure)[self.limit],
            trimmed,
            antes,
            blinds,
            0,
            [Fraction(stack) for stack in self.stacks],
            self.players,
            mode=pokerkit.Mode.CASH_GAME,
            divmod=lambda amount, ways: (Fraction(amount, ways), 0),
        )
        for hole in self.holes:
            state.deal_hole("".join(spelt(hole)))
        return state

    def play(self):
        ours, theirs = self.ours, self.theirs
        while ours["street"] < betting.ENDED:
            self.catch_up()
            while ours["mover"] != betting.NOBODY:
                self.move()
            self.seen["uncalled"] += betting.close_round(ours)[1] > 0
            betting.open_round(ours, self.players - 1, 0)
        self.catch_up()
        assert not theirs.status
        self.compare_winnings()

    def catch_up(self):
        """Do what pokerkit wants done between rounds."""
        theirs = self.theirs
        while theirs.status:
            if theirs.can_select_runout_count():
                theirs.select_runout_count(self.runs)
            elif theirs.can_show_or_muck_hole_cards():
                theirs.show_or_muck_hole_cards(True)
            elif theirs.can_deal_board():
                theirs.deal_board("".join(spelt(self.deck.pop() for _ in range(theirs.board_dealing_count))))
            elif theirs.can_kill_hand():
                theirs.kill_hand()
            else:
                return

    def move(self):
        ours, theirs, seat = self.ours, self.theirs, self.ours["mover"]
        owed, (least, most) = betting.to_call(ours, seat), betting.raise_limits(ours, seat)
        assert (seat, owed) == (theirs.actor_index, theirs.checking_or_calling_amount)
        assert betting.pot(ours) == theirs.total_pot_amount
        limits = (
            theirs.min_completion_betting_or_raising_to_amount or 0,
            theirs.max_completion_betting_or_raising_to_amount or 0,
        )
        if not self.differs_by_design(seat):
            assert (least, most) == limits
            self.seen["closed"] += most == 0 and bool(ours["stacks"][seat] > owed)
        drawn = self.chance.random()
        if drawn < 0.35 and most and (least, most) == limits:
            to = self.chance.choice([least, least, most, self.chance.randint(least, most)])
            assert betting.fault(ours, seat, betting.RAISE, to) == 0
            assert betting.fault(ours, seat, betting.RAISE, least - 1)
            assert betting.fault(ours, seat, betting.RAISE, most + 1)
            theirs.complete_bet_or_raise_to(to)
            betting.act(ours, seat, betting.RAISE, to)
        elif drawn > 0.75 and owed:
            theirs.fold()
            betting.act(ours, seat, betting.FOLD, 0)
        else:
            assert betting.act(ours, seat, betting.CALL, 0) == theirs.check_or_call().amount
        self.seen["moves"] += 1
        if ours["mover"] == betting.NOBODY and theirs.checking_or_calling_amount == 0 and not self.could_bet():
            theirs.check_or_call()  # it asks the last seat with chips to check, with nobody left to bet against

    def could_bet(self):
        return int(self.ours["live"] & ~self.ours["all_in"]).bit_count() > 1

    def differs_by_design(self, seat):
        """pokerkit lacks fixed limit's half-bet rule, and takes a round's first raise as full however short it is."""
        ours = self.ours
        short = ours["to_match"] != ours["full_bet"]
        if self.limit == FIXED:
            return short or any(ours["bets"][other] % ours["raise_size"] for other in members(ours["all_in"]))
        return short and ours["raises"] == (ours["street"] == betting.PREFLOP) and ours["acted_at"][seat] >= 0

    def compare_winnings(self):
        ours, theirs, won = self.ours.copy(), self.theirs, np.zeros(MOST_PLAYERS, np.int64)
        ours["paid"] *= FINE
        ours["dead"] *= FINE
        names = [name[0] + name[1].lower() for name in CARD_NAMES]
        boards = [
            bits_of(names.index(repr(card)) for card in theirs.get_board_cards(run)) for run in theirs.board_indices
        ]
        assert pots.award(ours, np.array(list(map(bits_of, self.holes))), np.array(boards), 0, 1, won)
        nets = [Fraction(int(net), FINE) for net in (won - ours["paid"])[: self.players]]
        assert nets == [after - before for after, before in zip(theirs.stacks, self.stacks, strict=True)]
        self.seen["side pots"] += pots.side_pots(ours, won, won.copy()) > 1
        self.seen["two runs"] += len(boards) > 1
        self.seen["splits"] += any(net.denominator > 1 for net in nets)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:A card being dealt")
@pytest.mark.parametrize("limit", [slow(FIXED), slow(POT), NO_LIMIT])
def test_betting_and_pots_are_as_in_pokerkit(limit):
    pokerkit, seen = oracle("pokerkit"), Counter()
    for seed in range(300):
        tables = BothTables(pokerkit, limit, random.Random(seed))
        tables.play()
        seen += tables.seen
    assert all(seen[case] >= 5 for case in ("uncalled", "closed", "side pots", "two runs", "splits")), seen
