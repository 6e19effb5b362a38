"""Cribbage logs: real ones, their authors' habits, and what is said of a wrong score."""

import re

import pytest

import kibitz
from tests.logparse.logs import facts, figures, played, put, quick_first
from tests.logparse.test_real_logs import expected

# Player 0 pegs 6 and shows 9. Player 1 has heels, pegs 10, shows 12, and has 3 in the crib.
RUN = """\
seed,-7
cribbage.RandomPlayer,P0
cribbage.HumanPlayer,P1
deal,P0,[AC,4D,5H,9S,QC,KD]
deal,P1,[2C,6D,7H,8S,8C,TD]
discard,P0,[AC,9S]
discard,P1,[2C,TD]
starter,JH
score,P1,2,2,starter,[JH]
play,P0,4,4D
play,P1,10,6D
play,P0,15,5H
score,P0,2,2,fifteen
score,P0,5,3,run3
play,P1,22,7H
score,P1,6,4,run4
play,P1,30,8S
score,P1,11,5,run5
score,P1,12,1,go
play,P0,10,QC
play,P1,18,8C
play,P0,28,KD
score,P0,6,1,go
show,P0,JH+[4D,5H,QC,KD]
score,P0,8,2,fifteen,[5H,JH]
score,P0,10,2,fifteen,[5H,QC]
score,P0,12,2,fifteen,[5H,KD]
score,P0,15,3,run3,[JH,QC,KD]
show,P1,JH+[6D,7H,8C,8S]
score,P1,14,2,fifteen,[7H,8C]
score,P1,16,2,fifteen,[7H,8S]
score,P1,19,3,run3,[6D,7H,8C]
score,P1,22,3,run3,[6D,7H,8S]
score,P1,24,2,pair2,[8C,8S]
show,P1,JH+[AC,2C,9S,TD]
score,P1,27,3,run3,[9S,TD,JH]
"""
POINTS = [15, 27]

CONSOLE = """\
My crib
Your hand:
0) Ace of Clubs
1) 4 of Diamonds
2) 5 of Hearts
3) 9 of Spades
4) Jack of Hearts
5) King of Diamonds
Pick two to discard: 0 3
Starter is 2 of Hearts
Your hand:
0) 4 of Diamonds
1) 5 of Hearts
2) Jack of Hearts
3) King of Diamonds
4) 2 of Hearts

Sums to 15: 2
5 of Hearts
Jack of Hearts

Sums to 15: 2
5 of Hearts
King of Diamonds

Total points: 4
My hand:
0) 6 of Clubs
1) 8 of Clubs
2) 10 of Clubs
3) Queen of Clubs
4) 2 of Hearts
Hand is flush: 4

Total points: 4
My crib:
0) Ace of Clubs
1) 9 of Spades
2) 2 of Hearts
3) 2 of Clubs
4) King of Spades

Two alike: 2
2 of Hearts
2 of Clubs

Sums to 15: 2
Ace of Clubs
2 of Hearts
2 of Clubs
King of Spades

Total points: 4
My score is now 8
Your score is now 4
"""


def read(tmp_path, text, name="cribbage.log"):
    return kibitz.read(put(tmp_path, {name: text}))


def points(reading, key="points"):
    return [its[key] for name, its in sorted(figures(reading)["cribbage"].items()) if name != "hands"]


@expected("cribbage")
def test_real_figures(shared, cli, name, right):
    result, (run,) = cli("stats", shared / "logs/cribbage" / name, "--json").json, right["runs"]
    warnings = [problem["message"] for problem in result["problems"]]
    assert all(problem["severity"] == "warning" for problem in result["problems"])
    if right["verdict"] == "fragment":
        assert result["games"] == {}
        assert any("fragment" in message for message in warnings)
        return
    players = [its for _, its in sorted(result["games"]["cribbage"]["players"].items())]
    for key, theirs in (("points", "standard"), ("logged_points", "logged_points_sum")):
        assert [player[key] for player in players] == [run[theirs]["P0"], run[theirs]["P1"]]
    assert [player["pegging_points"] for player in players] == run["standard"]["pegging"]
    assert [player["hand_points"] for player in players] == run["standard"]["hand"]
    assert warnings or right["verdict"] == "correct"


