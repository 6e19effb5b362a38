"""The model of how hold'em is played: its fit to logs, the ranges that it gives, clones and tuning."""

import numpy as np
import polars as pl
import pytest

import kibitz
from cardtable.games.holdem.players import heuristic, reading
from cardtable.games.holdem.players.habits import situation
from cardtable.games.holdem.players.strategy import Habits, HoldemModels
from cardtable.games.holdem.ranking import STARTING_HANDS
from cardtable.matches.match import Match
from cardtable.players.entrants import Bundled, Entrant
from cardtable.rules.cards import bits_of
from stats.games.holdem import habits, models, ranges
from stats.games.holdem.choices import Choices, choices_of

UNTUNED = kibitz.Parameters.load("untuned")
START = Habits().vector()
# A player who follows the model exactly, with weights well away from the untuned ones.
TRUTH = Habits.model_validate(
    {
        "folding": {"base": [-1, -1.5, -1], "price": [4, 4, 4], "strength": [-9, -6, -7]},
        "betting": {"base": [-1, -2, -2], "strong": [3, 5, 4], "suited": [0, 2, 0]},
        "raising": {"base": [-2, -3, -3], "strength": [4, 0, 0], "best": [2, 5, 5]},
    }
)
MODEL = Entrant("model", Bundled("holdem", "heuristic", UNTUNED["holdem"].policy_of(TRUTH)))


def logged(folder, players, games, seed=1):
    kibitz.match("holdem", players, games=games, seed=seed, logs=folder)
    return kibitz.read(folder)


def as_a_room_shows(tables):
    """With no cards but those that were shown down."""
    shown = tables["shows"].select("hand_id", "seat", "cards")
    seats = tables["seats"].drop("cards").join(shown, on=["hand_id", "seat"], how="left", maintain_order="left")
    return {**tables, "seats": seats.with_columns(seen_dealt=False)}


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    return logged(tmp_path_factory.mktemp("holdem"), [MODEL] * 3, 2400)


@pytest.fixture(scope="module")
def tables(logs):
    return logs.tables["holdem"]


@pytest.mark.slow
def test_a_log_and_the_table_tell_the_model_the_same(tables):
    rows = choices_of(tables).rows
    by_seat = rows.with_columns(chances=habits.predict(Choices(rows), TRUTH.vector())).partition_by("hand_id")
    match, policy = Match.between("holdem", [MODEL] * 3, seed=1), MODEL.new_bot.record
    for index, logged_rows in enumerate(by_seat[:30]):
        ended, told = match.play_game(index), []
        table = type(ended)(ended.rules, ended.players, ended.seed, index)
        for turn in ended.view(0).turns:
            view, state = table.view(turn.seat), reading.new_memory(0).view(reading.BOT_STATE)[0]
            reading.follow(state, view.public, view.seat, view.held, policy)
            case = situation(state["history"], view.seat, view.to_call, view.pot)
            told.append((view.seat, case.price, case.behind, *heuristic.habitual_triple(state, policy)))
            table.play(turn.move)
        expected = np.column_stack([logged_rows.select("seat", "price", "behind"), logged_rows["chances"]])
        assert np.array(sorted(told, key=lambda one: one[0])) == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize("hidden", [False, True])
def test_the_fit_finds_the_weights_that_played_even_from_showdowns_alone(tables, hidden):
    everything = choices_of(tables)
    fitted = habits.fit(choices_of(as_a_room_shows(tables)) if hidden else everything, START)
    true, before, after = (habits.predict(everything, weights) for weights in (TRUTH.vector(), START, fitted))
    assert np.abs(after - true).mean() < 0.025 < 0.08 < np.abs(before - true).mean()


@pytest.mark.slow
def test_ranges_are_calibrated_on_the_hands_shown_and_beat_chance(tables):
    seats = ranges.infer(choices_of(tables), HoldemModels(limit=TRUTH)).seats.filter("shown")
    assert len(seats) == len(tables["shows"])
    for _, third in seats.group_by((pl.col("inferred_strength").rank() * 3 / (len(seats) + 1)).floor()):
        assert third["shown_strength"].mean() == pytest.approx(third["inferred_strength"].mean(), abs=0.03)
    right, wrong = (models.evaluate(tables, HoldemModels(limit=one)) for one in (TRUTH, Habits()))
    assert right["range_bits"].above(wrong["range_bits"])
    assert wrong["range_bits"].above(0)
    assert right["range_rank"].above(0.7)
    assert right["blind_move_brier"].above(right["move_brier"])
    assert right["no_limit_range_bits"] is None


