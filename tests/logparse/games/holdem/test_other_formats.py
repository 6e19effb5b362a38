"""PHH, ACPC, PokerNow, Poki and a plugin's hands."""

from datetime import UTC, datetime
from decimal import Decimal

import pytest

import kibitz
from tests.logparse.games.holdem.hands import PHH, STARS, edited, nets, play_of, read_each, read_text

SIDE_POT = {"Ann": 10, "Bob": 40, "Cy": -50}
HEADS_UP = """\
variant = 'FT'
antes = [0, 5]
blinds_or_straddles = [0.5, 1]
small_bet = 1
big_bet = 2
starting_stacks = [inf, inf]
actions = ['d dh p1 ????', 'd dh p2 ????', 'p2 cbr 2', 'p1 f']
players = ['big', 'small']
year = 2009
month = 7
day = 1
time = 00:00:01
time_zone = 'America/New_York'
"""
UNKNOWN = edited(PHH, "KsKh", "????", "QsQh", "????")
ACPC = "State:0:f:2c3c|4d5d:{0}|-{0}:a|b\nSTATE:1:{1}:2c3c|AdAh/7s8sJd/Qh/Kc:-{2}|{2}:b|a\n"
NOW = [
    '-- starting hand #1 (id: k3x9)  (No Limit Texas Hold\'em) (dealer: "A "x" @ 1 @ id1") --',
    'Player stacks: #2 "A "x" @ 1 @ id1" (50.50) | #5 "B @ id2" (80) | #7 "C @ id3" (20)',
    "Your hand is 10♥, A♠",
    '"B @ id2" posts a small blind of 1',
    '"C @ id3" posts a big blind of 2',
    '"A "x" @ 1 @ id1" posts a missing small blind of 1',
    '"A "x" @ 1 @ id1" posts a missed big blind of 2',
    '"A "x" @ 1 @ id1" raises to 49.50 and go all in',
    'The player "D @ id4" requested a seat.',
    '"B @ id2" calls 49.50',
    '"C @ id3" folds',
    '"B @ id2" chooses to  run it twice.',
    '"B @ id2" shows a A♠, 10♥.',
    '"A "x" @ 1 @ id1" shows a 9♣, 9♦.',
    "Flop:  [2♣, 7♦, K♠]",
    "Turn: 2♣, 7♦, K♠ [3♥]",
    "River: 2♣, 7♦, K♠, 3♥ [4♦]",
    "Flop (second run):  [A♦, 5♣, J♠]",
    "Turn (second run): A♦, 5♣, J♠ [6♥]",
    "River (second run): A♦, 5♣, J♠, 6♥ [Q♦]",
    '"A "x" @ 1 @ id1" collected 51 from pot with Pair, 9\'s (combination: 9♣, 9♦, K♠, 7♦, 4♦)',
    '"B @ id2" collected 51 from pot with Pair, A\'s on the second run  (combination: A♠, A♦, Q♦, J♠, 10♥)',
    "-- ending hand #1 --",
    '"C @ id3" shows a 8♦.',
]
NOW_NETS = {'A "x" @ 1 @ id1': Decimal("0.5"), "B @ id2": Decimal("1.5"), "C @ id3": -2}
SHORT_RAISE = "Cy: bets $9\nAnn: raises $1 to $10\nCy: calls $1"
POKI = "Al blinds $1\nBo blinds $3\nAl raises ${}\nBo calls $1\nFLOP: 2c 7d Ks $8\nBo bets $1\nAl folds\nBo wins $9\n"


def pokernow(entries, order=lambda number: 170000000000000 + number):
    quoted = (entry.replace('"', '""') for entry in entries)
    rows = [f'"{entry}",2024-01-02T03:04:05.678Z,{order(number)}\n' for number, entry in enumerate(quoted)]
    return "entry,at,order\n" + "".join(reversed(rows))


def renumbered(hand_id):
    return [entry.replace("k3x9", hand_id) for entry in NOW]


