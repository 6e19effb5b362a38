"""Whatever is simulated is played under the logs' rules."""

import shlex
import tomllib

import pytest

import kibitz
from cardtable.games.registry import GAMES
from cardtable.matches.match import Match
from stats.logged_rules import choose_rules, rules_of
from stats.review.data import RIVALS, ReviewData
from stats.review.options import ReviewOptions
from stats.tuning import tuner
from tests.stats.hasty import hasty_tuning

MONASH, SHORT_OH_HELL = "monash,target=40", "monash,players=3,sizes=2-5,hook=off"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    kibitz.match("gin", ["Ann=ladder", "Bob=baseline"], games=30, rules=MONASH, logs=folder / "monash")
    kibitz.match("gin", ["Cy=baseline", "Bob=baseline"], games=2, logs=folder / "eaai")
    kibitz.match("ohhell", ["baseline"] * 3, games=3, rules=SHORT_OH_HELL, logs=folder / "ohhell")
    return folder


@pytest.fixture
def simulated(monkeypatch):
    """The rules of each match between policies that is played."""
    seen, play = set(), Match.play

    def recording(match, *arguments, **options):
        if match.entrants[0].name == "new":
            seen.add(GAMES[match.game].describe(match.rules))
        return play(match, *arguments, **options)

    monkeypatch.setattr(Match, "play", recording)
    monkeypatch.setattr(tuner, "_TRIAL_SECONDS", 0.05)
    monkeypatch.setattr(tuner, "_CHOICE_SECONDS", 0.01)
    return seen


@pytest.mark.slow
def test_search_proof_file_and_suggested_match_share_the_logs_rules(folder, simulated, cli, tmp_path):
    ran = cli("tune", folder / "monash", "-o", file := tmp_path / "s.toml", "--budget", 0.05, "--workers", 1)
    assert simulated == {MONASH}
    written = tomllib.loads(file.read_text())
    assert (written["version"], written["gin"]["source"]["rules"]) == (2, MONASH)
    assert MONASH in written["gin"]["source"]["verdict"]
    assert str(folder) not in file.read_text()
    assert all(log["name"].startswith("monash") for log in written["gin"]["source"]["logs"])
    command = shlex.split(ran.out.splitlines()[-1].partition("kibitz ")[2])
    assert cli(*command, "--games", 2, "--workers", 1, "--json").json["rules"] == MONASH


@pytest.mark.slow
def test_mixed_rules_give_the_commonest_and_say_so(folder, simulated):
    verdict = hasty_tuning(kibitz.read(folder / "monash", folder / "eaai")).verdicts["gin"]
    assert simulated == {MONASH}
    assert list(verdict.as_json()["logged_rules"]) == [MONASH, "eaai"]
    assert "The commonest rules are used, and --rules chooses others." in str(verdict)
    # Bob played under both, and is cloned from the hands under the chosen rules alone.
    hands = {check.player: check.hands for check in verdict.clones}
    assert hands["Bob"] == hands["Ann"]


@pytest.mark.slow
def test_a_named_player_is_tuned_under_its_own_rules(folder, simulated):
    hasty_tuning(kibitz.read(folder / "monash", folder / "eaai"), player="Cy")
    assert simulated == {"eaai"}


@pytest.mark.slow
def test_each_game_has_its_own_rules_and_table(folder, simulated, cli, tmp_path):
    rules = ["--rules", "gin:oklahoma,target=20"]
    ran = cli("run", folder, "-o", tmp_path, "--budget", 0, "--review-budget", 0, "--workers", 1, "--json", *rules)
    assert simulated == {"oklahoma,target=20", SHORT_OH_HELL}
    assert {one["rules"] for one in ran.json["tuning"].values()} == simulated


@pytest.mark.parametrize(
    ("asked", "gin", "ohhell"),
    [
        ("oklahoma", "oklahoma", SHORT_OH_HELL),
        ("gin_bonus=5", "monash,gin_bonus=5,target=40", SHORT_OH_HELL),
        ("monash", "monash", "monash,players=3"),
        ({"ohhell": "players=5"}, MONASH, "monash,players=5,sizes=2-5,hook=off"),
    ],
)
def test_rules_that_are_asked_for_go_to_the_games_that_have_them(folder, asked, gin, ohhell):
    chosen = choose_rules(kibitz.read(folder).tables, asked)
    assert (chosen["gin"].text, chosen["ohhell"].text) == (gin, ohhell)


