"""The review, on simulated games whose truth is known, and on real logs."""

from collections import Counter
from dataclasses import replace
from functools import cache
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
import pytest

import kibitz
from benchmarks import flawed
from cardtable.games.registry import BUILT_IN, GAMES
from cardtable.matches.match import Match
from cardtable.matches.seating import deal_seed
from stats.estimation.estimates import Estimate, estimate
from stats.games.gin.review import advice_in_logs
from stats.review import fairness, luck
from stats.review.advice import ClaimResult
from stats.review.auditing import audit
from stats.review.data import ReviewData
from stats.review.grading import Grader
from stats.review.hands import hands_in, within
from stats.review.options import ReviewOptions
from stats.review.player_reviews import review_players
from stats.review.races import share_that_counts
from tests.support import SAMPLES

GAMES_OF_150_HANDS = {"ohhell": 8, "gin": 20, "cribbage": 16, "holdem": 150}
PUBLIC_FACTS = {
    "ohhell": lambda view: (view.trump, Counter(view.bids), sorted(view.taken), [card for _, card in view.plays]),
    "gin": attrgetter("pile", "opponent_holds", "opponent_threw", "stock_left", "phase"),
    "cribbage": attrgetter("starter", "count", "pile", "dealer"),
    "holdem": attrgetter("board", "pot", "to_call", "live", "button"),
}
each_game = pytest.mark.parametrize("game", BUILT_IN)
# These need hundreds of hands searched, which is quick only in cribbage.
each_game_at_length = pytest.mark.parametrize(
    "game", [pytest.param(game, marks=[] if game == "cribbage" else pytest.mark.slow) for game in BUILT_IN]
)


def table_of(game, player, opponent):
    return (player, *[opponent] * (GAMES[game].rules().players - 1))


@cache
def played(game, players, times=1, seed=1):
    with TemporaryDirectory() as folder:
        kibitz.match(game, players, games=GAMES_OF_150_HANDS[game] * times, seed=seed, logs=folder)
        return kibitz.read(folder)


def effort(budget, top=0):
    return ReviewOptions(kibitz.Parameters.load(), budget, top)


def coached(game, logs, player, budget, top=0):
    return review_players(ReviewData(game, logs.tables[game], effort(budget, top)), [player], {})[player]


def logged_hands(game, tables, many):
    return list(hands_in(game, tables, tables["deals"]["hand_id"][:many]).values())


@pytest.mark.slow
@each_game
def test_a_logged_decision_is_rebuilt_as_the_view_that_the_bot_had(game):
    players = table_of(game, "random", "baseline")
    match, seen = Match.between(game, players, seed=1), []
    for index in range(40 if game == "holdem" else 1):
        table = GAMES[game].table(match.rules, players, deal_seed(1, index, len(players)), index)
        seen.append(table)
    rebuilt = [one for hand in logged_hands(game, played(game, players).tables[game], 19) for one in hand.choices()]
    tables, checked = iter(seen), 0
    table = next(tables)
    for decision in rebuilt:
        while table.over or len(table.legal_moves()) == 1:
            if not table.over:
                table.play(table.legal_moves()[0])
            elif (table := next(tables, None)) is None:
                break
        if table is None:
            break
        true, view = table.view(table.to_move), decision.view
        assert (decision.seat, view.held, view.legal) == (true.seat, true.held, true.legal)
        assert PUBLIC_FACTS[game](view) == PUBLIC_FACTS[game](true)
        assert game == "ohhell" or view.totals == true.totals
        table.play(decision.move)
        checked += 1
    assert checked > 30


@each_game
def test_no_grade_changes_when_the_hidden_cards_do(game):
    tables = played(game, table_of(game, "random", "baseline")).tables[game]
    hand = next(hand for hand in logged_hands(game, tables, 30) if len(hand.choices(0)) > 1)
    grader, choices = Grader(game, kibitz.Parameters.load()[game], 1), hand.choices(0)[:8]

    def grades(decisions):
        return list(grader.weigh(hand, enumerate(decisions), lambda one: (one.view.legal[0], one.view.legal[-1])))

    assert grades(choices) == grades([replace(one, hands=(0,) * len(one.hands)) for one in choices])
    assert any(row[8] for row in grades(choices))


