"""Bots that keep their memory through a block of deals, and options in a player's name."""

from dataclasses import replace
from pkgutil import resolve_name

import numpy as np
import pytest

from cardtable.games import registry
from cardtable.games.ohhell import engine
from cardtable.matches.match import Match
from cardtable.players.entrants import Entrant, entrant
from cardtable.runtime.errors import UsageError


@pytest.fixture
def blocks_of_three(monkeypatch):
    monkeypatch.setattr(engine, "ENGINE", replace(engine.ENGINE, block=3))
    monkeypatch.setattr(registry, "_loaded", lambda place, _: resolve_name(place))


class GameIds:
    def __init__(self):
        self.kept = []
        self.keep = self.kept.append

    def render(self, events):
        return events[0].game_id


def test_blocks_give_the_same_games_in_both_loops_at_any_length(blocks_of_three):
    match, sink = Match.between("ohhell", ["random"] * 3, rules="sizes=5-6", seed=2), GameIds()
    tallies = match.play(40).tallies
    assert np.array_equal(match.play(40, sink=sink).tallies, tallies)
    assert np.array_equal(match.play(11).tallies, tallies[:11])
    assert sink.kept == list(range(40))
    assert sorted(match.play_game(16).totals) == sorted(tallies[16, :, 1])


def test_a_bot_lives_for_a_block_and_never_meets_a_deal_twice(blocks_of_three):
    lives = []

    class Diarist:
        def __init__(self, seed):
            self.hands = []
            lives.append(self.hands)

        def choose(self, view):
            return view.legal[0]

        def finish(self, view):
            self.hands.append(frozenset(card for _, card in view.plays))

    Match.between("ohhell", [Entrant("mine", Diarist), "random", "random"], rules="sizes=5").play(12)
    assert [len(set(hands)) for hands in lives] == [3, 3, 3, 1, 1, 1]
    assert lives[0] == lives[1] == lives[2]


def test_options_set_weights():
    plain, changed = (entrant("gin", name).new_bot.policy for name in ("heuristic", "heuristic:knock.base=5"))
    assert changed.knock.base == 5
    assert (plain.vector() != changed.vector()).sum() == 1


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("heuristic:knock.bsae=5", "did you mean 'knock.base'"),
        ("heuristic:knock.base=lots", "takes a number"),
        ("heuristic:knock.base=nan", "takes a number"),
        ("baseline:knock.base=5", "takes no options"),
    ],
)
def test_a_wrong_option_is_refused(name, message):
    with pytest.raises(UsageError, match=message):
        entrant("gin", name)
