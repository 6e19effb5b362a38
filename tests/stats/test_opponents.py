"""Tuning says whom it could not model, and exports only a gain that holds against general opponents too."""

import pytest

import kibitz
from stats.estimation.estimates import Estimate
from stats.tuning.trial import Trial
from tests.logparse.games.holdem.hands import STARS
from tests.stats.hasty import hasty_tuning

BUNDLED = kibitz.Parameters.load()
UP, LEVEL, DOWN = (Estimate(100, value, value - 1, value + 1) for value in (9.0, 0.5, -2.0))


@pytest.fixture(scope="module")
def one_seat_known(tmp_path_factory):
    """A Monash log, which shows its owner's bids and hides who the others were. The owner bids at random."""
    folder = tmp_path_factory.mktemp("monash")
    bots = ["Ann=random", "Bob=baseline", "Cy=baseline", "Dee=baseline"]
    kibitz.match("ohhell", bots, games=16, logs=folder, log_format="monash-ohhell")
    return kibitz.read(min(folder.rglob("*.csv")))


@pytest.mark.parametrize(
    ("general", "against_one", "head_to_head", "result"),
    [
        (UP, LEVEL, LEVEL, "better"),
        (LEVEL, LEVEL, UP, "unproven"),
        (DOWN, LEVEL, UP, "worse"),
        (UP, DOWN, UP, "worse"),
        (UP, UP, DOWN, "worse"),
    ],
)
def test_a_gain_against_clones_is_enough_only_for_a_counter(general, against_one, head_to_head, result):
    figures = 100, UP, general, {"heuristic": UP, "baseline": against_one}, head_to_head
    assert Trial(*figures, counter=False, unit="").result == result
    assert Trial(*figures, counter=True, unit="").result == "better"


@pytest.mark.slow
def test_the_verdict_names_the_seats_that_the_logs_hide(one_seat_known):
    tuning = hasty_tuning(one_seat_known)
    verdict = tuning.verdicts["ohhell"]
    assert verdict.as_json()["unmodelled"] == [{"cause": "choices_unknown", "players": ["(field)"], "share": 0.75}]
    assert "Could not model the unnamed players (75% of the opponents' seats)" in str(verdict)
    assert "Could not model" in tuning.parameters["ohhell"].source.verdict
    # The pooled clone is of the owner alone, so `search` must not expect it of the others.
    assert tuning.parameters["ohhell"].against == ""


@pytest.mark.slow
def test_a_policy_that_only_beats_a_weak_clone_is_not_exported(one_seat_known):
    tuning = kibitz.tune(one_seat_known, budget=4)
    verdict = tuning.verdicts["ohhell"]
    assert verdict.trial.gain.above(0)
    assert not verdict.trial.general_gain.above(0)
    assert tuning.parameters["ohhell"].policy == BUNDLED["ohhell"].policy
    assert "is not shown to hold against other opponents" in str(verdict)


@pytest.mark.slow
def test_a_named_player_meets_only_those_who_sat_with_it(tmp_path):
    kibitz.match("gin", ["Ann=baseline", "Bob=ladder"], games=14, logs=tmp_path / "a")
    kibitz.match("gin", ["Cy=baseline", "Dee=ladder"], games=14, seed=1, logs=tmp_path / "b")
    kibitz.match("gin", ["Ann=baseline", "Eve=ladder"], games=2, seed=2, logs=tmp_path / "c")
    verdict = hasty_tuning(kibitz.read(tmp_path), player="Ann").verdicts["gin"]
    assert verdict.opponents == ["clone:Bob"]
    assert [(group.cause, group.players) for group in verdict.opposition.unmodelled] == [("too_few_hands", ["Eve"])]


@pytest.mark.slow
def test_many_passing_opponents_are_met_as_the_pooled_clone(tmp_path):
    for seed in range(8):
        kibitz.match("gin", ["Ann=baseline", f"guest{seed}=baseline"], games=2, seed=seed, logs=tmp_path / str(seed))
    verdict = hasty_tuning(kibitz.read(tmp_path)).verdicts["gin"]
    assert set(verdict.opponents) == {"clone:Ann", "clone:(field)"}
    assert "and 5 others (50% of the opponents' seats)" in str(verdict)
    assert "clone:(field) stands in for them" in str(verdict)


@pytest.mark.slow
def test_no_limit_logs_prove_no_policy(cli, tmp_path):
    (log := tmp_path / "stars.txt").write_text(STARS)
    ran = cli("tune", log, "-o", file := tmp_path / "s.toml", "--start", "untuned")
    assert "No policy was tuned" in " ".join(ran.out.split())
    assert "kibitz match" not in ran.out
    tuned = kibitz.Parameters.load(file)["holdem"]
    assert (tuned.policy, tuned.source.rules) == (kibitz.Parameters.load("untuned")["holdem"].policy, "")
