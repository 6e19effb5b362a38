import numpy as np
import pytest

import kibitz
from cardtable.games.registry import GAMES
from cardtable.players.entrants import Bundled
from cardtable.runtime.workers import Workers
from stats.summary.selection import sample
from stats.tuning.opponents import Opposition
from stats.tuning.search import search
from stats.tuning.simulation import Opponent
from stats.tuning.trial import try_out
from tests.stats.hasty import hasty_tuning

UNTUNED, BUNDLED = kibitz.Parameters.load("untuned"), kibitz.Parameters.load()


@pytest.fixture(scope="module")
def tuned(played):
    return hasty_tuning(played, start=UNTUNED)


@pytest.mark.slow
def test_logs_alone_give_a_policy_that_proves_better(tuned):
    verdict, strategy = tuned.verdicts["ohhell"], tuned.parameters["ohhell"]
    assert verdict.replaced
    assert verdict.trial.gain.low > 0
    assert strategy.policy != UNTUNED["ohhell"].policy
    assert str(verdict).endswith("replaces the starting policy.")


@pytest.mark.slow
def test_the_file_records_where_it_came_from(tuned, played):
    for game in tuned.verdicts:
        strategy = tuned.parameters[game]
        (log,) = strategy.source.logs
        (file,) = (file for file in played.files if game in file.file.rpartition("/")[2])
        name = "/".join(file.file.split("/")[-2:])  # from the folder that was named, so that it gives no path away
        assert (log.name, log.sha256, strategy.source.hands) == (name, file.sha256, file.hands_read)
        assert strategy.opponents["ladder" if game == "gin" else "random"].hands == file.hands_read


@pytest.mark.slow
def test_a_model_is_replaced_only_when_it_predicts_held_out_games_better(tuned, played):
    again = hasty_tuning(played, start=tuned.parameters)
    for tuning, start in ((tuned, UNTUNED), (again, tuned.parameters)):
        for game, verdict in tuning.verdicts.items():
            for check in verdict.models:
                changed = getattr(tuning.parameters[game].models, check.key) != getattr(start[game].models, check.key)
                assert changed == check.replaced == (check.after < check.before)
    assert tuned.verdicts["gin"].models[0].replaced
    assert not again.verdicts["gin"].models[0].replaced


def test_nineteen_hands_do_no_harm(tmp_path):
    kibitz.match("ohhell", ["random"] * 4, games=1, logs=tmp_path)
    tuning = hasty_tuning(kibitz.read(tmp_path))
    assert tuning.parameters["ohhell"].models == BUNDLED["ohhell"].models
    assert tuning.verdicts["ohhell"].trial.gain.value > -3
    assert tuning.parameters["gin"] == BUNDLED["gin"]


@pytest.mark.slow
def test_a_policy_that_proves_worse_is_not_exported(tmp_path):
    # What cards are worth to a player who ducks every trick is no guide to bidding.
    untuned = UNTUNED["ohhell"].policy
    ducker = Bundled("ohhell", "heuristic", untuned.model_copy(update={"seeking": untuned.ducking}))
    kibitz.match("ohhell", [kibitz.Entrant("ducker", ducker), *["baseline"] * 3], games=60, logs=tmp_path)
    tuning = kibitz.tune(kibitz.read(tmp_path), player="ducker", budget=0)
    assert str(tuning.verdicts["ohhell"]).endswith("It proved worse, so the starting policy is kept.")
    assert tuning.parameters["ohhell"].policy == BUNDLED["ohhell"].policy


@pytest.mark.slow
@pytest.mark.parametrize("game", ["ohhell", "gin"])
def test_the_trial_tells_better_from_worse_from_the_same(game):
    strong, weak = BUNDLED[game].policy, UNTUNED[game].policy
    met = Opposition({}, {"baseline": Opponent(game, Bundled(game, "baseline", weak), GAMES[game].rules())}, [])
    pairs = {"better": (strong, weak), "worse": (weak, strong), "unproven": (strong, strong)}
    for result, (new, old) in pairs.items():
        assert try_out(new, old, met, 240, 1, Workers(1)).result == result


