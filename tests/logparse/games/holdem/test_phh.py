"""PHH as its specification has it: any TOML, its optional fields, and what the writer refuses."""

from datetime import UTC, datetime

import pytest
import rtoml

import kibitz
from cardtable.runtime.errors import UsageError
from logparse.files import blocks
from tests.logparse.games.holdem.hands import NETS, PHH, STARS, edited, nets, read_each, read_text
from tests.logparse.logs import put

STEAL = """\
variant = 'NT'
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [200, 200, 200]
actions = ['d dh p1 ????', 'd dh p2 ????', 'd dh p3 ????', 'p3 cbr 6', 'p1 f', 'p2 f']
players = ['Ann', 'Bob', 'Cy']
"""
LINES = STEAL.splitlines()
NOTES = '_notes = """\n[1]\nvariant = "FT"\n[Before the flop]\n"""\n'
UNKNOWN_FLOP = edited(
    STEAL, "'p2 f'", "'p2 cc', 'd db ??Ah??', 'p2 cc', 'p3 cc', 'd db ??', 'p2 cc', 'p3 cbr 8', 'p2 f'"
)
SHORT_ANTE = edited(
    STEAL,
    *("[0, 0, 0]", "[10, 10, 10]", "200]", "4]", "p2 ????", "p2 KsKh", "p3 ????", "p3 AsAh"),
    *("'p3 cbr 6', 'p1 f', 'p2 f'", "'p1 f', 'd db 3c8dJh', 'd db 4s', 'd db 9c'"),
)

# Each with the lines that its hands start on.
LAYOUTS = {
    "quoted keys": ("".join(f'"{line}\n'.replace(" =", '" =') for line in LINES), [1]),
    "keys in another order": ("\n".join(LINES[::-1]), [1]),
    "escapes": (edited(STEAL, "'p1 f'", '"p1 \\u0066"', "200]", "2_00,\n]"), [1]),
    "headings inside a string": (f"{NOTES}{STEAL}", [1]),
    "the same in a table": (f"[0]\n{STEAL}{NOTES}[1]\n{NOTES}{STEAL}", [1, 14]),
    "an array that looks like a heading": (f"[0]\n_grid = [\n[7]\n]\n{STEAL}[1]\n{STEAL}", [1, 12]),
    "names with brackets and commas": (f"[\"a, [b]\"]\n{STEAL}[ 'c.d' ] # e\n{STEAL}", [1, 9]),
    "own tables": (f"[1]\n{STEAL}[2]\n{STEAL}[1._was]\n{STEAL}[_about]\nactions = 3\n", [1, 9]),
    "inline tables": ("".join(f"{name} = {{{', '.join(LINES)}}}\n" for name in "12"), [1, 2]),
    "dotted keys": ("".join(f"{name}.{line}\n" for name in "ab" for line in LINES), [1, 8]),
    "an array of tables": (f"[[hands]]\n{STEAL}" * 2, [1, 9]),
    "joined files": ("\n".join(LINES[::-1] * 2), [1, 8]),
    "joined files of tables": (f"[1]\n{STEAL}{NOTES}[1]\n{STEAL.rstrip()}[1]\n{STEAL}", [1, 14, 21]),
    "a title and a fence": (f"Friday's hand\n```toml\n{STEAL}```\n", [3]),
}
SOUND = {
    "dead antes": (SHORT_ANTE, {"Ann": -11, "Bob": -9, "Cy": 20}),
    "trimmed antes": (SHORT_ANTE + "ante_trimming_status = true", {"Ann": -11, "Bob": 3, "Cy": 8}),
    "a trimmed lone ante": (
        edited(STEAL, "[0, 0, 0]", "[0, 5, 0]") + "ante_trimming_status = true",
        {"Ann": -1, "Bob": -2, "Cy": 3},
    ),
    "a rake in the stacks": (PHH + "finishing_stacks = [108, 59, 50]", {"Ann": 8, "Bob": 39, "Cy": -50}),
    "a flop in pieces": (edited(PHH, "2c7d9c", '2c", "d db 7d9c'), {"Ann": 10, "Bob": 40, "Cy": -50}),
    "an unknown flop": (UNKNOWN_FLOP, {"Ann": -1, "Bob": -6, "Cy": 7}),
    "an unknown river and the winnings": (
        edited(PHH, "db 4h", "db ??") + "winnings = [0, 0, 120]",
        {"Ann": -50, "Bob": -20, "Cy": 70},
    ),
    "one name twice": (edited(STEAL, "Bob", "Ann"), {"Ann#0": -1, "Ann#1": -2, "Cy": 3}),
}
BROKEN = {
    "a missing field": (edited(STEAL, "antes = [0, 0, 0]\n", ""), 1, "`antes` to be a list of numbers"),
    "a flag in words": (STEAL + "'ante_trimming_status' = 'some'", 8, "true or false, found 'some'"),
    "not a number": (edited(STEAL, "min_bet = 2", "min_bet = nan"), 4, "`min_bet` to be a number"),
    "an open string": (f"[1]\n{STEAL}_a = '''\n[2]\n{STEAL}", 9, "this is not TOML"),
    "a later hand": (f"[1]\n{STEAL}[2]\n{NOTES}{edited(STEAL, 'p1 f', 'p1 x')}", 20, "in the action 'p1 x'"),
    "deep brackets": (f"{STEAL}_a = {'[' * 5000}", 8, "nested past the limit"),
    "a long key": (f"{STEAL}_a{'.a' * 5000} = 1", 8, "dotted parts"),
    "a flop of two": (edited(PHH, "2c7d9c", '2c", "d db 7d'), 13, "the flop must be three cards"),
}
DATED = STEAL + "year = 2025\nmonth = 11\nday = 2\n"
TIMES = {
    "": "00:00",
    "time = 01:30:00": "01:30",
    "time = '8:15 PM'": "20:15",
    "time = '8:15 PM'\ntime_zone = 'Europe/Warsaw'": "19:15",
    "time = 01:30:00\ntime_zone = 'Europe/Warsaw'": "00:30",
    "time = 01:30:00\ntime_zone_abbreviation = 'EST'": "06:30",
    "time = 01:30:00\ntime_zone_abbreviation = 'PDT'": "08:30",
    "time = 12:00:00\ntime_zone_abbreviation = 'ET'": "17:00",
    "time = 01:30:00\ntime_zone = 'America/Toronto'\ntime_zone_abbreviation = 'EDT'": "05:30",
    "time = 01:30:00\ntime_zone = 'America/Toronto'\ntime_zone_abbreviation = 'EST'": "06:30",
}
BAD_TIMES = {
    DATED + "time_zone = 'Mars/Olympus'": "Mars/Olympus",
    DATED + "time = 'late'": "late",
    edited(DATED, "day = 2", "day = 31"): "day = 31",
}
UNITS = {
    "currency_symbol = '€'": "EUR",
    "currency_symbol = '$'\ncurrency = 'CAD'": "CAD",
    "currency_symbol = '₩'": "₩",
}
BLINDS = {"[0, 2, 4]": (0, 2), "[1, 2, 4]": (1, 2), "[2, 0, 4]": (0, 2), "[0, 1, 2]": (1, 2)}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    texts = {name: one[0] for name, one in (LAYOUTS | SOUND | BROKEN).items()}
    texts |= {fields: DATED + fields for fields in [*TIMES, *UNITS]} | {text: text for text in BAD_TIMES}
    texts |= {one: edited(STEAL, "[1, 2, 0]", one, "'p3 cbr 6', ", "") for one in BLINDS}
    # Files with the same hands would count once.
    texts = {name: text.replace("[200, ", f"[{201 + at}, ") for at, (name, text) in enumerate(texts.items())}
    return read_each(tmp_path_factory.mktemp("phh"), texts)


