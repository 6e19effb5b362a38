"""Hold'em's players: their sums against plain enumeration, and their play against what it is meant to be."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations

import numba
import numpy as np
import pytest

from cardtable.games.holdem import GAME
from cardtable.games.holdem.players import heuristic, holdings, reading
from cardtable.games.holdem.players.assessment import assess
from cardtable.games.holdem.players.outlook import Outlook, scare
from cardtable.games.holdem.players.search import HoldemSearcher
from cardtable.games.holdem.ranking import starting_hand, strength
from cardtable.games.holdem.view import Move
from cardtable.matches.match import Match
from cardtable.players.entrants import entrant
from cardtable.players.parameters import Parameters
from cardtable.rules.cards import DECK, bits_of, cards_of, members
from cardtable.runtime.errors import UsageError
from tests.support import parse_cards, slow

BUNDLED, UNTUNED = Parameters.load()["holdem"], Parameters.load("untuned")["holdem"]
BY_THE_BOOK = UNTUNED.model_copy(update={"policy": UNTUNED.policy.by_the_book()})
BLIND = BUNDLED.model_copy(update={"policy": BUNDLED.policy.model_copy(update={"modelling": UNTUNED.policy.modelling})})
SIX = ["heuristic", "baseline", "random", "raiser", "clone:baseline", "heuristic"]


def bits(names):
    return bits_of(parse_cards(names))


def view_after(moves, hole, board="2C 7D 9H JS 3C", players=2):
    """The mover's view after moves written as `f`, `c` and `r`, had it been dealt `hole`."""
    table = GAME.table(GAME.rules(f"players={players}"), "abcdefghij"[:players], 0, 0)
    table.state["deck"] = parse_cards(board)
    for move in moves.replace(" ", ""):
        table.play("fcr".index(move))
    return replace(table.view(table.to_move), held=bits(hole))


@numba.njit
def range_of(seat, public, me, held, policy, memory):
    state = reading.state_in(memory)
    reading.follow(state, public, me, held, policy)
    return state.ranges[seat].copy()


def hole_chances(view, strategy, seat):
    """The chance of each pair of cards that the heuristic gives an opponent, the likeliest first."""
    weights = range_of(
        seat, view.public, view.seat, view.held, strategy.informed_policy().record(), reading.new_memory(0)
    )
    weights *= holdings.HOLDINGS & view.public["board"] == 0  # cards that came after the last bet
    ranked = sorted(zip((weights / weights.sum()).tolist(), holdings.HOLDINGS.tolist(), strict=True), reverse=True)
    return {cards_of(holding): chance for chance, holding in ranked if chance}


def winnings(players, games, rules=""):
    """The low end of the first player's 95% interval, in big blinds per 100."""
    outcome = Match.between("holdem", players, rules=rules, seed=11).play(games)
    by_deal = outcome["hundredths_of_big_blinds"][:, 0].reshape(-1, len(players)).mean(axis=1)
    return by_deal.mean() - 2 * by_deal.std() / np.sqrt(len(by_deal))


def outcome(mine, theirs, board):
    return (1 + np.sign(strength(mine | board) - strength(theirs | board))) / 2


