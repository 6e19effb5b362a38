"""Tuning the knobs of a bot in its own process."""

import sys

import pytest

import kibitz
from cardtable.players.knobs import parse_knobs
from stats.tuning.knob_file import knobs_from
from stats.tuning.simulation import PolicyMatch
from tests.support import SAMPLES

RULES = "monash,sizes=5-6-7"
OVERBIDDER = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        knobs = (message["parameters"] or {}).get("knobs", {})
        print('{"protocol": 1}', flush=True)
    elif message["type"] == "move":
        view, legal = message["view"], message["legal"]
        if view["bidding"]:
            likely = sum(card[0] == "A" or card[1] == view["trump"] for card in view["hand"]) + knobs.get("lean", 2)
            move = min(legal, key=lambda bid: abs(int(bid) - likely))
        else:
            ranked = sorted(legal, key=lambda card: (card[1] == view["trump"], "23456789TJQKA".index(card[0])))
            move = ranked[0 if view["bids"][view["seat"]] == view["taken"][view["seat"]] else -1]
        print(json.dumps({"move": "cheat" if knobs.get("style") == "broken" else move}), flush=True)
"""
KNOBS = """
lean = { start = 2.0, low = -3.0, high = 3.0 }
idle = { start = 1, low = 0, high = 2 }
style = { start = "fine", choices = ["fine", "broken"] }
"""


@pytest.fixture
def bot(tmp_path):
    (tmp_path / "bot.py").write_text(OVERBIDDER)
    (tmp_path / "knobs.toml").write_text(KNOBS)
    return f"cmd:{sys.executable} -I -S {tmp_path / 'bot.py'}"


@pytest.mark.slow
def test_an_overbidder_comes_back_near_zero_with_its_proof_and_plots(bot, cli, tmp_path):
    logs, tuned = SAMPLES / "ohhell-kibitz", tmp_path / "tuned.toml"
    options = "--bot", bot, "--knobs", tmp_path / "knobs.toml", "--budget", 15, "--workers", 1
    found = cli(
        "tune", logs, SAMPLES / "gin-kibitz", *options, "--rules", f"ohhell:{RULES}", "-o", tuned, "--json"
    ).json["tuning"]
    assert list(found) == ["ohhell"]
    effects = {name: knob["effect"] for name, knob in found["ohhell"]["knobs"].items()}
    assert effects == {"lean": "mattered", "idle": "did nothing", "style": "mattered"}
    assert found["ohhell"]["policy"]["replaced"]
    knobs = kibitz.Parameters.load(tuned)["ohhell"].knobs
    assert -1.3 < knobs["lean"] < 0.6
    assert (knobs["idle"], knobs["style"]) == (1, "fine")

    def score(spec):
        return kibitz.match("ohhell", [spec, *["baseline"] * 3], games=4).outcome["score"][:, 0].sum()

    assert (
        score(f"{bot}@{tuned}") == score(f"{bot}:lean={knobs['lean']}") > score(bot) == score(f"{bot}:lean=2@{tuned}")
    )
    cli("report", logs, "--parameters", tuned, "--review-budget", 0, "-o", tmp_path / "report.html")
    assert '"title">lean<' in (tmp_path / "report.html").read_text()


@pytest.mark.slow
def test_a_stopped_search_goes_on_to_the_same_result(bot, monkeypatch):
    logs, scores, calls = kibitz.read(SAMPLES / "ohhell-kibitz"), PolicyMatch.scores, []

    def tune(most):
        def counting(match):
            calls.append(match)
            if len(calls) > most:
                raise KeyboardInterrupt
            return scores(match)

        calls.clear()
        monkeypatch.setattr(PolicyMatch, "scores", counting)
        knobs = {"lean": {"start": 2, "low": 0, "high": 2}}
        return kibitz.tune(logs, bot=bot, knobs=knobs, budget=1, rules="sizes=5").parameters, len(calls)

    whole, matches = tune(10**6)
    with pytest.raises(KeyboardInterrupt):
        tune(20)
    assert tune(10**6) == (whole, matches - 20)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"start": 5, "low": 0, "high": 1}, "start must lie from low to high"),
        ({"start": 5, "low": 0}, "it needs three numbers"),
        ({"start": 5, "low": 0, "hihg": 9}, "unknown key hihg.*high"),
        ({"start": "c", "choices": ["a", "b"]}, "among the choices"),
        (2.0, "write it as in"),
    ],
)
def test_a_wrong_knob_is_named(line, message):
    with pytest.raises(kibitz.UsageError, match=f"lean: .*{message}"):
        knobs_from({"lean": line})


def test_whole_numbers_make_a_whole_knob():
    whole, real = knobs_from(
        {"a": {"start": 1, "low": 0, "high": 3}, "b": {"start": 1, "low": 0, "high": 3.0}}
    ).values()
    assert whole.values(1, 1, 7) == [0, 1, 2, 3]
    assert real.values(1, 1, 7) == [0, 0.5, 1, 1.5, 2, 2.5, 3]
    assert real.values(3, 0.25, 2) == [2.25, 3]
    assert repr(parse_knobs("a=1,b=1.0,c=true,d=bold")) == "{'a': 1, 'b': 1.0, 'c': True, 'd': 'bold'}"


def test_a_bundled_player_has_no_knobs(cli, bot, tmp_path):
    options = SAMPLES / "ohhell-kibitz", "-o", tmp_path / "out.toml", "--bot", "heuristic"
    assert "give both" in cli("tune", *options).err
    assert "has no knobs" in cli("tune", *options, "--knobs", tmp_path / "knobs.toml").err