VARIATIONS = {
    "as specified": lambda text: text,
    "capitals": lambda text: text.replace("seed", "SEED").replace("pair2", "Pair"),
    "a bare seed": lambda text: text.replace("seed,", ""),
    "no header": lambda text: text[text.index("deal") :],
    "other reasons": lambda text: text.replace("fifteen", "fifteens").replace("pair2", "pair1"),
    "placeholders": lambda text: re.sub(r"(score,P\d,\d+,\d+),.*", r"\1,rule,cards", text),
    "no reasons": lambda text: re.sub(r"(score,P\d,\d+,\d+),\w+", r"\1", text),
    "a listed starter": lambda text: text.replace("starter,JH", "starter,[JH]").replace(",starter,[JH]", ",starter"),
    "spaces": lambda text: text.replace(",P", ", P").replace(",[", ", ["),
    "no comma in a show": lambda text: text.replace(",JH+", "JH+"),
    "totals alone": lambda text: re.sub(r"(score,P\d,\d+),\d+", r"\1", text),
    "a third player's discard": lambda text: text.replace("discard,P1", "discard,P2"),
    "five cards shown": lambda text: text.replace("JH+[", "JH+[JH,"),
    "scores before plays": lambda text: re.sub(r"(play.*\n)((?:score.*\n)+)", r"\2\1", text),
    "two records a line": lambda text: text.replace("\nplay,P1,10", "play,P1,10").replace("]\nshow", "]show"),
    "debugging text": lambda text: text.replace("\nshow", "\nnow showing...\n42\nshow"),
}


@pytest.mark.parametrize("variation", quick_first(VARIATIONS, 4))
def test_an_authors_habits_change_nothing(tmp_path, variation):
    text = VARIATIONS[variation](RUN)
    reading = read(tmp_path, text * 3)
    assert points(reading) == points(reading, "logged_points") == [3 * one for one in POINTS]
    assert not reading.problems


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("score,P1,27,3,run3,[9S,TD,JH]\n", "", "given nothing for a run in the crib, but 3 is right: 9S TD JH are"),
        ("2,2,fifteen\n", "2,2,thirtyone\n", "given 2 for thirty-one, but they are for fifteen: 4D 5H 6D add up to 15"),
        ("27,3,run3,[9S,TD,JH]", "28,4,run4,[9S,TD,JH]", "given 4 for a run, but 3 is right"),
        ("TD,JH]\n", "TD,JH]\nscore,P1,29,2,fifteen,[2C,TD]\n", "but 0 is right: 2C TD add up to 12"),
        ("TD,JH]\n", "TD,JH]\nscore,P1,30,3,run3,[9S,TD,JH]\n", "a second time"),
        ("27,3,run3", "28,3,run3", "total is logged as 28, but 24 and these 3 make 27"),
        ("play,P1,18", "play,P1,19", "the count is logged as 19, but it is 18"),
        ("JH+[AC,2C,9S,TD]", "JH+[6D,7H,8C,8S]", "the crib is shown as 6D 7H 8C 8S, but it is AC 2C 9S TD"),
    ],
)
def test_a_wrong_score_is_explained_and_the_cards_count(tmp_path, old, new, message):
    assert RUN.count(old) == 1
    reading = read(tmp_path, RUN.replace(old, new))
    assert [(one.severity, message in one.message) for one in reading.problems] == [("warning", True)]
    assert points(reading) == POINTS


def test_scores_written_twice_count_once(tmp_path):
    reading = read(tmp_path, re.sub(r"(score.*\n)", r"\1\1", RUN))
    assert points(reading) == POINTS
    assert len(reading.problems) == RUN.count("score")


