"""A figure is of what it says it is, and rests on enough."""

import numpy as np
import pytest

import kibitz
from cardtable.rules.cards import members
from logparse.files import blocks
from reports import replayer
from stats.estimation.estimates import estimate
from stats.review.grading import Grader
from stats.review.hands import hands_in
from tests.logparse.games.holdem.hands import STARS, edited
from tests.logparse.logs import generated, put
from tests.support import SAMPLES

LOSING = edited(STARS, "Ann collected", "Cy collected", "[Kc Qc]", "[Kc 7c]")
IN_CHIPS = edited(STARS, "$", "", " USD", "")
TOURNAMENT = edited(IN_CHIPS, ":  Hold", ": Tournament #7, $5+$1 USD Hold")


def numbered(*hands):
    return "".join(hand.replace("#1001", f"#{number}") for number, hand in enumerate(hands, 1))


@pytest.fixture(params=[blocks.BLOCK_SIZE, 9000])
def mixed(tmp_path, monkeypatch, request):
    """Ann loses 20 big blinds in each cash hand and wins 19 in each other. Eve plays only tournaments."""
    monkeypatch.setattr(blocks, "BLOCK_SIZE", request.param)
    text = numbered(*[TOURNAMENT.replace("Bob", "Eve")] * 40, *[LOSING] * 35, *[IN_CHIPS] * 5)
    return put(tmp_path, {"hands.txt": text})


@pytest.mark.slow
def test_cash_tournaments_and_play_money_are_kept_apart(mixed, cli):
    game = cli("stats", mixed, "--json", "--workers", 1).json["games"]["holdem"]
    ann, eve = game["players"]["Ann"], game["players"]["Eve"]
    assert (ann["hands"], ann["net"]["USD"]) == (80, "-1400")
    assert [ann["measures"][name]["n"] for name in ("big_blinds_per_100", "adjusted_per_100", "vpip")] == [35] * 3
    assert ann["measures"]["big_blinds_per_100"]["value"] == -2000
    assert ann["by"]["position"]["big_blinds_per_100"]["Button"]["value"] == -2000
    assert ann["running"]["big_blinds"]["total"][-1] == -700
    by_kind = {kind: one["value"] for kind, one in ann["by"]["kind"]["big_blinds_per_100"].items()}
    assert by_kind == {"cash games": -2000, "tournaments": 1900, "play money": 1900}
    assert len(ann["by"]["stake"]["big_blinds_per_100"]) == 3
    assert eve["measures"]["big_blinds_per_100"]["n"] == 40
    assert {one["player"] for one in game["ratings"]} == {"Ann", "Bob", "Cy"}


@pytest.mark.slow
def test_what_is_printed_names_the_kind(mixed, cli):
    said = " ".join(cli("stats", mixed, "--workers", 1).out.split())
    assert "Ann is losing in cash games: -2000.0" in said
    assert "Ann is winning in tournaments: 1900.0" in said
    assert "Cash games, tournaments and play money are kept apart" in said


@pytest.mark.slow
def test_a_review_is_of_one_kind_and_says_what_it_left_out(tmp_path, cli):
    fixed = min((SAMPLES / "holdem-pokerstars").iterdir()).read_text(encoding="utf-8").split("\n\n\n")[:2]
    text = "\n\n".join(fixed) + "\n\n" + numbered(*[IN_CHIPS.replace("Ann", "heuristic")] * 50, LOSING)
    call = "review", put(tmp_path, {"hands.txt": text}), "--player", "heuristic", "--budget", 0.1, "--workers", 1
    said = " ".join(cli(*call, "-o", tmp_path / "review.html").out.split())
    assert "heuristic: too little could be graded to say what mistakes cost" in said
    assert "50 hands could not be graded: that takes fixed-limit hands" in said
    assert "Too little could be graded" in (tmp_path / "review.html").read_text(encoding="utf-8")
    put(tmp_path, {"more.txt": TOURNAMENT.replace("Ann", "heuristic")})
    assert "This review is of play money, and leaves out 1 hand" in " ".join(cli(*call).out.split())


@pytest.mark.parametrize("value", [50.0, 0.1, 0.0])
def test_a_few_equal_values_give_no_interval(value):
    few, many = (estimate(np.full(size, value), np.arange(size)) for size in (3, 100))
    assert (few.low, few.high) == (None, None)
    assert (many.low, many.high) == pytest.approx((value, value), abs=1e-6)


def test_a_finding_says_whose_figures_it_gives():
    logs = kibitz.read(SAMPLES / "ohhell-kibitz", SAMPLES / "ohhell-monash")

    def side_ace(*players):
        summary = kibitz.statistics(logs, selection=kibitz.Selection(players=players))["ohhell"]
        return summary, next(one.sentence for one in summary.findings() if "side ace" in one.sentence)

    summary, sentence = side_ace("random")
    own = summary.split("random", "side_wins", "rank")[12]
    assert sentence.startswith(f"For random, a side ace takes a trick {own.value:.1%}")
    assert side_ace()[1].startswith("Over all seats")


def test_a_replay_does_not_make_up_bids_or_scores(tmp_path):
    tables = kibitz.read(put(tmp_path, generated("monash-ohhell"))).tables["ohhell"]
    (hand,) = hands_in("ohhell", tables, tables["deals"]["hand_id"][5:6]).values()
    scene = replayer.frames("ohhell", hand.events, totals=hand.totals)[-1].scene
    assert scene.facts[-1] == "8 tricks, 3 bids not logged"
    assert sorted(place.score for place in scene.seats) == [str(tables["scores"]["points"][:24].sum()), "?", "?", "?"]


def test_only_a_card_that_was_picked_up_is_certain_in_gin():
    tables = kibitz.read(SAMPLES / "gin-kibitz").tables["gin"]
    grader, certain = Grader("gin", kibitz.Parameters.load()["gin"], 0), 0
    for hand in hands_in("gin", tables, tables["deals"]["hand_id"][:12]).values():
        for decision, chances_then in zip(hand.choices(0), grader.card_chances(hand, 0), strict=True):
            picked_up = list(members(int(decision.view.public["known"][1])))
            assert [card for card, chance in enumerate(chances_then.chances[1]) if chance > 0.99] == picked_up
            certain += len(picked_up)
    assert certain
