import numpy as np
import pytest

from cardtable.matches.match import Match
from cardtable.players.entrants import Entrant
from cardtable.rules.events import Seat
from cardtable.runtime.workers import Workers

TABLES = {"ohhell": ["heuristic", "baseline", "random", "baseline"], "gin": ["heuristic", "ladder"]}


class Collector:
    render = len

    def __init__(self):
        self.kept = []
        self.keep = self.kept.append


@pytest.fixture(scope="module")
def workers():
    with Workers(2) as two:
        yield two


@pytest.mark.slow
@pytest.mark.parametrize("game", TABLES)
def test_a_match_is_the_same_in_kernels_through_views_and_on_two_workers(game, workers):
    match, sink = Match.between(game, TABLES[game], seed=5), Collector()
    through_views = match.play(36, sink=sink, workers=workers)
    assert np.array_equal(match.play(36).tallies, through_views.tallies)
    assert sink.kept[:3] == [len(match.play_game(index).events) for index in range(3)]
    assert np.allclose(through_views["wins"].sum(axis=1), 1)


@pytest.mark.parametrize("game", TABLES)
def test_each_entrant_plays_each_seats_cards(game):
    seats, match = len(TABLES[game]), Match.between(game, TABLES[game], seed=5)
    dealt = [
        [event for event in match.play_game(index).events if isinstance(event, Seat)] for index in range(seats + 1)
    ]
    first_hands = {(seat.player, seat.cards) for events in dealt[:seats] for seat in events[:seats]}
    assert len(first_hands) == seats * seats
    assert len({cards for _, cards in first_hands}) == seats
    assert dealt[seats][0].cards != dealt[0][0].cards


def test_the_deals_do_not_depend_on_the_players():
    def second_hand(players):
        events = Match.between("gin", players, seed=9).play_game(2).events
        return [event.cards for event in events if isinstance(event, Seat) and event.hand_id == 2]

    assert second_hand(["baseline", "ladder"]) == second_hand(["random", "groups"]) != []


@pytest.mark.slow
def test_every_card_is_as_likely_to_be_turned():
    match = Match.between("ohhell", ["random"] * 3, rules="sizes=1")
    counts = np.bincount([match.play_game(3 * deal).events[0].turned for deal in range(2600)], minlength=52)
    assert ((counts - 50) ** 2 / 50).sum() < 88  # the 99.9th percentile with 51 degrees of freedom


def test_a_bot_of_ones_own_is_made_afresh_for_each_game():
    made = []

    class FirstLegal:
        def __init__(self, seed):
            made.append(seed)

        def choose(self, view):
            return view.legal[0]

    outcome = Match.between("ohhell", [Entrant("mine", FirstLegal), "baseline", "baseline"]).play(6)
    assert len(set(made)) == 6
    assert [one.name for one in outcome.match.entrants] == ["mine", "baseline#1", "baseline#2"]
