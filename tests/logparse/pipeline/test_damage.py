"""A bad line is pointed at, and costs only its own hand."""

import random
import re
from collections import defaultdict
from pathlib import Path

import pytest

import kibitz
from cardtable.games.gin.events import Ending, Result
from logparse.formats.interface import each
from logparse.pipeline import problems
from tests.logparse.logs import KINDS, facts, generated, main_file, put, quick_first, rows

DAMAGES = {
    "corrupted": lambda line: [line[:-2] + "~" + line[-1:]],
    "cut off": lambda line: [line[: len(line) // 2 + 1]],
    "deleted": lambda line: [],
    "repeated": lambda line: [line, line],
}
LONGEST_TOKEN = {"cribbage-console": len("Queen of Diamonds")}  # an error points at the start of its token
HEADINGS = ("kibitz ", "game ", "seat ", "#", "time,")


def shape(line):
    return re.sub(r"\b([2-9TJQKA][CDHS]|[CDHS](10|[2-9JQKA]))\b|\d+|[\[\],; ]", "", line)


def read_edited(tmp_path, kind, edit, games=1):
    name, text = main_file(kind, games)
    assert edit(text) != text
    return kibitz.read(put(tmp_path, generated(kind, games) | {name: edit(text)}))


def hands(reading):
    totals = reading.ledger.totals()
    return totals["hands_read"], totals["hands_broken"]


def clean(tmp_path, kind, games=1):
    return kibitz.read(put(tmp_path, generated(kind, games)))


@pytest.mark.parametrize("kind", quick_first(KINDS))
def test_each_damage_to_each_kind_of_line_costs_at_most_its_hand(tmp_path, kind):
    files, cases = generated(kind), []
    whole, _ = hands(clean(tmp_path / "clean", kind))
    for name, text in files.items():
        lines = text.splitlines()
        examples = {shape(line): at for at, line in enumerate(lines) if line and not line.startswith(HEADINGS)}
        for at in examples.values():
            for damage, change in DAMAGES.items():
                damaged = files | {name: "\n".join(lines[:at] + change(lines[at]) + lines[at + 1 :])}
                # The last line keeps any two files from being copies.
                put(tmp_path / "all" / str(len(cases)), {n: f"{t}\n```case{len(cases)}end" for n, t in damaged.items()})
                cases.append((damage, at + 1, lines[at]))
    reading, pointed_at = kibitz.read(tmp_path / "all"), 0
    files_of = defaultdict(list)
    for one in reading.files:
        files_of[Path(one.file).parent.name].append(one)
    for number, (damage, line, text) in enumerate(cases):
        accounts = files_of[str(number)]
        errors = [one for one in reading.problems if one.file in {a.file for a in accounts} and one.severity == "error"]
        lost = whole - sum(one.hands_read + one.hands_duplicate for one in accounts)
        assert lost <= 1, (damage, text)
        assert len(errors) == sum(one.hands_broken for one in accounts) <= 1, (damage, text)
        assert all(one.status == "read" for one in accounts)
        if lost == 1 and damage == "corrupted":
            if not errors:  # what is left of it is skipped as a fragment, with a warning at the line
                errors = [one for one in reading.problems if one.file in {a.file for a in accounts}][:1]
            assert [(one.line, one.excerpt) for one in errors] == [(line, DAMAGES[damage](text)[0])]
            assert (
                len(text) - LONGEST_TOKEN.get(kind, 12) < errors[0].column <= len(text)
                or "not part of the format" in errors[0].message
            )
            pointed_at += 1
    assert pointed_at


HEADER = "time,pos,bid,score,first,trump,tricks\n"
GOOD_ROW = '5,0,1,11,0,C,"SA,S2,S3,S4"\n'


@pytest.mark.parametrize(
    ("row", "column", "severity", "message"),
    [
        ('7,0,1,11,0,C,"SA,S1,S3,S4"', 18, "error", "expected a card such as S10 in the tricks column, found 'S1'"),
        ('7,9,1,11,0,C,"SA,S2,S3,S4"', 3, "error", "expected a position from 0 to 3 in the pos column, found '9'"),
        ('7,0,1,11,0,C,"SA,S2,S3,S2"', 24, "error", "the S2 in trick 1 has been played before"),
        ('7,0,2,11,0,C,"SA,S2,S3,S4"', 1, "error", "a bid of 2 is more than the hand's 1 tricks"),
        ('7,0,1,11,0,C,"SA,S2,H3,H4;HA,H2,S3,S4"', None, "error", "does not follow suit"),
        ('7,0,1,12,0,C,"SA,S2,S3,S4"', 1, "warning", "its 1 tricks are worth 11; the logged points count"),
    ],
)
def test_oh_hell_faults_in_plain_words(tmp_path, row, column, severity, message):
    reading = kibitz.read(put(tmp_path, {"ann.csv": f"{HEADER}{row}\n{GOOD_ROW}"}))
    (problem,) = reading.problems
    assert (problem.line, problem.severity, problem.excerpt) == (2, severity, row)
    assert message in problem.message
    assert column in (None, problem.column)
    assert hands(reading) == ((1, 1) if severity == "error" else (2, 0))


OPENING = """\
Player 0 is dealt [AC, 2C, 3C, 7D, 7H, 7S, KC, KD, KS, 9H].
Player 1 is dealt [4C, 5D, 6H, 8S, 9C, TD, JH, QS, 2D, 3H].
Player 0 starts.
The initial face up card is AD.
Player 0 draws AD.
"""
DISCARD = "Player 0 discards 9H.\n"
KNOCK = "Player 0 melds [[AC, 2C, 3C], [7D, 7H, 7S], [KC, KD, KS]] with 1 deadwood from [AD].\n"
ENDING = """\
Player 1 melds [].
Player 1 lays off 4C on [AC, 2C, 3C].
Player 1 has 63 deadwood with [5D, 6H, 8S, 9C, TD, JH, QS, 2D, 3H]
Player 0 scores the deadwood difference of 62.
Player\tScore
0\t62
1\t0
"""
HAND = OPENING + DISCARD + KNOCK + ENDING


def eaai(tmp_path, text):
    return kibitz.read(put(tmp_path, {"a_vs_b.log": text}))


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("[4C, 5D", "[AC, 5D", 2, "the AC is already in play"),
        ("[4C, 5D", "[5D, 5D", 2, "a deal must be ten different cards"),
        ("card is AD", "card is 5D", 4, "the 5D is already in play"),
        ("draws AD", "draws QC", 5, "expected player 0 to take or decline the first upcard"),
        ("discards 9H", "discards 9S", 6, "player 0 does not hold the 9S"),
        ("discards 9H", "discards AD", 6, "the AD may not be discarded on the turn it was drawn"),
        ("discards 9H", "discards KC", 7, "a knock with 30 deadwood is over the limit of 10"),
        ("[KC, KD, KS]] with", "[KC, KS, KS]] with", 7, "neither a set nor a run"),
        ("from [AD]", "from [KS, KS]", 7, "a card is listed twice"),
        ("off 4C", "off 5D", 9, "the 5D cannot be laid off here"),
    ],
)
def test_gin_faults_in_plain_words(tmp_path, old, new, line, message):
    reading = eaai(tmp_path, HAND.replace(old, new) + HAND)
    (problem,) = reading.problems
    assert (problem.line, problem.severity, hands(reading)) == (line, "error", (1, 1))
    assert message in problem.message