@pytest.mark.parametrize("name", LAYOUTS)
def test_any_toml(read, name):
    lines = LAYOUTS[name][1]
    assert (read[name].problems, read[name].tables["deals"]["line"].to_list()) == ([], lines)
    assert read[name].nets == {"Ann": -len(lines), "Bob": -2 * len(lines), "Cy": 3 * len(lines)}


@pytest.mark.parametrize("name", SOUND)
def test_nets(read, name):
    assert (read[name].problems, read[name].nets) == ([], SOUND[name][1])


@pytest.mark.parametrize("name", BROKEN)
def test_an_error_has_its_line_and_costs_one_hand(read, name):
    text, line, words = BROKEN[name]
    (problem,), account = read[name].problems, read[name].account
    assert (account.hands_broken, account.hands_read) == (1, text.count("players") - 1)
    assert words in problem.message
    assert problem.line == line


@pytest.mark.parametrize("fields", TIMES)
def test_times(read, fields):
    assert f"{datetime.fromtimestamp(read[fields].deal['time'], UTC):%F %R}" == f"2025-11-02 {TIMES[fields]}"


@pytest.mark.parametrize("text", BAD_TIMES, ids=["zone", "clock", "day"])
def test_an_unreadable_time_is_a_warning(read, text):
    (problem,) = read[text].problems
    assert (problem.severity, read[text].deal["time"]) == ("warning", None)
    assert BAD_TIMES[text] in problem.message


@pytest.mark.parametrize("fields", UNITS)
def test_units(read, fields):
    assert read[fields].deal["unit"] == UNITS[fields]


@pytest.mark.parametrize("posts", BLINDS)
def test_a_straddle_is_not_the_big_blind(read, posts):
    assert (read[posts].deal["small_blind"], read[posts].deal["big_blind"]) == BLINDS[posts]


def test_unnamed_players_are_named_after_the_file_and_seat(tmp_path):
    reading = read_text(tmp_path, edited(STEAL, "Bob", "", "Cy", ""), "club.phh.txt")
    assert nets(reading.tables["holdem"]) == {"Ann": -1, "club/1": -2, "club/2": 3}


