"""By simulation, on real matches: intervals cover, and equal players are seldom declared different."""

import numpy as np
import polars as pl
import pytest

import kibitz
from cardtable.matches.match import Match
from stats.estimation.estimates import Observations, cluster_sums, estimates
from stats.estimation.sequential import FALSE_ALARMS, SequentialTest
from stats.ratings.match_result import MatchResult, relative_score
from stats.tuning.verdict import GAIN


@pytest.fixture(scope="module")
def even_margins():
    """The margins of real deals. Less their mean, they are those of two equal players."""
    outcome = Match.between("gin", ["baseline", "ladder"], seed=3).play(40_000)
    return relative_score(outcome, 0, 1).reshape(-1, 2).mean(axis=1)


@pytest.mark.slow
def test_equal_players_are_declared_different_no_more_often_than_stated(even_margins):
    rng, alarms, runs = np.random.default_rng(1), 0, 400
    for _ in range(runs):
        test = SequentialTest()
        alarms += any(map(test.add, rng.choice(even_margins - even_margins.mean(), 1000).tolist()))
    assert 0 < alarms / runs <= FALSE_ALARMS


@pytest.mark.slow
def test_the_interval_of_a_gain_covers(even_margins):
    trials, deals, measures = 4000, np.arange(4000 * 40), {"gain": GAIN}
    gains = np.random.default_rng(2).choice(even_margins - even_margins.mean(), len(deals))
    rows = pl.DataFrame({"player": (deals % trials).astype(str), "game_id": deals, "hand_id": deals, "gain": gains})
    found = estimates(cluster_sums(Observations(rows, {"": ["gain"]}), measures), measures).drop_nulls("player")
    assert ((found["low"] < 0) & (found["high"] > 0)).mean() == pytest.approx(0.95, abs=0.012)


@pytest.mark.slow
def test_the_interval_of_a_win_rate_covers():
    matches = (Match.between("gin", ["ladder", "baseline"], seed=seed).play(60) for seed in range(60))
    rates = [MatchResult.of(outcome).players["ladder"]["win_rate"] for outcome in matches]
    truth = Match.between("gin", ["ladder", "baseline"], seed=999).play(20_000)["wins"][:, 0].mean()
    assert sum(rate.low < truth < rate.high for rate in rates) >= 54


@pytest.mark.slow
def test_a_match_stops_as_soon_as_the_answer_is_known(cli, tmp_path):
    result = cli("match", "gin", "groups", "baseline", "--games", 5000, "--sprt", "--logs", tmp_path, "--json").json
    assert result["sprt"]["result"] == "worse"
    assert 40 <= result["games"] < 100
    assert len(kibitz.read(tmp_path).tables["gin"]["game_ends"]) == result["games"]
    assert len(kibitz.match("gin", ["groups", "baseline"], games=5000, sprt=True).outcome.tallies) == result["games"]
    assert "not yet told" in cli("match", "ohhell", *["baseline"] * 4, "--games", 200, "--sprt").out
