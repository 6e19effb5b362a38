"""Cribbage's rules and players, against known values, a plain scorer and OpenSpiel."""

import random
from itertools import combinations

import numpy as np
import pytest

from benchmarks.cribbage import plain_points
from cardtable.games.cribbage import GAME, items
from cardtable.games.cribbage.events import Cut, Deal, GameEnd, Play, Reason, Result, Score, Show, Stage
from cardtable.games.cribbage.players import board, discarding, inference
from cardtable.games.cribbage.scoring import one, ranks_of, show_points
from cardtable.games.cribbage.view import Pair
from cardtable.matches.match import Match
from cardtable.players.entrants import entrant
from cardtable.players.parameters import Parameters
from cardtable.rules.cards import CARDS, bits_of, cards_of
from cardtable.rules.events import Seat
from cardtable.runtime.jit import kernel
from logparse.formats.interface import each, hands_of
from tests.support import oracle, parse_cards


@kernel
def count_every_hand(counts):
    for a in range(52):
        for b in range(a):
            for c in range(b):
                for d in range(c):
                    hand = 1 << a | 1 << b | 1 << c | 1 << d
                    for starter in range(52):
                        if not hand >> starter & 1:
                            for crib in range(2):
                                counts[crib, show_points(hand, starter, crib == 1)] += 1


def test_every_hand_gives_the_known_values():
    count_every_hand(counts := np.zeros((2, 30), np.int64))
    assert counts.sum(axis=1).tolist() == [12_994_800] * 2
    assert (counts @ np.arange(30) / 12_994_800).round(5).tolist() == [4.76915, 4.73482]
    assert counts[0, [29, 28, 0]].tolist() == [4, 76, 1_009_008]
    assert not counts[:, [19, 25, 26, 27]].any()


def test_the_items_and_the_total_agree_with_a_plain_scorer():
    rng, rows = random.Random(1), items.blank_items()
    decks = (range(52), range(13), [card for card in range(52) if 3 <= card % 13 <= 6 or card % 13 == 10])
    for number in range(6000):
        *hand, starter = rng.sample(decks[number % 3], 5)
        right = plain_points(hand, starter, crib := bool(number % 2))
        assert show_points(bits_of(hand), starter, crib) == right
        assert rows[: items.show_items(bits_of(hand), starter, crib, rows), 1].sum() == right


def rigged(first, second, starter, rules="", totals=(0, 0)):
    """Seat 1 deals. Each seat's last two cards have gone to the crib."""
    table = GAME.table(GAME.rules(rules), "ab", 0, 0)
    hands = [parse_cards(first), parse_cards(second)]
    table.state["hands"], table.state["cut"] = [bits_of(hand) for hand in hands], parse_cards(starter)[0]
    table.public["totals"] = totals
    for hand in hands:
        table.play(Pair.of(*hand[4:]))
    return table


def pegged(table, cards):
    for card in parse_cards(cards):
        table.play(card)
    return [(one.seat, str(one.reason), one.points) for one in each(Score, table.events) if one.stage <= Stage.PEGGING]


@pytest.mark.parametrize(
    ("first", "second", "order", "scores"),
    [
        (
            "5C 5D KC KD 2C 2D",
            "5H 5S KH AS 3C 3D",
            "5C 5H 5D 5S KC AS KD KH",
            [
                (1, "pair", 2),
                (0, "fifteen", 2),
                (0, "pair", 6),
                (1, "pair", 12),
                (1, "thirty-one", 2),
                (1, "pair", 2),
                (1, "go", 1),
            ],
        ),
        (
            "4C 3D 6C 7S QC QD",
            "2H 5S AH KD TC TD",
            "4C 2H 3D 5S 6C AH 7S KD",
            [(0, "run", 3), (1, "run", 4), (0, "run", 5), (1, "run", 6), (0, "run", 7), (0, "go", 1), (1, "go", 1)],
        ),
        (  # Q K A is no run, and a pair does not reach back past a go.
            "QC AD TC TD 2C 2D",
            "KH 8S 8H TS 3C 3D",
            "QC KH AD 8S TC TS TD 8H",
            [(1, "go", 1), (1, "pair", 2), (0, "pair", 6), (0, "go", 1), (1, "go", 1)],
        ),
    ],
)
def test_the_play(first, second, order, scores):
    assert pegged(rigged(first, second, "9S"), order) == scores


def test_heels_can_win_the_game_before_a_card_is_played():
    table = rigged("5C 5D KC KD 2C 2D", "5H 5S KH AS 3C 3D", "JS", "short", (60, 59))
    assert (table.over, table.totals, pegged(table, "")) == (True, (60, 61), [(1, "heels", 2)])


def test_the_non_dealer_counts_first():
    table = rigged("5C 5D KC KD 2C 2D", "5H 5S KH AS 3C 3D", "9S", "standard,pegging=off", (120, 120))
    assert [(show.seat, show.points) for show in each(Show, table.events)] == [(0, 12)]
    assert each(GameEnd, table.events)[0].winner == 0