def test_a_scorers_slip_counts_as_logged(tmp_path):
    reading = eaai(tmp_path, HAND.replace("difference of 62", "difference of 26"))
    assert [(one.line, one.severity) for one in reading.problems] == [(11, "warning")]
    assert reading.tables["gin"]["results"]["points"].to_list() == [26]


@pytest.mark.parametrize(
    ("ending", "winner"),
    quick_first(
        [
            ("Player 0 discards null illegally and forfeits.\n", 1),
            ("Player 0 discards AD illegally and forfeits.\n", 1),
            (DISCARD + "Player 0 melds [[AC, 7D, null]] illegally and forfeits.\n", 1),
            (DISCARD + "Player 0 melds [] with greater than 58 deadwood and forfeits.\n", 1),
            (DISCARD + KNOCK + "Player 1 melds [[4C, 5D, 6H]] illegally and forfeits.\n", 0),
        ]
    ),
)
def test_a_forfeit_ends_its_game(tmp_path, cli, ending, winner):
    reading = eaai(tmp_path / "in", OPENING + ending + HAND)
    forfeit, _ = each(Result, list(reading.events()))
    assert (forfeit.ending, forfeit.winner, forfeit.points, reading.problems) == (Ending.FORFEIT, winner, 0, [])
    assert reading.tables["gin"]["deals"]["game_id"].to_list() == [0, 1]
    for log_format in ("kibitz", "eaai-gin"):
        cli("convert", tmp_path / "in", "--to", log_format, "-o", tmp_path / log_format)
        assert facts(kibitz.read(tmp_path / log_format).events()) == facts(reading.events())


@pytest.mark.parametrize(
    "noise",
    [
        "thinking... {}",
        "{}0.25 0.75",
        "[bot] {} (took 3 ms)",
        "{}\n0\t17\n[AC, 2C]\n1 5",
        "{}\nPlayer 0 has a good hand\nPlayer 1 draws from the stock, I think",
    ],
)
def test_bots_output_around_every_sentence_costs_nothing(tmp_path, noise):
    noisy = "\n".join(noise.format(line) if line[0] in "PT" else line for line in HAND.splitlines())
    reading = eaai(tmp_path / "noisy", noisy)
    assert rows(reading) == rows(eaai(tmp_path / "clean", HAND))
    assert reading.ledger.totals()["errors"] == 0


