import numpy as np
import pytest

from cardtable.matches.match import Match
from tests.support import oracle


@pytest.fixture(scope="module")
def pyspiel():
    return oracle("pyspiel")


@pytest.fixture(scope="module")
def adapter(pyspiel):
    return oracle("kibitz.openspiel")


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


class Watched:
    """One of our players, behind the adapter, as their bot."""

    def __init__(self, adapter, game, seed):
        self.step = adapter.OurPlayer(game, "heuristic", seed).step


def test_a_player_sent_there_and_back_plays_oh_hell_as_it_does_at_home(adapter):
    guest = adapter.their_player("ohhell", "guest", lambda game, _, seed: Watched(adapter, game, seed))
    away, home = (Match.between("ohhell", [one, *["baseline"] * 3]).play(2) for one in (guest, "heuristic"))
    assert np.array_equal(away.tallies, home.tallies)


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