@pytest.mark.slow
@each_game_at_length
def test_a_planted_leak_is_named_first(game):
    planted = flawed.LEAKS[game][0]
    logs = played(game, table_of(game, planted.entrant(), planted.opponent), 3)
    leak = coached(game, logs, "leaky", {"gin": 12, "holdem": 8, "ohhell": 6, "cribbage": 2}[game]).leaks[0]
    assert leak.fault == planted.fault
    assert {"ohhell": "10 or more", "gin": "worth 10", "cribbage": "as dealer", "holdem": "the turn"}[game] in leak.name


@pytest.mark.slow
def test_a_listed_mistake_points_at_its_line_and_is_measured_afresh(tmp_path):
    kibitz.match("gin", ["groups", "baseline"], games=6, seed=2, logs=tmp_path)
    coaching = coached("gin", kibitz.read(tmp_path), "groups", 2, top=6)
    assert 3 <= len(coaching.mistakes) <= 6
    assert [one.cost for one in coaching.mistakes] == sorted((one.cost for one in coaching.mistakes), reverse=True)
    words = {"take the upcard": "takes", "draw from the stock": "draws", "knock": "knocks", "decline": "declines"}
    for mistake in coaching.mistakes:
        line = Path(mistake.file).read_text().splitlines()[mistake.line - 1]
        assert line.startswith(f"{mistake.seat} {words.get(mistake.played, f'discards {mistake.played}')}")
        assert 0 < mistake.low < mistake.cost < mistake.high


def test_moves_that_are_worth_the_same_are_not_flagged():
    """Of two touching cards in Oh Hell it cannot matter which is played."""
    tables, flagged = played("ohhell", table_of("ohhell", "random", "baseline")).tables["ohhell"], []
    grader = Grader("ohhell", kibitz.Parameters.load()["ohhell"], 1)
    for hand in logged_hands("ohhell", tables, 12):
        for choice, decision in enumerate(hand.choices(0)):
            legal = () if decision.view.bidding else decision.view.legal
            pairs = [(card, card + 1) for card in legal if card + 1 in legal and 0 < card % 13 < 9]
            flagged += [grader.confirm(hand, 0, choice, *pair) is not None for pair in pairs[:1]]
    assert len(flagged) > 10
    assert not any(flagged)


def test_a_budget_is_shared_and_what_one_player_cannot_use_goes_to_the_others():
    seats = pl.DataFrame({"player": ["few"] * 2 + ["many", "more"] * 50, "moves": 5})
    assert dict(within(seats, 110)["player"].value_counts().rows()) == {"few": 2, "many": 10, "more": 10}
    assert len(within(seats, 10**6)) == len(seats)


@pytest.mark.slow
@each_game_at_length
def test_luck_has_a_mean_of_zero_and_takes_out_variance(game):
    tables = played(game, table_of(game, "heuristic", "baseline"), 6).tables[game]
    rows = luck.split(game, tables, kibitz.Parameters.load()[game])
    # One seat alone, since a mirrored match would cancel the luck of the deal by itself.
    own = rows.filter(player="heuristic", seat=0)
    mean = estimate(own["luck"], own["hand_id"])
    assert abs(mean.value) < 1.5 * (mean.high - mean.value)
    assert own["luck"].std() > 0
    assert luck.share_of_games_needed(rows.filter(player="heuristic")) < 0.8