@pytest.mark.slow
def test_a_range_does_not_depend_on_the_cards_that_it_is_scored_on(tables):
    rows = choices_of(tables).rows
    last = rows.filter("shown")["hand_id"].max()
    rows = rows.filter(pl.col("hand_id") <= last)
    board = rows.filter(hand_id=last)["board"].max()
    others = bits_of([card for card in range(52) if not board >> card & 1][:2])
    changed = rows.with_columns(hole=pl.when(pl.col("hand_id") == last).then(others).otherwise("hole"))
    one, other = (ranges.infer(Choices(some), HoldemModels()).seats.filter("shown") for some in (rows, changed))
    assert one["inferred_strength"].equals(other["inferred_strength"])
    assert not one["shown_strength"].equals(other["shown_strength"])


@pytest.mark.slow
def test_one_whose_moves_ignore_its_cards_is_soon_found_unreadable(tmp_path):
    summary = kibitz.statistics(logged(tmp_path, ["heuristic", "random"], 1500))["holdem"]
    assert summary.get("heuristic", "range_bits").above(0.2)
    assert abs(summary.get("random", "range_bits").value) < 0.1


@pytest.mark.slow
def test_the_grid_of_starting_hands_is_inferred_without_seeing_them_dealt(tables):
    def grid(some):
        cells = ranges.infer(choices_of(some), HoldemModels(limit=TRUTH)).grids
        totals = cells.group_by("inferred_hand").agg(pl.col("^inferred_(vpip|deals)$").sum()).sort("inferred_hand")
        assert totals["inferred_deals"].sum() == pytest.approx(len(choices_of(some).seats))
        return (totals["inferred_vpip"] / totals["inferred_deals"]).to_numpy()

    seen, inferred = grid(tables), grid(as_a_room_shows(tables))
    assert np.corrcoef(seen, inferred)[0, 1] > 0.85
    assert inferred[STARTING_HANDS.index("AA")] > 0.9 > 0.4 > inferred[STARTING_HANDS.index("72o")]


@pytest.mark.slow
def test_tuning_fits_clones_and_proves_a_policy(logs, tmp_path):
    tuning = kibitz.tune(logs, start=UNTUNED, budget=0)
    verdict, strategy = tuning.verdicts["holdem"], tuning.parameters["holdem"]
    assert [check.replaced for check in verdict.models] == [True, False]
    assert strategy.models.no_limit == UNTUNED["holdem"].models.no_limit
    assert all(check.clone.above(check.baseline) for check in verdict.clones)
    assert verdict.replaced
    assert "big blinds per 100" in str(verdict)
    kibitz.save(tuning.parameters, file := tmp_path / "tuned.toml")
    assert kibitz.Parameters.load(file)["holdem"] == strategy

    cloned = logged(tmp_path / "clones", [f"clone:model#0@{file}"] * 3, 1200, seed=2)
    theirs, its = (kibitz.statistics(one)["holdem"] for one in (logs, cloned))
    for measure in ("vpip", "pfr", "went_to_showdown"):
        assert its.get(None, measure).value == pytest.approx(theirs.get(None, measure).value, abs=0.04)
    tuned, untuned = (kibitz.evaluate(one, cloned)["holdem"].scores for one in (tuning.parameters, UNTUNED))
    assert tuned["range_bits"].value > untuned["range_bits"].value


@pytest.mark.slow
def test_a_few_hands_do_no_harm(tmp_path):
    tuning = kibitz.tune(logged(tmp_path, ["random"] * 2, 2), budget=0)
    assert tuning.parameters["holdem"].models == kibitz.Parameters.load()["holdem"].models
    assert tuning.verdicts["holdem"].opponents == ["heuristic", "tight"]