@pytest.mark.parametrize("size", [3, 4, 5])
def test_holdings_are_valued_and_graded_as_if_one_by_one(size):
    chance, grades, values = random.Random(size), np.empty(1326, np.uint8), np.empty(1326, np.int32)
    for deck in [range(52), range(26), range(13)] * 8:
        board = bits_of(chance.sample(deck, size))
        holdings.grade_holdings(board, grades, values)
        assert values.tolist() == [0 if one & board else strength(one | board) for one in holdings.HOLDINGS.tolist()]
        assert (np.diff(grades[values.argsort()].astype(int) // 3) >= 0).all()


@pytest.mark.parametrize(("hole", "draw"), [("AS 4S", 2), ("TD JC", 2), ("JD QC", 1), ("AD AC", 0), ("AS 4D", 0)])
def test_a_grade_knows_a_draw(hole, draw):
    grades = np.empty(1326, np.uint8)
    holdings.grade_holdings(bits("8S 9S 2H"), grades, np.empty(1326, np.int32))
    assert grades[holdings.place_of(bits(hole))] % 3 == draw


def standings(mine, board):
    """Against each holding: 1 if ahead, a half if level, and NaN if it cannot be held."""
    values = np.empty(1326, np.int32)
    holdings.grade_holdings(board, np.empty(1326, np.uint8), values)
    return np.where(holdings.HOLDINGS & (mine | board), np.nan, (1 + np.sign(strength(mine | board) - values)) / 2)


@pytest.mark.parametrize(("moves", "hole"), [slow("cc", "AD QC"), slow("cc", "6H 5H"), ("cc cc", "4D 5D")])
def test_strength_and_potential_are_those_of_full_enumeration(moves, hole):
    view = view_after(moves, hole, "3H 4C JH 9S 2D")
    board = bits_of(view.board)
    run_outs = combinations(members(DECK & ~board & ~view.held), 5 - len(view.board))
    now, then = standings(view.held, board), np.array([standings(view.held, board | bits_of(one)) for one in run_outs])
    ahead, change = np.nanmean(now), then - now
    wanted = np.nanmean(change.clip(0)) / (1 - ahead), np.nanmean((-change).clip(0)) / ahead
    seen = np.mean([assess(view, BLIND, seed)[:3] for seed in range(40)], axis=0)
    assert seen[0] == pytest.approx(ahead)
    assert seen[1:] == pytest.approx(wanted, abs=0.04)


def test_a_royal_flush_has_nothing_to_gain_or_fear():
    assert assess(view_after("cc", "AS KS", "QS JS TS 2D 3D"), BUNDLED)[:4] == pytest.approx([1, 0, 0, 1], abs=0.001)


def test_strength_is_against_all_the_live_opponents():
    one, two = (assess(view_after("c" * players, "AD QC", players=players), BLIND).strength for players in (2, 3))
    assert two == pytest.approx(one**2)


@pytest.mark.parametrize("hole", ["AS AD", "AS KS", "8C 8D", "QD 7C", "7S 6S", "3C 2D"])
def test_the_chance_of_winning_before_the_flop_is_near_the_sampled_one(hole):
    chance, deck = random.Random(1), members(DECK & ~bits(hole))
    deals = (chance.sample(deck, 7) for _ in range(8000))
    sampled = np.mean([outcome(bits(hole), bits_of(cards[:2]), bits_of(cards[2:])) for cards in deals])
    assert assess(view_after("", hole), BLIND).win_chance == pytest.approx(sampled, abs=0.04)


def triple_at(moves, **seen):
    """By the book, with an outlook that is given instead of worked out."""
    view, policy = view_after(moves, "5S 4S"), BY_THE_BOOK.policy.record()
    state = reading.new_memory(0).view(reading.BOT_STATE)[0]
    reading.follow(state, view.public, view.seat, view.held, policy)
    outlook = Outlook(**dict.fromkeys(Outlook._fields, 0.0) | seen)
    return heuristic.open_chances(
        heuristic.triple_for(state, policy, state["table"], state["history"], outlook), bits_of(view.legal)
    )


def test_pot_odds_decide_a_call():
    small, large = "cc cc r", "rrrc cc r"
    assert [assess(view_after(moves, "6C 5C"), BUNDLED).pot_odds for moves in (small, large)] == [4 / 12, 4 / 24]
    assert triple_at(small, positive=0.25)[Move.FOLD] == 1
    assert triple_at(large, positive=0.25)[Move.CALL] == 1


def test_triples_are_graded_and_mixed_and_never_fold_a_free_check():
    facing = np.array([triple_at("cc cc cc r", strength=share) for share in np.linspace(0, 1, 201)])
    assert len(np.unique(facing, axis=0)) == 5
    assert (np.diff(facing[:, Move.FOLD]) <= 0).all()
    assert (np.diff(facing[:, Move.RAISE]) >= 0).all()
    assert facing[-1, Move.CALL] > 0
    assert triple_at("cc cc cc") == (0, 1, 0)


def test_it_lowers_its_estimate_when_raised_and_stops_short_of_the_cap():
    first, again = (assess(view_after(f"cc cc cc {moves}", "JD 4D"), BUNDLED) for moves in ("", "rr"))
    assert first.strength > again.strength + 0.2
    assert first.triple[Move.RAISE] > 0.5 > again.triple[Move.RAISE]
    assert assess(view_after("cc cc cc rr", "TD 8D"), BUNDLED).triple[Move.RAISE] > 0.5


def test_it_semi_bluffs_a_draw_and_bluffs_where_the_board_makes_that_credible():
    assert triple_at("cc", fold_chance=0.3)[Move.RAISE] == 0
    assert triple_at("cc", fold_chance=0.3, positive=0.35)[Move.RAISE] > 0.5
    assert triple_at("cc cc cc", fold_chance=0.53)[Move.RAISE] == 0
    assert triple_at("cc cc cc", fold_chance=0.53, scare=1.0)[Move.RAISE] > 0.5
    assert [scare(bits(f"QS 9S 6D 2H {river}"), bits(river)) for river in ("4C", "AC", "6C", "AS")] == [0, 0.5, 0.5, 1]


@pytest.mark.slow
def test_a_raise_weights_the_opponents_cards_toward_the_strong():
    raised, limped = (hole_chances(view_after(moves, "8C 3D"), BUNDLED, 0) for moves in ("r", "c"))
    assert sum(raised.values()) == pytest.approx(1)
    assert set(raised) == set(combinations(cards_of(DECK & ~bits("8C 3D")), 2))
    kings, rags = parse_cards("KH KS"), parse_cards("2H 7S")
    assert raised[kings] / raised[rags] > 5 * limped[kings] / limped[rags]
    assert starting_hand(bits_of(next(iter(raised)))) < 60


def test_it_learns_that_one_who_always_raises_may_hold_anything():
    made = []

    def kept(seed):
        made.append(entrant("holdem", "heuristic").new_bot(seed))
        return made[-1]

    players = ["raiser", replace(entrant("holdem", "heuristic"), new_bot=kept)]
    Match.between("holdem", players).play_game(2 * 60)
    middling = view_after("rrrc rrrrc rrrrc rr", "9D 4D")
    assert middling.seat == 1
    assert Counter(made[0].choose(middling) for _ in range(20)).most_common(1)[0][0] == Move.RAISE
    assert assess(middling, BUNDLED).triple[Move.RAISE] == 0


@pytest.mark.parametrize(
    ("name", "shares"), [("random", [1 / 3] * 3), ("random:fold=0,call=1,raise=3", [0, 0.25, 0.75])]
)
def test_random_follows_its_triple_and_checks_when_that_is_free(name, shares):
    bot = entrant("holdem", name).new_bot(1)
    for view, wanted in ((view_after("", "AS AD"), shares), (view_after("c", "AS AD"), [0, 1 - shares[2], shares[2]])):
        moves = [bot.choose(view) for _ in range(3000)]
        assert np.bincount(moves, minlength=3) / 3000 == pytest.approx(wanted, abs=0.03)


@pytest.mark.parametrize("options", ["fold=-1", "fold=0,call=0,raise=0"])
def test_a_triple_must_be_one(options):
    with pytest.raises(UsageError):
        entrant("holdem", f"random:{options}")


def test_the_untuned_heuristic_is_the_baseline():
    untuned, plain = (Match.between("holdem", [name, "raiser"]).play(60) for name in ("heuristic@untuned", "baseline"))
    assert np.array_equal(untuned.tallies, plain.tallies)


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["limit", "one-three,ante=1,stack=20"])
def test_a_match_is_the_same_in_kernels_and_through_views(rules):
    class Nowhere:
        render, keep = len, id

    match = Match.between("holdem", SIX, rules=rules, seed=5)
    assert np.array_equal(match.play(240).tallies, match.play(240, sink=Nowhere()).tallies)


@pytest.mark.parametrize("kind", ["heuristic", "search:samples=30", "clone:baseline", "random"])
def test_no_choice_changes_when_the_hidden_cards_do(kind):
    chance, new_bot = random.Random(1), entrant("holdem", kind).new_bot
    for seed in range(12):
        table = GAME.table(GAME.rules("players=3"), "abc", seed, seed)
        while not table.over:
            seat, truth, out = table.to_move, table.state.copy(), len(table.view(0).board)
            choice = new_bot(seed).choose(table.view(seat))
            cards = chance.sample(members(DECK & ~int(truth["hands"][seat] | table.public["board"])), 9)
            table.state["hands"][[seat - 1 if seat else 2, (seat + 1) % 3]] = bits_of(cards[:2]), bits_of(cards[2:4])
            table.state["deck"][out:] = cards[4 + out :]
            assert new_bot(seed).choose(table.view(seat)) == choice
            table.state["hands"], table.state["deck"] = truth["hands"], truth["deck"]
            table.play(chance.choice(table.legal_moves()[-2:]))


def values_of(view, strategy=BUNDLED, samples=400):
    values = np.empty((samples, len(view.legal)))
    HoldemSearcher(strategy).trials(view, np.array([1]))(np.array(view.legal), values)
    return dict(zip(view.legal, values.mean(axis=0), strict=True))


def test_search_values_a_last_call_by_the_range_that_it_meets():
    view, board = view_after("rc cc cc r", "9D 4D"), bits("2C 7D 9H JS 3C")
    chances = hole_chances(view, BUNDLED, 1 - view.seat)
    share = sum(chance * outcome(view.held, bits_of(cards), board) for cards, chance in chances.items())
    values = values_of(view, samples=3000)
    assert values[Move.FOLD] == 0
    assert values[Move.CALL] == pytest.approx((share * (view.pot + 4) - 4) / view.big_blind, abs=0.03)


def test_search_raises_the_nuts_and_lets_nothing_go():
    nuts, nothing = values_of(view_after("rc rc r", "TD 8D")), values_of(view_after("rc rc rc rrr", "5D 4H"))
    assert nuts[Move.RAISE] > nuts[Move.CALL] > 4
    assert max(nothing, key=nothing.get) == Move.FOLD


def test_search_does_not_bluff_a_clone_that_never_folds():
    values = values_of(view_after("cc cc cc", "5D 4H"), BUNDLED.model_copy(update={"against": "baseline"}))
    assert values[Move.CALL] - values[Move.RAISE] == pytest.approx(2, abs=0.5)


@pytest.mark.parametrize("rules", ["limit", "one-three,ante=1,stack=12"])
def test_search_plays_a_full_table(rules):
    outcome = Match.between("holdem", ["search:samples=5", *["random", "heuristic", "raiser"] * 3], rules=rules).play(
        30
    )
    assert outcome["score"].any()
    assert not outcome["score"].sum(axis=1).any()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("opponent", "least"), [("baseline", 90), ("random", 90), ("raiser", 250), ("heuristic:modelling.ranges=0", 0)]
)
def test_the_heuristic_wins_heads_up(opponent, least):
    assert winnings(["heuristic", opponent], 4000) > least


@pytest.mark.slow
def test_the_heuristic_wins_at_a_mixed_table_and_under_other_rules():
    assert winnings(SIX, 1800) > 0
    assert winnings(["heuristic", "baseline"], 1000, "one-three") > 0