@pytest.mark.slow
@each_game_at_length
def test_a_peeker_is_flagged_and_its_honest_opponents_are_not(game, tmp_path):
    others, times = table_of(game, "", "baseline")[1:], {"ohhell": 3, "holdem": 3}.get(game, 2)
    flawed.log_peeking(game, others, GAMES_OF_150_HANDS[game] * times, 1, tmp_path)
    tables = kibitz.read(tmp_path).tables[game]
    found = audit(ReviewData(game, tables, effort(15)), [flawed.PEEKER, "baseline", "baseline#1"])
    assert {(flag.test, flag.subject) for flag in found.flags} == {("peeking", flawed.PEEKER)}
    assert len({check.subject for check in found.checks if check.test == "peeking"}) == 2


def test_a_stacked_pack_is_flagged_by_seat():
    """Whenever seat 1 has more fives, the hands are swapped."""
    tables = dict(played("cribbage", ("baseline", "random"), 4).tables["cribbage"])
    strategy = kibitz.Parameters.load()["cribbage"]
    assert not any(
        one.flagged
        for one in fairness.flagged([*fairness.of_dealing(tables, luck.split("cribbage", tables, strategy))])
    )
    fives = pl.col("cards").cast(pl.List(pl.String)).list.eval(pl.element().str.starts_with("5")).list.sum()
    unlucky = (
        tables["seats"]
        .with_columns(fives=fives)
        .filter(pl.col("fives") > pl.col("fives").sum().over("hand_id") / 2, seat=1)
    )
    swapped = pl.when(pl.col("hand_id").is_in(unlucky["hand_id"].implode())).then(1 - pl.col("seat")).otherwise("seat")
    tables = {name: rows.with_columns(seat=swapped) if "seat" in rows else rows for name, rows in tables.items()}
    checks = fairness.flagged([*fairness.of_dealing(tables, luck.split("cribbage", tables, strategy))])
    assert {(one.test, one.subject) for one in checks if one.flagged} >= {("cards", "Seat 0"), ("cards", "Seat 1")}


def test_the_flags_allow_for_the_number_of_tests():
    def flags(chances):
        return sum(
            one.flagged for one in fairness.flagged([fairness.Check("luck", "", "", 1, None, p) for p in chances])
        )

    assert (flags([0.005]), flags([0.005, 0.5, 0.5]), flags([0.003, 0.004, 0.5])) == (1, 0, 2)
    rng = np.random.default_rng(1)
    assert np.mean([flags(rng.random(100)) > 0 for _ in range(600)]) < 2.5 * fairness.FALSE_ALARMS


def test_a_verdict_follows_from_the_interval():
    def verdict(*figures):
        return ClaimResult(advice_in_logs.KINGS, Estimate(100, *figures) if figures else None).verdict

    assert [verdict(3, 1, 5), verdict(-3, -5, -1), verdict(0, -0.5, 0.5)] == ["holds", "fails", "fails"]
    assert verdict(1, -2, 4) == verdict() == "too little data"


@pytest.mark.slow
def test_lore_is_judged_on_the_logs_at_hand():
    def verdicts(players):
        tables = played("gin", players, 3).tables["gin"]
        return {one.claim: one.verdict for one in advice_in_logs.rulings(tables, kibitz.Parameters.load()["gin"])}

    sound, erratic = verdicts(("heuristic", "baseline")), verdicts(("random", "groups"))
    assert (sound[advice_in_logs.MELDED], sound[advice_in_logs.NEIGHBOURS]) == ("holds", "holds")
    assert (erratic[advice_in_logs.MELDED], erratic[advice_in_logs.NAMED] != "too little data") == ("fails", True)


@pytest.mark.slow
def test_a_bot_never_disagrees_with_itself_and_a_comparison_is_worth_about_the_match():
    logs = played("cribbage", ("heuristic", "baseline"), 8)
    (same, _) = kibitz.compare("untuned", "baseline", logs, budget=0.3)["cribbage"].players.values()
    assert (same.agreement.value, same.cost.value, same.mistakes) == (1, 0, [])
    weak, strong = kibitz.compare("baseline", "heuristic", logs, budget=2, top=3)["cribbage"].players.values()
    margin = kibitz.match("cribbage", ["heuristic", "baseline"], games=4000).players["heuristic"]["margin"].value
    assert weak.cost.value == -strong.cost.value == pytest.approx(margin, rel=1 / 3)
    assert len(weak.mistakes) == 3


