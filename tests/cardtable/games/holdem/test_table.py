"""Hold'em at the table: the rule sets, and the pots that no oracle covers."""

import random
from itertools import combinations

import numpy as np
import pytest

from cardtable.games.holdem import GAME, betting, events, pots, ranking
from cardtable.games.holdem.view import Move
from cardtable.rules.cards import DECK, bits_of, members
from cardtable.runtime.errors import IllegalMoveError, UsageError
from tests.support import parse_cards


def bits(names):
    return bits_of(parse_cards(names))


@pytest.mark.parametrize(("rules", "capped"), [("limit", [8, 8, 16, 16]), ("one-three", [6, 4, 12, 12])])
def test_a_round_has_a_bet_and_three_raises_of_the_rule_sets_size(rules, capped):
    table = GAME.table(GAME.rules(rules), "ab", 1, 0)
    while not table.over:
        table.play(table.legal_moves()[-1])
    actions = [event for event in table.events if isinstance(event, events.Action)]
    assert [max(one.total for one in actions if one.street == street) for street in range(4)] == capped
    assert sorted(table.totals) == [-sum(capped), sum(capped)]


def test_heads_up_the_button_acts_first_before_the_flop_and_last_after_it():
    table, movers = GAME.table(GAME.rules(), "ab", 1, 0), []
    while not table.over:
        movers.append(table.to_move)
        table.play(Move.CALL)
    assert table.view(0).button == 0
    assert movers == [0, 1, 1, 0, 1, 0, 1, 0]


def test_a_free_check_cannot_be_folded():
    table = GAME.table(GAME.rules(), "ab", 1, 0)
    table.play(Move.CALL)
    with pytest.raises(IllegalMoveError, match="only call, raise"):
        table.play(Move.FOLD)


@pytest.mark.parametrize("rules", ["no-limit", "pot limit"])
def test_nobody_plays_no_limit(rules):
    with pytest.raises(UsageError, match="no bundled player plays no-limit"):
        GAME.rules(rules)


@pytest.mark.parametrize("options", ["limit", "one-three,ante=1", "limit,stack=9"])
def test_chips_are_neither_made_nor_lost_and_only_a_showdown_shows_cards(options):
    chance = random.Random(1)
    for seed in range(150):
        players = chance.randint(2, 10)
        table = GAME.table(GAME.rules(f"{options},players={players}"), "abcdefghij"[:players], seed, seed)
        while not table.over:
            view = table.view(table.to_move)
            assert not any(view.shown)
            assert view.pot == sum(view.paid)
            table.play(chance.choice(view.legal))
        view = table.view(0)
        assert sum(table.totals) == 0
        assert [seat for seat in range(players) if view.shown[seat]] == list(view.live) * (len(view.live) > 1)
        paid_in = sum(one.amount for one in table.events if isinstance(one, events.Post | events.Action))
        assert paid_in == sum(one.returned + one.won for one in table.events if isinstance(one, events.Result))


def all_in(*paid):
    public = betting.Public.zeros()
    public["rules"]["players"] = len(paid)
    betting.sit(public, 0)
    public["paid"][: len(paid)], public["all_in"] = paid, public["live"]
    return public


def test_rake_comes_from_each_pot_by_its_size_and_an_odd_chip_goes_left_of_the_button():
    board, won = np.array([bits("2C 7D 9H JS 3C")]), np.zeros(10, np.int64)
    pots.award(all_in(100, 400, 400), np.array([bits("AS AD"), bits("KS KD"), bits("QS QD")]), board, 30, 1, won)
    assert won[:3].tolist() == [290, 580, 0]
    pots.award(all_in(5, 5, 5), np.array([bits("AS AD"), bits("KS KD"), bits("AC AH")]), board, 0, 1, won)
    assert won[:3].tolist() == [7, 0, 8]


def test_expected_winnings_are_the_mean_over_every_run_out():
    public, holes, flop = all_in(10, 30, 30), np.array([bits("AS KS"), bits("9D 9C"), bits("JH TH")]), bits("2S 9S QH")
    total, won, expected = np.zeros(10), np.zeros(10, np.int64), np.zeros(10)
    run_outs = list(combinations(members(DECK & ~flop & ~int(holes.sum())), 2))
    for cards in run_outs:
        pots.award(public, holes, np.array([flop | bits_of(cards)]), 0, 1, won)
        total += won
    pots.expected_winnings(public, holes, flop, 0, expected)
    assert expected == pytest.approx(total / len(run_outs))


@pytest.mark.parametrize(
    ("cards", "words"),
    [
        ("AS 2D 3C 4H 5S KD KC", "a straight, five high"),
        ("6S 6D 6C KH KS KD 2C", "a full house, kings full of sixes"),
        ("JS JD 4C 4H 2S 2D AC", "two pair, jacks and fours"),
    ],
)
def test_a_hand_in_words(cards, words):
    assert ranking.describe(ranking.strength(bits(cards))) == words