@pytest.mark.parametrize(("rules", "target"), [("standard", 121), ("short", 61)])
def test_a_game_ends_with_the_points_that_reach_the_target(rules, target):
    match = Match.between("cribbage", ["random", "baseline"], rules=rules, seed=3)
    for index in range(60):
        events, totals = match.play_game(index).events, [0, 0]
        for event in events:
            if isinstance(event, Cut | Play | Show | Deal):
                assert max(totals) < target
            elif isinstance(event, Score):
                totals[event.seat] += event.points
        assert totals[events[-1].winner] >= target > totals[1 - events[-1].winner]
        assert totals == [sum(one.points for one in each(Result, events) if one.seat == seat) for seat in range(2)]


def test_each_deal_is_played_and_scored_as_openspiel_does():
    game, rng, flushes, their_pass = oracle("pyspiel").load_game("cribbage"), random.Random(1), 0, 2756
    for seed in range(1500):
        table, state = GAME.table(GAME.rules("standard,most_hands=1"), "ab", seed, 0), game.new_initial_state()
        for seat in reversed(each(Seat, table.events)):  # their dealer is player 0
            for card in seat.cards:
                state.apply_action(card)
        pairs = []
        for _ in range(2):
            table.play(pair := rng.choice(table.legal_moves()))
            pairs.append(pair)
        for pair in reversed(pairs):
            actions = {52 + 52 * first + second for first, second in (pair.cards, pair.cards[::-1])}
            state.apply_action(min(actions & set(state.legal_actions())))
        state.apply_action(each(Cut, table.events)[0].card)
        while not state.is_chance_node():
            if state.legal_actions() == [their_pass]:
                state.apply_action(their_pass)
                continue
            assert (1 - state.current_player(), state.legal_actions()) == (table.to_move, list(table.legal_moves()))
            table.play(card := rng.choice(table.legal_moves()))
            state.apply_action(card)
        crib = each(Show, table.events)[-1]
        scored = any(one.reason is Reason.FLUSH and one.stage is Stage.CRIB for one in each(Score, table.events))
        their_fault = 4 * (len({card.suit for card in crib.cards}) == 1 and not scored)  # a four-card crib flush
        assert state.returns() == [table.totals[1] + their_fault, table.totals[0]]
        flushes += bool(their_fault)
    assert flushes


def test_the_expected_hand_is_the_mean_over_the_starters():
    rng = random.Random(2)
    for number in range(200):
        dealt = rng.sample(range(52 if number % 2 else 16), 6)
        mean = np.mean([plain_points(dealt[:4], card, False) for card in range(52) if card not in dealt])
        assert discarding.expected_hand(bits_of(dealt[:4]), bits_of(dealt)) == pytest.approx(mean)


def test_with_no_model_the_inference_counts_the_hands_that_fit_a_go():
    table = rigged("KC KD 2H 3H 7C 7D", "8H 9S QH QS 3C 3D", "9D")
    pegged(table, "KC 8H KD")
    view, models = table.view(table.to_move), Parameters.load("untuned")["cribbage"].models
    assert (view.seat, view.count) == (0, 28)
    indifferent = 0 * models.play.record()[None]
    groups, chances = inference.hidden_hands(view.public, view.held, view.laid, models.kept.record(), indifferent)
    seen = view.held | view.laid | bits_of([view.starter, *(play.card for play in view.plays)])
    right = {}
    for hand in combinations([card for card in CARDS if card % 13 > 2 and card not in cards_of(seen)], 3):
        ranks = ranks_of(bits_of(hand))
        choices = len({card % 13 for card in hand} | {7})
        right[ranks] = right.get(ranks, 0) + 1 / choices
    assert set(groups) == set(right)
    assert one(0) * 3 not in right
    assert chances[0] / chances.sum() == pytest.approx([right[group] / sum(right.values()) for group in groups])


@pytest.mark.slow
def test_the_board_predicts_games_between_good_players():
    match, chances, said, won = Match.between("cribbage", ["heuristic"] * 2), board.board_for(121), [], []
    for index in range(0, 1200, 2):
        events = match.play_game(index).events
        for deal in (hand[0] for hand in hands_of(events)):
            needs = [121 - deal.totals[seat] for seat in (deal.dealer, 1 - deal.dealer)]
            said.append(chances[board.NEW_HAND, *needs])
            won.append(events[-1].winner == deal.dealer)
    said, won = np.array(said), np.array(won)
    for low in (0, 0.25, 0.5, 0.75):
        band = (low <= said) & (said <= low + 0.25)
        assert won[band].mean() == pytest.approx(said[band].mean(), abs=0.05)


def test_search_gambles_when_only_a_large_hand_can_win():
    """The non-dealer needs 14, and the dealer will surely go out after its count."""
    chances = {"search": 0, "heuristic": 0}
    for seed in range(60):
        table = GAME.table(GAME.rules(), "ab", seed, 0)
        table.public["totals"] = 107, 113
        view = table.view(0)
        for name in chances:
            laid = entrant("cribbage", name).new_bot(1).choose(view).cards
            kept = [card for card in view.hand if card not in laid]
            chances[name] += sum(plain_points(kept, card, False) >= 12 for card in CARDS if card not in view.hand)
    assert chances["search"] > 1.05 * chances["heuristic"]