@pytest.mark.slow
def test_a_clone_of_a_rule_picks_its_moves_and_plays(tuned, tmp_path):
    checks = {(game, check.player): check for game, verdict in tuned.verdicts.items() for check in verdict.clones}
    assert checks["ohhell", "baseline#1"].clone.value > 0.97
    assert checks["ohhell", "baseline#1"].baseline.value == 1
    assert checks["ohhell", "random"].clone.value < 0.5
    assert checks["gin", "ladder"].clone.above(checks["gin", "ladder"].baseline)
    assert {"clone:ladder", "clone:baseline"} == set(tuned.verdicts["gin"].opponents)
    kibitz.save(tuned.parameters, file := tmp_path / "tuned.json")
    standings = kibitz.match("gin", [f"clone:ladder@{file}", "groups"], games=100)
    assert next(iter(standings.players.values()))["win_rate"].low > 0.7
    with pytest.raises(kibitz.UsageError, match="did you mean 'ladder'"):
        kibitz.match("gin", [f"clone:lader@{file}", "groups"], games=1)


@pytest.mark.slow
def test_a_counter_meets_one_opponent_and_sets_the_search_on_it(played):
    tuning = hasty_tuning(played, against="random")
    assert (list(tuning.verdicts), tuning.verdicts["ohhell"].opponents) == (["ohhell"], ["clone:random"])
    assert tuning.parameters["ohhell"].against == "random"
    assert tuning.verdicts["ohhell"].changes[0].key.startswith("policy.tricks.")


@pytest.mark.slow
def test_search_climbs_moves_only_what_has_a_step_and_repeats_itself():
    start = UNTUNED["gin"].policy
    goal = start.vector() + start.steps()

    def score(policies, _games, _generation):
        return np.array([-(((one.vector() - goal) / (start.steps() + 1e-9)) ** 2).sum() for one in policies])

    found, again = (search(start, score, 400_000, 1.0, 7, lambda *_: None) for _ in range(2))
    assert found == again
    assert score([found], 0, 0)[0] > score([start], 0, 0)[0] / 20
    assert (found.hand, found.holding.deadwood) == (start.hand, -1)


@pytest.mark.slow
def test_tuning_on_one_player(played):
    tuning = hasty_tuning(played, start=UNTUNED, player="ladder")
    assert list(tuning.verdicts) == ["gin"]
    with pytest.raises(kibitz.UsageError, match="did you mean 'ladder'"):
        kibitz.tune(played, player="lader")


@pytest.mark.slow
def test_only_the_busiest_players_and_the_one_named_get_a_profile(played, monkeypatch):
    monkeypatch.setattr("stats.tuning.tuner.MOST_PROFILES", 1)
    monkeypatch.setattr("stats.tuning.cloning.MOST_CLONES", 1)
    opponents = hasty_tuning(played, player="random").parameters["ohhell"].opponents
    assert set(opponents) == {"(field)", "baseline#1", "random"}


def test_a_sample_keeps_whole_games(played):
    deals = sample(played.tables["ohhell"], 0.25)["deals"]
    assert deals["game_id"].value_counts()["count"].to_list() == [19] * 6


@pytest.mark.slow
@pytest.mark.parametrize(("game", "folder"), [("ohhell", "ohhell/server"), ("gin", "gin/eaai")])
def test_models_fitted_on_half_the_real_games_predict_the_other_half(shared, game, folder):
    from benchmarks.models import split_scores

    scores = {name: one.value for name, one in split_scores(game, shared / "logs" / folder)["fitted"].items()}
    if game == "ohhell":
        assert scores["tricks_rmse"] <= 0.98 < 1.15 < scores["counting_rmse"]
    else:
        assert scores["hand_brier"] <= 0.9 * scores["uniform_brier"]
        assert scores["pickup_auc"] >= 0.8
