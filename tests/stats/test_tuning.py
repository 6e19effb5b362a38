import numpy as np
import pytest

import kibitz
from cardtable.matches.workers import Workers
from stats.selection import sample
from stats.tuning.search import search
from stats.tuning.trial import try_out

UNTUNED, BUNDLED = kibitz.Parameters.load("untuned"), kibitz.Parameters.load()


@pytest.fixture(scope="module")
def tuned(played):
    return kibitz.tune(played, start=UNTUNED, budget=0)


def test_logs_alone_give_a_policy_that_proves_better(tuned):
    verdict, strategy = tuned.verdicts["ohhell"], tuned.parameters["ohhell"]
    assert verdict.replaced
    assert verdict.trial.gain.low > 0
    assert strategy.policy != UNTUNED["ohhell"].policy
    assert str(verdict).endswith("replaces the starting policy.")


def test_the_file_records_where_it_came_from(tuned, played):
    for game, strategy in tuned.parameters.strategies.items():
        (log,) = strategy.source.logs
        (file,) = (file for file in played.files if game in file.file.rpartition("/")[2])
        assert (log.name, log.sha256, strategy.source.hands) == (file.file, file.sha256, file.hands_read)
        assert strategy.opponents["ladder" if game == "gin" else "random"].hands == file.hands_read


def test_a_model_is_replaced_only_when_it_predicts_held_out_games_better(tuned, played):
    again = kibitz.tune(played, start=tuned.parameters, budget=0)
    for tuning, start in ((tuned, UNTUNED), (again, tuned.parameters)):
        for game, verdict in tuning.verdicts.items():
            for check in verdict.models:
                changed = getattr(tuning.parameters[game].models, check.key) != getattr(start[game].models, check.key)
                assert changed == check.replaced == (check.after < check.before)
    assert tuned.verdicts["gin"].models[0].replaced
    assert not again.verdicts["gin"].models[0].replaced


def test_nineteen_hands_do_no_harm(tmp_path):
    kibitz.match("ohhell", ["random"] * 4, games=1, logs=tmp_path)
    tuning = kibitz.tune(kibitz.read(tmp_path), budget=0)
    assert tuning.parameters["ohhell"].models == BUNDLED["ohhell"].models
    assert tuning.verdicts["ohhell"].trial.gain.value > -3
    assert tuning.parameters["gin"] == BUNDLED["gin"]


def test_a_policy_that_proves_worse_is_not_exported(tmp_path):
    # What cards are worth to a player who ducks every trick is no guide to bidding.
    class Ducker:
        def __init__(self, _seed):
            pass

        def choose(self, view):
            return min(view.legal, key=lambda move: move if view.bidding else (move + 12) % 13)

    kibitz.match("ohhell", [kibitz.Entrant("ducker", Ducker), *["baseline"] * 3], games=60, logs=tmp_path)
    tuning = kibitz.tune(kibitz.read(tmp_path), player="ducker", budget=0)
    assert str(tuning.verdicts["ohhell"]).endswith("It proved worse, so the starting policy is kept.")
    assert tuning.parameters["ohhell"].policy == BUNDLED["ohhell"].policy


@pytest.mark.parametrize("game", ["ohhell", "gin"])
def test_the_trial_tells_better_from_worse_from_the_same(game):
    strong, weak = BUNDLED[game].policy, UNTUNED[game].policy
    pairs = {"better": (strong, weak), "worse": (weak, strong), "unproven": (strong, strong)}
    assert {result: try_out(game, *pair, 160, 1, 1.0, Workers(1)).result for result, pair in pairs.items()} == {
        result: result for result in pairs
    }


def test_search_climbs_moves_only_what_has_a_step_and_repeats_itself():
    start = UNTUNED["gin"].policy
    goal = start.vector() + start.steps()

    def score(policies, _games, _generation):
        return np.array([-(((one.vector() - goal) / (start.steps() + 1e-9)) ** 2).sum() for one in policies])

    found, again = (search(start, score, 400_000, 1.0, 7, lambda *_: None) for _ in range(2))
    assert found == again
    assert score([found], 0, 0)[0] > score([start], 0, 0)[0] / 20
    assert (found.hand, found.holding.deadwood) == (start.hand, -1)


def test_tuning_on_one_player(played):
    tuning = kibitz.tune(played, start=UNTUNED, player="ladder", budget=0)
    assert list(tuning.verdicts) == ["gin"]
    with pytest.raises(kibitz.UsageError, match="did you mean 'ladder'"):
        kibitz.tune(played, player="lader")


def test_a_sample_keeps_whole_games(played):
    deals = sample(played.tables["ohhell"], 0.25)["deals"]
    assert deals["game_id"].value_counts()["count"].to_list() == [19] * 6


@pytest.mark.parametrize(("game", "folder"), [("ohhell", "ohhell/server"), ("gin", "gin/eaai")])
def test_models_fitted_on_half_the_real_games_predict_the_other_half(shared, game, folder):
    from benchmarks.models import split_scores

    scores = {name: one.value for name, one in split_scores(game, shared / "logs" / folder)["fitted"].items()}
    if game == "ohhell":
        assert scores["tricks_rmse"] <= 0.98 < 1.15 < scores["counting_rmse"]
    else:
        assert scores["hand_brier"] <= 0.9 * scores["uniform_brier"]
        assert scores["pickup_auc"] >= 0.8