SOUND = {
    "a side pot from the cards": (PHH, SIDE_POT),
    "finishing stacks": (PHH + "finishing_stacks = [110, 60.0, 50]", SIDE_POT),
    "winnings less a rake": (UNKNOWN + "winnings = [58.5, 59.25, 0]", {"Ann": 8.5, "Bob": 39.25, "Cy": -50}),
    "a muck loses": (
        edited(PHH, '"p3 cc",\n]', '"p3 cc", "p3 sm -", "p1 sm", "p2 sm AsAh"]'),
        {"Ann": -50, "Bob": 40, "Cy": 10},
    ),
    "heads-up lists in reverse": (HEADS_UP, {"big": -6, "small": 6}),
    "joined files": (PHH + HEADS_UP.rstrip() + HEADS_UP, SIDE_POT | {"big": -12, "small": 12}),
    "tables": (
        f"[1]\n{PHH}\n[2] # again\n{PHH}\n[2._notes]\nmood = 1",
        {name: 2 * net for name, net in SIDE_POT.items()},
    ),
    "inline tables": (
        "a = {%s}\nb = {%s}\n" % ((", ".join(HEADS_UP.splitlines()),) * 2),
        {"big": -12, "small": 12},
    ),
    "a list of tables": (f"[[hands]]\n{HEADS_UP}[[hands]]\n{HEADS_UP}", {"big": -12, "small": 12}),
    "tables that were joined": (f"[1]\n{HEADS_UP}[1]\n{HEADS_UP}[2]\n{HEADS_UP}", {"big": -18, "small": 18}),
    "a title and a fence": (f"Tuesday's hand\n```\n{PHH}```\n", SIDE_POT),
    "one name twice": (edited(PHH, '"Cy"', '"Ann"'), {"Ann#0": 10, "Bob": 40, "Ann#1": -50}),
    "acpc in capitals": (ACPC.format(5, "rc/cc/rc/cc", 40).upper(), {"A": 45, "B": -45}),
    "acpc in lower case": (ACPC.format(5, "rc/cc/cc/cc", 20).lower(), {"a": 25, "b": -25}),
    "poki in capitals": (POKI.format(3).upper().replace(" ", "\t"), {"AL": -4, "BO": 4}),
    "acpc limit": (ACPC.format(5, "rc/cc/rc/cc", 40), {"a": 45, "b": -45}),
    "acpc other stakes": (ACPC.format(1, "r6c/r400c//", 400), {"a": 401, "b": -401}),
    "acpc tie": ("State:0:ccc/ccc/ccc/ccc:2c3c|2d3d|2h3h/AsKsQs/Js/Ts:0|0|0:a|b|c\n", dict.fromkeys("abc", 0)),
    "pokernow": (pokernow(NOW), NOW_NETS),
    "pokernow after a spreadsheet": (pokernow(renumbered("z"), lambda _: "1.7E+14"), NOW_NETS),
    "poki raise as paid": (POKI.format(3), {"Al": -4, "Bo": 4}),
    "poki raise as by": (POKI.format(1), {"Al": -4, "Bo": 4}),
}
BROKEN = {
    "not TOML": (edited(PHH, "min_bet = 2", "min_bet = = 2"), 4, "this is not TOML"),
    "too few antes": (edited(PHH, "[0, 0, 0]", "[0, 0]"), 2, "`antes` to be a list of 3 amounts"),
    "a stack in words": (edited(PHH, "20,", "'lots',"), 5, "found 'lots'"),
    "a strange action": (edited(PHH, "p3 cbr 50", "p3 raise 50"), 10, "in the action 'p3 raise 50'"),
    "no such player": (edited(PHH, "p3 cbr", "p0 cbr"), 10, "no such seat"),
    "stacks that do not add up": (PHH + "finishing_stacks = [110, 29, 50]", 1, "31 is missing"),
    "unfinished": (PHH[: PHH.index('  "d db 4h')] + "]", 1, "the hand is cut off"),
    "acpc results": ("State:0:rc/cc/rc/cc:2c3c|AdAh/7s8sJd/Qh/Kc:-40|30:a|b\n", 1, "10 is missing"),
    "acpc card": ("State:0:f:2c3x|4d5d:5|-5:a|b\n", 1, "expected a suit"),
    "acpc card twice": ("State:0:f:2c3c|2c5d:5|-5:a|b\n", 1, "the 2c is in play twice"),
    "pokernow cut off": (pokernow(renumbered("y")[:12]), 13, "no `ending hand`"),
    "pokernow lost call": (pokernow([one for one in renumbered("x") if " calls " not in one]), 3, "does not balance"),
    "poki cut off": (POKI.format(3).removesuffix("Bo wins $9\n"), 7, "nobody wins"),
}
SKIPPED = {
    "Omaha": pokernow([edited(NOW[0], "No Limit Texas Hold'em", "Pot Limit Omaha Hi"), *NOW[1:]]),
    "Kuhn or Leduc poker": "State:0:rc/cc:Ks|Qh/As:3|-3:a|b\n",
    "short-deck hold'em": edited(PHH, '"NT"', '"NS"'),
    "a showdown whose winner is not logged": UNKNOWN,
    "an ACPC player's own view": "MATCHSTATE:0:7::TdAs|\nMATCHSTATE:0:7:r:TdAs|\n",
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    return read_each(
        tmp_path_factory.mktemp("others"), SKIPPED | {name: one[0] for name, one in (SOUND | BROKEN).items()}
    )


@pytest.mark.parametrize("name", SOUND)
def test_nets(read, name):
    assert (read[name].problems, read[name].nets) == ([], SOUND[name][1])


@pytest.mark.parametrize("name", BROKEN)
def test_errors(read, name):
    (problem,) = read[name].problems
    assert (problem.severity, problem.line, read[name].account.hands_broken) == ("error", BROKEN[name][1], 1)
    assert BROKEN[name][2] in problem.message


@pytest.mark.parametrize("reason", SKIPPED)
def test_skipped(read, reason):
    assert (read[reason].account.skipped, read[reason].problems) == ({reason: 1}, [])


def test_what_is_inferred(read):
    assert read["a side pot from the cards"].tables["actions"]["line"].to_list() == [10, 11, 12, 14, 15, 17, 18, 20, 21]
    assert read["heads-up lists in reverse"].deal["time"] == datetime(2009, 7, 1, 4, 0, 1, tzinfo=UTC).timestamp()
    assert [read["acpc limit"].deal[key] for key in ("limit", "big_blind", "big_bet")] == ["fixed limit", 10, 20]
    assert [read["acpc other stakes"].deal[key] for key in ("limit", "small_blind", "big_blind")] == ["no limit", 1, 2]
    assert read["acpc other stakes"].tables["seats"]["stack"].to_list() == [400] * 4
    assert read["pokernow"].tables["seats"]["seen_dealt"].to_list() == [False, True, False]
    assert read["pokernow"].tables["shows"]["cards"].to_list()[-1] == ["8D"]


def test_a_name_that_is_cut_off_makes_no_new_player(tmp_path):
    reading = read_text(tmp_path, ACPC.format(5, "rc/cc/rc/cc", 40).replace("|a\n", "|al").replace(":a|", ":alice|"))
    assert nets(reading.tables["holdem"]) == {"alice": 5, "b": -5}
    assert "cut off" in reading.problems[0].message


PLUGIN = """
from decimal import Decimal
from cardtable.rules.cards import Card
from logparse.grammar import Records, decimal, record
from logparse.plugins import HoldemHand, HoldemMove as Move, hand_format

def describe(shove):
    size, cards = shove["size"], lambda names: [Card.named(name) for name in names.split()]
    return HoldemHand(
        players=["Ann", "Bob"],
        stacks=[size, 50],
        dealt={0: cards("AS AH"), 1: cards("KS KH")},
        unit="EUR",
        moves=[
            Move(0, "posts small blind", Decimal("0.5")),
            Move(1, "posts big blind", 1 if size > 1 else 1.0),
            Move(0, "raises to", size),
            Move(1, "calls", size - 1),
            *(Move(None, "deals", cards=cards(street)) for street in ("2C 7D 9C", "3D", "4H")),
        ],
    )

FORMAT = hand_format("shoves", "", HoldemHand, Records(record(dict, "shove {size}", size=decimal(2))), describe)
"""


def test_a_plugins_hands_are_settled_by_the_cards(tmp_path):
    (tmp_path / "plugin.py").write_text(PLUGIN)
    (tmp_path / "log.txt").write_text("shove 10.25\nshove 1\nshove 20\n")
    reading = kibitz.read(tmp_path / "log.txt", plugins=[tmp_path / "plugin.py"])
    assert nets(reading.tables["holdem"]) == {"Ann": Decimal("30.25"), "Bob": Decimal("-30.25")}
    assert [(one.line, one.message[-9:]) for one in reading.problems] == [(2, "found 1.0")]


@pytest.mark.parametrize(
    ("zone", "hour"), [("time_zone_abbreviation = 'PDT'", 7), ("time_zone_abbreviation = 'ET'", 4), ("", 0)]
)
def test_a_phh_time_is_in_its_zone(tmp_path, zone, hour):
    reading = read_text(tmp_path, edited(HEADS_UP, "time_zone = 'America/New_York'", zone))
    assert reading.tables["holdem"]["deals"]["time"][0] == datetime(2009, 7, 1, hour, 0, 1, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(("old", "new"), [("New_York", "Gotham"), ("month = 7", "month = 13")])
def test_a_phh_time_that_cannot_be_read_is_a_warning(tmp_path, old, new):
    reading = read_text(tmp_path, edited(HEADS_UP, old, new))
    assert reading.tables["holdem"]["deals"]["time"].to_list() == [None]
    assert [(one.severity, "cannot read" in one.message) for one in reading.problems] == [("warning", True)]


def test_hands_with_one_number_at_two_tables_both_count(tmp_path):
    hands = (
        f"[{n}]\n{HEADS_UP}venue = 'Club'\nhand = 20090701\ntable = {table}\n" for n, table in enumerate([1, 2, 1])
    )
    reading = read_text(tmp_path, "".join(hands))
    assert (reading.totals["hands_read"], reading.totals["hands_duplicate"]) == (2, 1)


def test_unknown_board_cards_are_kept_where_a_format_can(tmp_path, cli):
    play = "'p2 cc', 'p1 cc', 'd db 3c????', 'p1 cc', 'p2 cc', 'd db ??', 'p1 cbr 2', 'p2 f'"
    text = edited(HEADS_UP, "'p2 cbr 2', 'p1 f'", play, "p1 ????", "p1 AsKs", "[0, 5]", "[0, 0]")
    reading = read_text(tmp_path, text)
    assert reading.tables["holdem"]["boards"]["cards"].to_list() == [["3C"], []]
    for log_format in ("kibitz", "phh"):
        assert play_of(kibitz.read(*kibitz.convert(reading, tmp_path / log_format, to=log_format))) == play_of(reading)
    with pytest.raises(kibitz.UsageError, match="a board card that is not known"):
        kibitz.convert(reading, tmp_path / "stars", to="pokerstars")
    assert cli("review", tmp_path / "log.txt", "--budget", 0.05, "--workers", 1).status == 0


def test_a_hand_that_phh_does_not_allow_is_left_out_with_its_cause(tmp_path, cli):
    short_raise = edited(STARS, "#1001", "#1002", "Cy: checks\nAnn: bets $10\nCy: calls $10", SHORT_RAISE)
    read_text(tmp_path, STARS + short_raise)
    ran = cli("convert", tmp_path / "log.txt", "--to", "phh", "-o", tmp_path / "out", "--json")
    (refusal,) = ran.json["refused"]
    assert "log.txt:49: the phh format cannot hold a bet or raise of this size" in refusal
    assert "Hands left out in all: 1" in ran.err
    assert kibitz.read(tmp_path / "out").totals["hands_read"] == 1