def test_a_bot_may_echo_the_engine(tmp_path):
    reading = eaai(tmp_path / "noisy", HAND.replace(DISCARD, f"DEBUG {DISCARD}{DISCARD}"))
    assert rows(reading) == rows(eaai(tmp_path / "clean", HAND))
    assert (reading.ledger.totals()["stray_lines"], reading.problems) == (1, [])


def test_an_unfinished_game_is_followed_by_a_new_one(tmp_path):
    reading = eaai(tmp_path, HAND + OPENING + HAND)
    assert reading.tables["gin"]["deals"]["game_id"].to_list() == [0, 1]
    assert [(one.line, one.message) for one in reading.problems] == [
        (19, "the hand that starts on line 15 stops here: expected player 0 to discard")
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "stub"),
    [("eaai-gin", "Player 0 is dealt [AC, 2"), ("kibitz-gin", "hand sta"), ("kibitz-ohhell", "hand si")],
)
def test_a_hand_cut_off_in_its_first_line_is_counted_as_broken(tmp_path, kind, stub):
    reading = read_edited(tmp_path, kind, lambda text: text + stub)
    assert [(one.severity, one.excerpt) for one in reading.problems] == [("error", stub)]
    assert hands(reading)[1] == 1


def test_a_lost_trick_is_noticed(tmp_path):
    reading = read_edited(tmp_path, "kibitz-ohhell", lambda text: re.sub(r"trick .*\n", "", text, count=1))
    assert [one.message for one in reading.problems] == ["expected 3 `trick` lines, found 2"]


@pytest.mark.parametrize(
    ("old", "new", "line", "player"),
    [
        ("gin eaai", "gin eaia", 4, "ladder"),
        ("game gin", "gme gin", 4, "ladder"),
        ("game gin", "game gn", 4, "ladder"),
        ("game gin", "gamegin", 4, "ladder"),
        ("game gin eaai", "game gin", 4, "ladder"),
        ("game gin eaai", "", 5, "ladder"),
        ('"ladder"', '"ladder', 6, "ladder"),
        ("seat 1", "seet 1", 6, "ladder"),
        ("seat 1", "seat l", 6, "ladder"),
        ("seat 1", "seat 7", 6, "ladder"),
        ("seat 1 ", "seat1", 6, "ladder"),
        ("seat 0", "eat 0", 5, "ladder"),
        ('seat 1 "ladder"', "seat 1", 6, "game/1"),
        ('seat 1 "ladder"', "", 4, "game/1"),
    ],
)
def test_a_damaged_heading_costs_no_hand_where_the_rest_is_clear(tmp_path, old, new, line, player):
    text = main_file("kibitz-gin", games=2)[1]
    right = kibitz.read(put(tmp_path, {"game.kibitz": text}))
    reading = kibitz.read(put(tmp_path, {"game.kibitz": text.replace(old, new, 1)}))
    assert [(one.line, one.severity) for one in reading.problems] == [(line, "warning")]
    assert rows(reading, without=["player"]) == rows(right, without=["player"])
    assert reading.tables["gin"]["seats"]["player"][:2].to_list() == ["baseline", player]


@pytest.mark.parametrize("new", ["gme gin eaai", "game", ""])
def test_a_damaged_heading_does_not_harm_the_game_before(tmp_path, new):
    before, _, after = main_file("kibitz-gin", games=2)[1].rpartition("game gin eaai")
    right = kibitz.read(put(tmp_path, {"game.kibitz": f"{before}game gin eaai{after}"}))
    reading = kibitz.read(put(tmp_path, {"game.kibitz": before + new + after}))
    assert ([one.severity for one in reading.problems], rows(reading)) == (["warning"], rows(right))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("gin eaai", "gin eaai,target=x", "takes a whole number"),
        ("gin eaai", "bridge rubber", "'bridge'"),
        ("seat 1", 'seat 2 "Cy"\nseat 1', "expected `seat` lines for 0 to 1"),
    ],
)
def test_a_heading_that_would_have_to_be_guessed_costs_its_game_alone(tmp_path, old, new, message):
    games = clean(tmp_path / "clean", "kibitz-gin", 2).tables["gin"]["deals"]["game_id"].to_list()
    reading = read_edited(tmp_path / "bad", "kibitz-gin", lambda text: text.replace(old, new, 1), games=2)
    assert hands(reading) == (games.count(1), games.count(0))
    assert [(one.line, message in one.message) for one in reading.problems] == [(4, True)]


