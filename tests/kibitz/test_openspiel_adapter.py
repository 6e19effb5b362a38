import re

import numpy as np
import pytest

from cardtable.games.ohhell import kernels
from cardtable.matches.match import Match
from cardtable.players.entrants import Entrant
from cardtable.runtime.errors import UsageError
from tests.support import oracle


@pytest.fixture(scope="module")
def pyspiel():
    return oracle("pyspiel")


@pytest.fixture(scope="module")
def adapter(pyspiel):
    return oracle("kibitz.openspiel")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "settings"), [("oh_hell", {"players": 4, "off_bid_penalty": True}), ("gin_rummy", {})]
)
def test_our_player_beats_random_ones_in_their_game(pyspiel, adapter, name, settings):
    game, rng, returns = pyspiel.load_game(name, settings), np.random.default_rng(1), []
    ours = adapter.OurPlayer(game, "heuristic")
    for deal in range(40):
        state, seat = game.new_initial_state(), deal % game.num_players()

        while not state.is_terminal():
            action = ours.step(state) if state.current_player() == seat else rng.choice(state.legal_actions())
            assert action in state.legal_actions()
            state.apply_action(action)
        returns.append(state.returns()[seat] - np.mean(state.returns()))
    assert np.mean(returns) > 3


def played_out(game, bots, rng, opening=()):
    """A finished state, in which each of the bots' actions was legal."""
    state = game.new_initial_state()
    for action in opening:
        state.apply_action(action)
    while not state.is_terminal():
        legal = state.legal_actions()
        action = rng.choice(legal) if state.is_chance_node() else bots[state.current_player()].step(state)
        assert action in legal
        state.apply_action(action)
    return state


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{"oklahoma": True}, {"knock_card": 0}, {"knock_card": 3, "gin_bonus": 0}])
def test_our_player_knocks_only_when_their_rules_allow(pyspiel, adapter, settings):
    game, rng, knocks = pyspiel.load_game("gin_rummy", settings), np.random.default_rng(1), 0
    bots = [adapter.OurPlayer(game, name) for name in ("heuristic", "baseline")]
    for _ in range(120):
        ace_up = [*(1 + rng.permutation(51)[:20]), 0]
        knocks += any(played_out(game, bots, rng, ace_up).knocked())
    assert knocks > 30


def test_our_player_does_not_go_gin_where_openspiel_miscounts_the_deadwood(pyspiel, adapter):
    state = pyspiel.load_game("gin_rummy", {"knock_card": 0}).new_initial_state()
    for action in [2, 15, 16, 17, 18, 39, 40, 41, 42, 43, *range(26, 36), 44, 52]:
        state.apply_action(action)
    assert adapter.OurPlayer(state.get_game(), "heuristic").step(state) in state.legal_actions()


@pytest.mark.parametrize(
    ("name", "parameter", "value"),
    [
        *(("gin_rummy", *one) for one in {"num_ranks": 10, "num_suits": 3, "hand_size": 7, "gin_bonus": -1}.items()),
        *(("oh_hell", *one) for one in {"num_suits": 3, "num_cards_per_suit": 10}.items()),
    ],
)
def test_parameters_that_our_players_cannot_play_are_refused_by_name(pyspiel, adapter, name, parameter, value):
    with pytest.raises(UsageError, match=f"{parameter} .* not {value}"):
        adapter.OurPlayer(pyspiel.load_game(name, {parameter: value}), "heuristic")


@pytest.mark.parametrize("points_per_trick", [0, 1, 5])
@pytest.mark.parametrize("off_bid_penalty", [False, True])
def test_our_players_score_oh_hell_as_their_game_does(pyspiel, adapter, points_per_trick, off_bid_penalty):
    class Recorder:
        def choose(self, view):
            views.append(view)
            return view.legal[rng.integers(len(view.legal))]

    rng, scoring = np.random.default_rng(1), {"points_per_trick": points_per_trick, "off_bid_penalty": off_bid_penalty}
    for players in range(3, 8):
        game, views = pyspiel.load_game("oh_hell", scoring | {"players": players}), []
        state = played_out(game, [adapter.OurPlayer(game, Entrant("ours", lambda _: Recorder()))] * players, rng)
        ours, last = kernels.State.zeros(), views[-1]
        ours["public"], ours["hands"][last.seat] = last.public, last.held
        kernels.apply(ours, last.legal[0])
        assert ours["public"]["totals"][:players].tolist() == state.returns()


def test_search_takes_more_tricks_when_they_are_worth_more_than_its_bid(pyspiel, adapter):
    def mean_tricks(points_per_trick):
        game = pyspiel.load_game("oh_hell", {"points_per_trick": points_per_trick, "num_tricks_fixed": 8})
        bots = [adapter.OurPlayer(game, name) for name in ("search:samples=30", "heuristic", "heuristic")]
        ends = [played_out(game, bots, np.random.default_rng(deal)) for deal in range(25)]
        return np.mean([int(re.search(r"Tricks Won: *(\d+)", str(state))[1]) for state in ends])

    assert mean_tricks(100) > mean_tricks(1) + 0.2


class TracedBot:
    """One of our players, behind the adapter, as their bot."""

    def __init__(self, adapter, game, seed):
        self.step = adapter.OurPlayer(game, "heuristic", seed).step


def test_a_player_sent_there_and_back_plays_oh_hell_as_it_does_at_home(adapter):
    guest = adapter.their_player("ohhell", "guest", lambda game, _, seed: TracedBot(adapter, game, seed))
    away, home = (Match.between("ohhell", [one, *["baseline"] * 3]).play(2) for one in (guest, "heuristic"))
    assert np.array_equal(away.tallies, home.tallies)


@pytest.mark.slow
def test_their_simple_gin_bot_plays_our_game_and_sees_its_own_cards(pyspiel, adapter):
    shown = []

    class Simple:
        def __init__(self, game, seat, _seed):
            self.bot, self.seat = pyspiel.make_simple_gin_rummy_bot(game.get_parameters(), seat), seat

        def step(self, state):
            shown.append((len(state.hands()[self.seat]), len(state.hands()[1 - self.seat])))
            return self.bot.step(state)

    outcome = Match.between("gin", [adapter.their_player("gin", "simple", Simple), "groups"]).play(10)
    assert set(shown) == {(10, 10), (11, 10)}
    assert outcome["wins"][:, 0].mean() > 0.6


def test_their_gin_bot_is_given_our_knock_limit_and_refuses_rules_that_its_game_lacks(pyspiel, adapter):
    limits = set()

    def simple(game, seat, _seed):
        limits.add((game.get_parameters()["knock_card"], game.get_parameters()["gin_bonus"]))
        return pyspiel.make_simple_gin_rummy_bot(game.get_parameters(), seat)

    players = [adapter.their_player("gin", "simple", simple), "groups"]
    Match.between("gin", players, rules="knock_limit=4,gin_bonus=40").play(2)
    assert limits == {(4, 40)}
    with pytest.raises(UsageError, match="always offers the first upcard"):
        Match.between("gin", players, rules="monash").play(2)