@pytest.mark.parametrize(
    ("asked", "message"),
    [("oklahomer", "did you mean 'oklahoma'"), ({"cribbage": "short"}, "no such hands"), ({"gim": ""}, "'gin'")],
)
def test_rules_that_suit_no_game_are_refused(folder, asked, message):
    with pytest.raises(kibitz.UsageError, match=message):
        kibitz.tune(kibitz.read(folder), rules=asked)


@pytest.mark.parametrize(
    ("played", "found"),
    [
        ("small_blind=50,big_blind=100,small_bet=100,big_bet=200", "limit,players=3"),
        (
            "small_blind=10,big_blind=15,small_bet=15,big_bet=30,ante=5",
            "limit,players=3,small_blind=2,big_blind=3,small_bet=3,big_bet=6,ante=1",
        ),
    ],
)
def test_a_rooms_stakes_are_put_in_lowest_terms(tmp_path, played, found):
    kibitz.match("holdem", ["baseline"] * 3, games=6, rules=played, logs=tmp_path, log_format="pokerstars")
    assert rules_of("holdem", kibitz.read(tmp_path).tables["holdem"]).text == found


@pytest.mark.slow
def test_holdem_gains_are_in_big_blinds_whatever_the_stakes(tmp_path):
    gains = []
    for size in (1, 50):
        rules = f"small_blind={size},big_blind={2 * size},small_bet={2 * size},big_bet={4 * size}"
        kibitz.match("holdem", ["raiser", "baseline"], games=4, rules=rules, logs=tmp_path / str(size))
        gains.append(hasty_tuning(kibitz.read(tmp_path / str(size)), start="untuned").verdicts["holdem"].trial.gain)
    assert gains[0].value == pytest.approx(gains[1].value)
    assert gains[0].value > 10


def test_a_review_tests_advice_and_suggests_a_match_under_the_logs_rules(folder):
    found = kibitz.review(kibitz.read(folder / "monash", folder / "ohhell"), budget=0.05)
    assert found["gin"].proof == f"kibitz match gin NEW OLD --rules {MONASH} --sprt"
    assert found["ohhell"].proof == f"kibitz match ohhell NEW OLD OLD --rules {SHORT_OH_HELL} --sprt"


def test_a_review_clones_the_opponents_from_their_hands_under_the_commonest_rules(folder):
    def rivals(*names):
        tables = kibitz.read(*(folder / name for name in names)).tables["gin"]
        return (
            ReviewData("gin", tables, ReviewOptions(kibitz.Parameters.load(), 1, 1))
            .grader("Bob")
            .strategy.opponents[RIVALS]
        )

    assert rivals("monash", "eaai").hands == rivals("monash").hands


def test_two_files_are_compared_under_the_rules_that_they_record(cli, tmp_path):
    for name, rules in (("a", MONASH), ("b", "oklahoma")):
        (tmp_path / f"{name}.toml").write_text(f'version = 2\n[gin.source]\nrules = "{rules}"')
    compare = ["review", "--game", "gin", "--budget", 0.05, "--workers", 1, "--json", "--compare", tmp_path / "a.toml"]
    assert cli(*compare, "bundled").json["games"]["gin"]["rules"] == MONASH
    assert "choose with --rules" in cli(*compare, tmp_path / "b.toml").err
    assert cli(*compare, tmp_path / "b.toml", "--rules", "eaai").json["games"]["gin"]["rules"] == "eaai"


def test_a_match_says_when_a_file_was_tuned_under_other_rules(cli, tmp_path):
    (file := tmp_path / "s.toml").write_text('version = 2\n[gin.source]\nrules = "monash"')
    match = ["match", "gin", f"heuristic@{file}", "baseline", "--games", 2, "--workers", 1]
    assert "give --rules monash" in " ".join(cli(*match).err.split())
    assert "--rules" not in cli(*match, "--rules", "monash").err