@pytest.mark.slow
def test_the_command_reviews_real_logs_whose_other_bids_are_unknown(shared, cli):
    path = shared / "logs/ohhell/server/OriginalLogs.csv"
    result = cli("review", path, "--player", "OriginalLogs", "--budget", 2, "--top", 3, "--json").json
    assert len(result["mistakes"]) == 3
    assert {"file", "line", "player", "played", "better", "cost", "reason"} <= set(result["mistakes"][0])
    reviewed = result["games"]["ohhell"]["players"]["OriginalLogs"]
    assert 0 < reviewed["graded"] < reviewed["hands"] == 7904
    rows = path.read_text().splitlines()
    for mistake in result["mistakes"]:
        bid = mistake["played"].removeprefix("bid ")
        assert bid == rows[mistake["line"] - 1].split(",")[2] or mistake["played"] in mistake["hand"]


@pytest.mark.slow
def test_the_command_gives_one_review_on_any_number_of_workers(cli, tmp_path):
    for game in ("cribbage", "holdem"):
        kibitz.match(game, ["baseline", "random"], games=8, logs=tmp_path)
    one, two = (cli("review", tmp_path, "--budget", 1, "--workers", count, "--json").json for count in (1, 2))
    assert one["mistakes"] == two["mistakes"] != []
    text = cli("review", tmp_path, "--budget", 1, "--workers", 1).out
    assert f"{one['mistakes'][0]['file']}:{one['mistakes'][0]['line']}: " in text


@pytest.mark.slow
def test_the_command_compares_a_file_of_ones_own_with_no_logs(cli, tmp_path):
    assert cli("bot", "new", "cribbage", "-o", tmp_path / "mine.py").status == 0
    options = "--game", "cribbage", "--budget", 0.05, "--workers", 1
    result = cli("review", "--compare", tmp_path / "mine.py", "bundled", *options, "--json").json
    assert result["games"]["cribbage"]["players"][str(tmp_path / "mine.py")]["agreement"]["value"] < 1
    assert {mistake["file"] for mistake in result["mistakes"]} == {""}
    assert "disagree at" in cli("review", "--compare", "baseline", "bundled", *options).out
    assert "needs --game" in cli("review", "--compare", "baseline", "random").err


@pytest.mark.slow
def test_the_audit_command_lists_flags_and_forfeits(shared, cli, tmp_path):
    flawed.log_peeking("gin", ["baseline"], 40, 1, tmp_path)
    logs = tmp_path, shared / "logs/gin/eaai/Simple_vs_BadDiscard.log"
    result = cli("audit", *logs, "--workers", 1, "--json").json
    assert [flag["subject"] for flag in result["flags"]] == [flawed.PEEKER]
    assert [one["player"] for one in result["games"]["gin"]["penalties"]] == ["BadDiscard"]


@pytest.mark.slow
def test_the_commands_speak_of_the_player_named(cli):
    options = SAMPLES / "cribbage-kibitz", "--budget", 0.3, "--workers", 1
    text = cli("review", *options, "--player", "baseline").out
    assert ("baseline: mistakes cost" in text, "heuristic: mistakes cost" in text) == (True, False)
    audited = cli("audit", *options, "--player", "baseline", "--json").json
    assert (audited["flags"], list(audited["games"]["cribbage"]["luck"]["players"])) == ([], ["baseline"])
    assert "did you mean 'baseline'" in cli("review", *options, "--player", "basline").err


def test_a_gain_counts_for_less_in_a_race_that_it_shortens():
    even = np.array([10, -10] * 50)
    assert share_that_counts(even, 10, 100) == pytest.approx(10 / 16.48, rel=0.02)  # ten straight wins, for a fair race
    assert share_that_counts(even, 0.2, 100) == pytest.approx(1, abs=0.1)