def test_every_early_stop_is_a_fragment_and_costs_only_its_run(tmp_path):
    lines = RUN.splitlines(keepends=True)
    stops = range(4, len(lines) - 1)
    reading = read(tmp_path, "".join("".join(lines[:stop]) for stop in stops) + RUN)
    assert points(reading) == POINTS
    assert sum("fragment" in one.message for one in reading.problems) == len(stops)


def test_an_impossible_card_is_an_error(tmp_path):
    reading = read(tmp_path, RUN.replace("play,P0,10,QC", "play,P0,10,QS") + RUN)
    assert [(one.line, one.severity, one.message) for one in reading.problems] == [
        (20, "error", "player 0 does not hold the QS")
    ]
    assert points(reading) == POINTS


@pytest.mark.parametrize("echo", ["0 3\n", "", "0\n3\n"])
def test_a_console_transcript_gets_the_nobs_that_its_program_forgets(tmp_path, echo):
    reading = read(tmp_path, CONSOLE.replace("0 3\n", echo), "game.txt")
    assert (points(reading), points(reading, "logged_points")) == ([5, 8], [4, 8])
    assert ["nothing for nobs" in one.message for one in reading.problems] == [True]
    assert reading.tables["cribbage"]["discards"]["cards"].to_list() == [["AC", "9S"], ["2C", "KS"]]


@pytest.mark.parametrize("rules", quick_first(["standard", "short", "short,pegging=off", "standard,target=5"]))
def test_our_format_gives_back_the_tables_events(tmp_path, rules):
    kibitz.match("cribbage", ["baseline", "random"], games=30, seed=1, rules=rules, logs=tmp_path)
    reading = kibitz.read(tmp_path)
    assert facts(reading.events()) == facts(played("cribbage", ["baseline", "random"], 30, rules))
    assert not reading.problems


@pytest.mark.slow
@pytest.mark.parametrize(
    ("log_format", "rules"),
    [("melbourne-cribbage", "standard,most_hands=1"), ("cribbage-console", "short,pegging=off")],
)
def test_the_other_formats_give_back_the_figures(tmp_path, log_format, rules):
    for one in (log_format, "kibitz"):
        kibitz.match("cribbage", ["baseline", "random"], games=60, rules=rules, logs=tmp_path / one, log_format=one)
    reading = kibitz.read(tmp_path / log_format)
    assert figures(reading) == figures(kibitz.read(tmp_path / "kibitz"))
    assert not reading.problems


def test_converting_keeps_both_the_right_points_and_the_logged_ones(shared, cli, tmp_path):
    assert cli("convert", shared / "logs/cribbage", "-o", tmp_path).status == 0
    assert figures(kibitz.read(tmp_path)) == figures(kibitz.read(shared / "logs/cribbage"))


PLUGIN = """
from logparse.formats.tokens import CARD, COUNT
from logparse.grammar import Records, record
from logparse.plugins import CribbageHand, hand_format

CARDS = CARD.sep_by(" ")
HAND = record(dict, "crib {dealt}|{discards}|{starter}|{plays}|{points}", dealt=CARDS.sep_by("/"),
              discards=CARDS.sep_by("/"), starter=CARD, plays=CARDS, points=COUNT.sep_by("/"))
FORMAT = hand_format("one-line", "", CribbageHand, Records(HAND),
                     lambda hand: CribbageHand(players=["Ann", "Bob"], dealer=1, **hand))
"""


def test_a_format_of_ones_own_has_its_points_checked(tmp_path):
    hand = "crib AC 4D 5H 9S QC KD/2C 6D 7H 8S 8C TD|AC 9S/2C TD|JH|4D 6D 5H 7H 8S QC 8C KD|"
    put(tmp_path, {"mine.py": PLUGIN, "club.txt": f"{hand}15/27\n"})
    put(tmp_path, {"slip.txt": f"{hand}15/25\n"})
    reading = kibitz.read(tmp_path / "club.txt", tmp_path / "slip.txt", plugins=[tmp_path / "mine.py"])
    assert (points(reading), points(reading, "logged_points")) == ([30, 54], [30, 52])
    assert [one.message for one in reading.problems] == ["player 1 was given 25 points, but the cards give 27"]
