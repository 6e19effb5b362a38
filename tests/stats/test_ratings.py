"""Elo against the course's definition, and the fitted ratings against closed forms and simulation."""

from itertools import combinations
from math import log10

import numpy as np
import polars as pl
import pytest

import kibitz
from stats.ratings.contests import FORFEITED, RESULTS
from stats.ratings.likelihood import PRIOR_DRAWS
from stats.ratings.rating import explanation, rate
from tests.support import SAMPLES, oracle


def rated(contests, cluster=lambda number: number):
    rows = [(number, cluster(number), *row) for number, scores in enumerate(contests) for row in scores.items()]
    return {one.player: one for one in rate(pl.DataFrame(rows, RESULTS, orient="row"))}


def beats(winner, loser, times=1):
    return [{winner: 1.0, loser: 0.0}] * times


def test_elo_is_the_courses():
    chance, elos = np.random.default_rng(0), dict.fromkeys("abcdef", 1200.0)
    tables = [chance.permutation(list(elos))[: chance.integers(2, 6)].tolist() for _ in range(200)]
    contests = [{name: float(chance.integers(4)) for name in names} for names in tables]
    for scores in contests:
        before = dict(elos)
        for one, other in combinations(scores, 2):
            result = (1 + np.sign(scores[one] - scores[other])) / 2
            change = 32 / (len(scores) - 1) * (result - 1 / (1 + 10 ** ((before[other] - before[one]) / 400)))
            elos[one], elos[other] = elos[one] + change, elos[other] - change
    assert {name: one.elo for name, one in rated(contests).items()} == pytest.approx(elos, abs=0.01)
    assert rated(beats("a", "b"))["a"].elo == 1216


def test_two_players_differ_by_the_log_of_their_odds():
    first, second = rated(beats("a", "b", 750) + beats("b", "a", 250)).values()
    assert first.rating - second.rating == pytest.approx(400 * log10(3), abs=1)
    assert first.rating + second.rating == pytest.approx(2400)
    assert first.high - first.rating == pytest.approx(1.96 * 400 / np.log(10) / np.sqrt(1000 * 3 / 16) / 2, rel=0.02)
    assert (first.better_than_next, second.better_than_next) == (1, None)


@pytest.mark.parametrize(("seats", "copies"), [(2, 1), (4, 1), (2, 4)])
def test_intervals_cover_the_truth_at_any_table_and_when_games_share_their_luck(seats, copies):
    chance, strengths, covered = np.random.default_rng(1), np.linspace(-1, 1, 6), []
    for _ in range(60):
        tables = [chance.permutation(6)[:seats] for _ in range(150)]
        contests = [{str(one): strengths[one] + chance.gumbel() for one in players} for players in tables]
        ratings = rated([one for one in contests for _ in range(copies)], lambda number: number // copies)
        truths = {name: 1200 + 400 / np.log(10) * strengths[int(name)] for name in ratings}
        covered += [one.low < truths[name] < one.high for name, one in ratings.items()]
    assert 0.92 < np.mean(covered) < 0.99


def test_the_strengths_are_those_that_choix_finds():
    chance = np.random.default_rng(2)
    pairs = [sorted(chance.permutation(8)[:2].tolist(), reverse=chance.random() < 0.2) for _ in range(120)]
    ratings = rated([beats(str(winner), str(loser))[0] for winner, loser in pairs])
    wins = np.pad(np.zeros((8, 8)), (0, 1), constant_values=PRIOR_DRAWS / 2) * (1 - np.eye(9))
    np.add.at(wins, tuple(np.transpose(pairs)), 1)
    theirs = 400 / np.log(10) * oracle("choix").ilsr_pairwise_dense(wins, tol=1e-10, max_iter=2000)[:8]
    assert [ratings[str(one)].rating for one in range(8)] == pytest.approx(1200 + theirs - theirs.mean(), abs=0.01)


def test_an_unbeaten_player_is_first_with_a_finite_rating_and_an_open_interval():
    few, many = (rated(beats("a", "b", times) + beats("b", "c", 5) + beats("c", "b", 3)) for times in (2, 40))
    assert list(few) == list(many) == ["a", "b", "c"]
    assert few["a"].rating < many["a"].rating < 2200
    assert many["a"].high is None
    assert many["a"].cells()[4].startswith("over ")
    assert 0.5 < few["a"].better_than_next < many["a"].better_than_next


def test_pools_that_never_met_are_rated_apart():
    ratings = rated(beats("x", "y", 3) + beats("a", "b", 2) + beats("b", "c") + beats("c", "a"))
    assert {name: one.pool for name, one in ratings.items()} == dict.fromkeys("abc", 1) | dict.fromkeys("xy", 2)
    assert [one.better_than_next is None for one in ratings.values()] == [False, False, True, False, True]
    assert "No contest links the 2 pools" in explanation(list(ratings.values()), 1)


def test_a_forfeit_loses_to_any_score_and_beats_nobody():
    ratings = rated([{"a": FORFEITED, "b": -1e9, "c": FORFEITED}])
    assert {name: one.points for name, one in ratings.items()} == {"a": 0, "b": 1, "c": 0}
    assert ratings["a"].cells()[1] == "0.0%"
    assert ratings["a"].rating == ratings["c"].rating < ratings["b"].rating


def test_in_a_crowd_only_the_busiest_are_fitted(monkeypatch):
    monkeypatch.setattr("stats.ratings.rating.MOST_FITTED", 2)
    ratings = rated(beats("a", "b", 5) + beats("c", "a") + [{"alone": 1.0}])
    assert {name: one.rating is None for name, one in ratings.items()} == {"a": False, "b": False, "c": True}
    assert ratings["c"].elo > 1200


def test_a_forfeit_in_gins_own_logs_is_listed(tmp_path):
    sample = next((SAMPLES / "gin-kibitz").iterdir()).read_text(encoding="utf-8")
    opening = sample[: sample.index("\n", sample.index("deal 1")) + 1]
    (tmp_path / "one.kibitz").write_text(f"{opening}0 forfeits\n", encoding="utf-8")
    record = kibitz.statistics(kibitz.read(tmp_path))["gin"].record
    assert record.penalties.select("player", "fault", "line").rows() == [
        ("heuristic", "illegal", opening.count("\n") + 1)
    ]
