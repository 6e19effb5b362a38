import numpy as np
import polars as pl
import pytest
from scipy import stats as scipy_stats

from stats.estimation.estimates import Measure, Observations, area_under_curve, cluster_sums, estimate, estimates
from stats.estimation.sums import merged
from stats.models.regression import Examples, fit_linear, fit_logistic, predict_logistic


def test_with_one_value_a_game_the_interval_is_students():
    values = np.random.default_rng(1).normal(size=30)
    found = estimate(values, np.arange(30))
    assert (found.low, found.high) == pytest.approx(scipy_stats.ttest_1samp(values, 0).confidence_interval())


@pytest.mark.parametrize(("kind", "games"), [("rate", 12), ("rate", 60), ("mean", 12)])
def test_intervals_cover_when_the_hands_of_a_game_are_alike(kind, games):
    rng, players, hands = np.random.default_rng(games), 800, 19
    chances = np.repeat(rng.beta(2, 3, players * games), hands)  # each game has a mood of its own, with mean 0.4
    row = np.arange(len(chances))
    rows = pl.DataFrame({"hand_id": row, "game_id": row // hands, "y": rng.random(len(row)) < chances})
    rows = rows.with_columns(player=(pl.col("game_id") // games).cast(pl.String))
    measures = {"y": Measure("", "", kind)}
    found = estimates(cluster_sums(Observations(rows, {"": ["y"]}), measures), measures).drop_nulls("player")
    assert 0.93 < ((found["low"] < 0.4) & (found["high"] > 0.4)).mean() < 0.975


def test_sums_of_separate_batches_add_up_to_those_of_the_whole():
    rng, row = np.random.default_rng(2), np.arange(600)
    columns = {"hand_id": row, "game_id": row // 50, "size": row % 3, "y": rng.normal(size=600)}
    rows = pl.DataFrame(columns).with_columns(
        player=pl.when(pl.col("game_id") % 5 == 0).then(pl.lit("rare")).otherwise(pl.lit("often"))
    )
    measures, by = {"y": Measure("", "", "mean")}, {"": ["y"], "size": ["y"]}
    whole = estimates(cluster_sums(Observations(rows, by), measures), measures)
    parts = [cluster_sums(Observations(part, by), measures) for part in (rows[:100], rows[100:])]
    figures = ["n", "value", "low", "high"]
    assert np.allclose(estimates(merged(parts), measures)[figures].to_numpy(), whole[figures].to_numpy())


def test_one_game_is_judged_by_its_hands_and_one_hand_not_at_all():
    one_game = estimate(np.arange(19) < 6, np.zeros(19, int), hands=np.arange(19), kind="rate")
    assert 0.1 < one_game.low < 6 / 19 < one_game.high < 0.6
    assert estimate([3.0], [0]).low is None


def test_a_rate_of_nothing_still_has_an_interval():
    assert 0.05 < estimate(np.zeros(40), np.arange(40), kind="rate").high < 0.15


def test_the_area_under_the_curve_is_the_mann_whitney_statistic():
    rng = np.random.default_rng(3)
    hits = rng.random(500) < 0.3
    scores = (rng.normal(size=500) + hits).round(1)
    found = area_under_curve(scores, hits, np.arange(500) // 10)
    wins = scipy_stats.mannwhitneyu(scores[hits], scores[~hits]).statistic
    assert found.value == pytest.approx(wins / hits.sum() / (~hits).sum())
    assert 0.06 < found.high - found.low < 0.13


def examples(rows, outcome):
    features = np.random.default_rng(4).normal(size=(rows, 3))
    return Examples(features, outcome(features @ [1.0, -2.0, 0.0]), np.arange(rows), np.arange(rows))


def test_fits_find_the_truth_in_much_data_and_stay_put_in_little():
    rng, start = np.random.default_rng(5), np.zeros(3)
    outcomes = {
        fit_linear: lambda score: score + rng.normal(size=len(score)),
        fit_logistic: lambda score: 1.0 * (score > rng.logistic(size=len(score))),
    }
    for fit, outcome in outcomes.items():
        assert fit(examples(40_000, outcome), start) == pytest.approx([1, -2, 0], abs=0.06)
        assert np.abs(fit(examples(3, outcome), start)).max() < 0.3


def test_grouped_chances_add_up_to_their_places():
    plain = examples(300, np.zeros_like)
    groups, places = np.arange(300) // 30, np.arange(10.0)
    chances = predict_logistic(Examples(plain.features, plain.outcomes, groups, groups, groups, places), np.ones(3))
    assert np.bincount(groups, chances) == pytest.approx(places, abs=0.01)