def test_an_unknown_board_decides_no_showdown(tmp_path):
    assert read_text(tmp_path, edited(PHH, "db 4h", "db ??")).files[0].skipped == {
        "a showdown whose winner is not logged": 1
    }


@pytest.mark.parametrize(("number", "copies"), [("'Hand 12'", 0), ("48120033571", 1)])
def test_a_hands_name_is_not_unique_at_its_venue(tmp_path, number, copies):
    hand = f"{STEAL}venue = 'Club'\nhand = {number}\n"
    others = [edited(hand, "Cy", "Di"), edited(hand, "cbr 6", "cbr 7"), hand]
    reading = read_text(tmp_path, "".join(f"[{at}]\n{text}" for at, text in enumerate([hand, *others])))
    assert (reading.problems, reading.totals["hands_read"], reading.totals["hands_duplicate"]) == (
        [],
        4 - copies,
        copies,
    )


def test_a_rooms_hand_and_its_conversion_count_once(tmp_path):
    kibitz.convert(read_text(tmp_path, edited(STARS, "#1001", "#48120033571")), tmp_path / "phh", to="phh")
    reading = kibitz.read(tmp_path)
    assert (reading.problems, reading.totals["hands_duplicate"], nets(reading.tables["holdem"])) == ([], 1, NETS)


def test_the_hands_of_two_matches_all_count(tmp_path):
    for seed in (1, 2):
        kibitz.match("holdem", ["baseline"] * 2, games=20, seed=seed, logs=tmp_path / "apart", log_format="phh")
    texts = [file.read_text() for file in (tmp_path / "apart").iterdir()]
    joined = read_text(tmp_path, "".join(texts))
    assert (joined.problems, joined.totals["hands_read"]) == ([], 40)
    (converted,) = kibitz.convert(kibitz.read(tmp_path / "apart"), tmp_path / "converted", to="phh")
    assert len(rtoml.load(converted)) == kibitz.read(converted).totals["hands_read"] == 40


@pytest.mark.slow
@pytest.mark.parametrize("heading", ["[{}]\n", '["hand {}"] # a note\n\n', ""])
def test_a_long_file_is_read_in_blocks(tmp_path, monkeypatch, heading):
    monkeypatch.setattr(blocks, "BLOCK_SIZE", 2000)
    monkeypatch.setattr(blocks, "_WINDOW", 700)
    sizes, loads = [], rtoml.loads
    monkeypatch.setattr(rtoml, "loads", lambda text: sizes.append(len(text)) or loads(text))
    hands = [f"{heading.format(at)}{STEAL}_a = '''\n[flop]\nslow\n'''\n" for at in range(51)]
    text = "".join(hands[:50]) + edited(hands[50], "min_bet = 2", "min_bet = ?")
    reading = kibitz.read(put(tmp_path, {"long.phhs": text}))
    assert (reading.totals["hands_read"], [one.excerpt for one in reading.problems]) == (50, ["min_bet = ?"])
    assert max(sizes) < 2500


ROOM = """\
game holdem no-limit
seat 0 "Ann"
seat 1 "Bob"
seat 2 "Cy"
hand no-limit button 2 blinds 1 4
deal 0 ?? ?? stack 100
deal 1 ?? ?? stack {}
deal 2 ?? ?? stack 100
0 posts small blind 1
1 posts big blind {}
{}
"""
REFUSED = {
    "a move out of turn": (100, 4, "0 folds\n2 folds\n1 takes back 3\n1 wins 2\npot 2"),
    "a bet or raise of this size": (100, 4, "2 raises to 5\n0 folds\n1 folds\n2 takes back 1\n2 wins 9\npot 9"),
    "a move by a player who is all-in": (4, 4, "2 calls 4\n0 folds\n1 folds\n2 wins 9\npot 9"),
    "a call of more than the highest bet": (
        *(2, 2),
        "2 calls 4\n0 calls 3\nflop 2C 7D KS\n0 bets 4\n2 folds\nturn 9H\nriver 3S\n0 takes back 4\n0 wins 10\npot 10",
    ),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_hand_that_others_could_not_replay_is_refused(tmp_path, cause):
    reading = read_text(tmp_path, ROOM.format(*REFUSED[cause]))
    with pytest.raises(UsageError, match=rf"log.txt:\d+: the phh format cannot hold {cause}"):
        kibitz.convert(reading, tmp_path / "out", to="phh")


def test_a_straddle_beside_the_button_is_read_back_as_one(tmp_path):
    text = (
        edited(STEAL, "[1, 2, 0]", "[2, 4, 0]", "'p3 cbr 6', 'p1 f', 'p2 f'", "'p3 f', 'p1 f'")
        + "_no_small_blind = true"
    )
    again = kibitz.read(*kibitz.convert(read_text(tmp_path, text), tmp_path / "out", to="phh"))
    assert again.tables["holdem"]["posts"].select("kind", "amount").rows() == [("big blind", 2), ("straddle", 4)]