def test_seats_may_be_listed_in_any_order_or_twice(tmp_path):
    first, second = 'seat 0 "baseline"\n', 'seat 1 "ladder"\n'
    reading = read_edited(tmp_path, "kibitz-gin", lambda text: text.replace(first + second, second + first + first))
    assert (rows(reading), reading.problems) == (rows(clean(tmp_path, "kibitz-gin")), [])


def test_hands_with_no_heading_are_counted_as_broken(tmp_path):
    reading = read_edited(tmp_path, "kibitz-gin", lambda text: re.sub(r"(?m)^(game|seat) .*", "", text))
    assert hands(reading) == (0, main_file("kibitz-gin")[1].count("\nhand "))
    assert [one.line for one in reading.problems] == [8]


FRENCH = """\
Le joueur 0 reçoit [AC, 2C, 3C, 7D, 7H, 7S, KC, KD, KS, 9H].
Le joueur 1 reçoit [4C, 5D, 6H, 8S, 9C, TD, JH, QS, 2D, 3H].
La carte retournée est AD.
Le joueur 0 prend AD.
Le joueur 0 écarte 9H.
"""


@pytest.mark.parametrize("kind", quick_first(["eaai-gin", "melbourne-cribbage", "cribbage-console"]))
def test_an_unread_stretch_that_looks_like_hands_is_a_warning(tmp_path, kind):
    reading = read_edited(tmp_path, kind, lambda text: FRENCH + text + "Well\nplayed\nboth\nof you\n")
    assert [(one.line, one.severity, one.message[:28]) for one in reading.problems] == [
        (1, "warning", "lines 1 to 5 look like hands")
    ]
    assert reading.totals["stray_lines"] == 4


def test_cards_that_a_bot_prints_during_a_hand_are_only_stray(tmp_path):
    reading = eaai(tmp_path, OPENING + FRENCH + DISCARD + KNOCK + ENDING)
    assert (reading.problems, reading.totals["stray_lines"]) == ([], 5)


def test_a_newer_log_is_refused(tmp_path):
    reading = read_edited(tmp_path, "kibitz-gin", lambda text: text.replace("kibitz 1", "kibitz 3"))
    assert not reading.tables
    assert "upgrade kibitz" in reading.problems[0].message


def test_half_of_a_pair_says_what_is_missing(tmp_path):
    name, text = main_file("monash-gin")
    reading = kibitz.read(put(tmp_path, {name: text}))
    assert [one.status for one in reading.files] == ["broken"]
    assert name.replace(".csv", "-score.csv") in reading.problems[0].message


def test_faults_past_the_limit_are_counted_and_not_described(tmp_path):
    faults = 50 * problems.MOST_DESCRIBED
    reading = kibitz.read(put(tmp_path, {"ann.csv": HEADER + GOOD_ROW + "7,x\n" * faults}))
    assert (reading.ledger.totals()["errors"], hands(reading)) == (faults, (1, faults))
    assert [one.line for one in reading.problems] == list(range(3, 3 + problems.MOST_DESCRIBED))


JUNK = [
    "",
    " ",
    "\n",
    "\r",
    '"',
    ",",
    ";",
    "[",
    "]",
    "?",
    "-1",
    "0",
    "1",
    "9",
    "9999",
    "9" * 18,
    "KS",
    "SK",
    "\uff11",
    "\0",
]


def mutated(text, chance):
    pieces = re.findall(r"\w+|.", text, re.DOTALL) if chance.random() < 0.6 else text.splitlines(keepends=True)
    for _ in range(chance.choice([1, 2, 5, 30])):
        at, other = chance.randrange(len(pieces)), chance.choice(pieces)
        alike = next((one for one in chance.choices(pieces, k=30) if len(one) == len(pieces[at])), other)
        pieces[at] = chance.choice([other, alike, alike, chance.choice(JUNK), "", pieces[at] + other])
    return "".join(pieces)[: chance.choice([None, None, chance.randrange(len(text))])]


@pytest.mark.slow
@pytest.mark.parametrize("kind", quick_first(KINDS))
def test_no_input_gives_a_traceback(tmp_path, cli, kind):
    chance = random.Random(kind)
    for number in range(60):
        put(tmp_path / "in" / str(number), {name: mutated(text, chance) for name, text in generated(kind).items()})
    result = cli("stats", tmp_path / "in", "--json").json
    assert result["totals"]["hands_read"] > 0 < result["totals"]["hands_broken"]
    assert all(one["line"] > 0 < one["column"] and "{card}" not in one["message"] for one in result["problems"])
    # What passed the rules passes them again.
    assert cli("convert", tmp_path / "in", "-o", tmp_path / "out").status == 0
    assert hands(kibitz.read(tmp_path / "out")) == (result["totals"]["hands_read"], 0)
