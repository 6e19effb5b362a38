"""Formats of one's own, the examples, and the tutorial that shows them."""

import re
import subprocess
import sys
from importlib.metadata import EntryPoint

import pytest

import kibitz
from logparse.formats import registry
from tests.logparse.logs import put, rows
from tests.support import EXAMPLES, ROOT, SAMPLES

COLUMNS = EXAMPLES / "club_columns.py"
PLUGIN, NIGHT = EXAMPLES / "club_sheets.py", EXAMPLES / "club_night.txt"


@pytest.mark.slow
def test_one_file_gets_detection_statistics_and_a_report(cli, tmp_path):
    result = cli("stats", NIGHT, "--plugin", PLUGIN, "--json").json
    players = result["games"]["ohhell"]["players"]
    assert {name: (its["exact_bids"], its["score"]) for name, its in players.items()} == {
        "Ann": (1, 11 + 0),
        "Bob": (2, 10 + 12),
        "Cy": (1, 0 + 10),
    }
    assert (result["problems"], result["totals"]["stray_lines"]) == ([], 1)
    assert cli("report", NIGHT, "--plugin", PLUGIN, "-o", tmp_path / "report.html").status == 0
    assert "club-sheets" in (tmp_path / "report.html").read_text()
    assert "-> Sheet(table=1" in cli("formats", "--check", NIGHT, "--plugin", PLUGIN).out


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("AS 4S", "AS 4X", 6, "expected a card such as TS in a trick, found '4X'"),
        ("Ann leads", "Dee leads", 3, "Dee leads, but has not bid"),
        ("3D KD 2H", "3D KD", 3, "expected 3 cards in trick 2, found 2"),
        ("3D KD 2H", "3D KD 4S", 3, "the 4S in trick 2 has been played before"),
        ("4S 9S\n  3D KD", "KD 9S\n  3D 4S", 3, "the KD in trick 1 does not follow suit, though its player could"),
        ("Table 1, clubs", "Tible 1, clubs", 10, "expected 'Table', found 'Tible'"),
    ],
)
@pytest.mark.parametrize("plugin", [PLUGIN, COLUMNS])
def test_a_bad_record_costs_only_its_hand(tmp_path, plugin, old, new, line, message):
    reading = kibitz.read(put(tmp_path, {"night.txt": NIGHT.read_text().replace(old, new)}), plugins=[plugin])
    assert [(one.line, one.message) for one in reading.problems] == [(line, message)]
    assert (reading.files[0].hands_read, reading.files[0].hands_broken) == (1, 1)


def edited(tmp_path, old, new):
    """A changed copy of the example, and the number of the line changed."""
    before, found, after = PLUGIN.read_text().partition(old)
    assert found
    return put(tmp_path, {"mine.py": before + new + after}) / "mine.py", before.count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new", "status", "message"),
    [
        ("def describe(", "def describe((", 2, "mine.py:{line}: SyntaxError"),
        ('"{player} {tricks}"', '"{player}"', 2, "mine.py:{line}: ValueError: the template"),
        ("FORMAT =", "FORM =", 2, "a plugin must set FORMAT"),
        ('"club-sheets"', '"kibitz"', 2, "there is already a format named 'kibitz'"),
        ('integer("a bid")', "integer().convert(lambda n: n / 0, None)", 2, "mine.py:{line}: ZeroDivisionError"),
        (
            "    leader: str",
            "    first: str",
            2,
            "Sheet takes table, trump, bids, first, tricks, but the template gives",
        ),
        ('integer("a bid")', "integer", 2, "mine.py:{line}: TypeError: expected a grammar such as integer()"),
        ("{leader} leads", "{leader} led", 1, "as club-sheets, line 5, column 5: expected 'led', found 'leads'"),
        ('start="Table "', 'start="Board "', 1, "as club-sheets, no line starts with a match of 'Board '"),
        ("sheet.table", "sheet.tible", 1, "mine.py:{line}: AttributeError"),
        ("leader=players.index(sheet.leader)", "leader=7", 1, "expected a leader from 0 to 2, found 7"),
        ("tricks=sheet.tricks", "tricks=[[1, 2, 99]]", 1, "expected a Card, found 99"),
    ],
)
def test_a_fault_in_a_plugin_is_a_message(cli, tmp_path, old, new, status, message):
    plugin, line = edited(tmp_path, old, new)
    ran = cli("stats", NIGHT, "--plugin", plugin)
    assert ran.status == status
    assert message.format(line=line) in ran.err


def test_a_store_reads_again_what_a_changed_plugin_read(cli, tmp_path):
    def parsed(plugin):
        return cli("parse", NIGHT, "--plugin", plugin, "-o", tmp_path / "store", "--json").json["files_parsed"]

    shouting, _ = edited(tmp_path, "players=players", "players=[name.upper() for name in players]")
    assert [parsed(PLUGIN), parsed(PLUGIN), parsed(shouting)] == [1, 0, 1]
    assert set(kibitz.read(tmp_path / "store").tables["ohhell"]["seats"]["player"]) == {"ANN", "BOB", "CY"}


def test_an_installed_format_needs_no_option(monkeypatch, request):
    point = EntryPoint("club", "examples.club_sheets:FORMAT", registry.ENTRY_POINTS)
    monkeypatch.setattr(registry, "entry_points", lambda group: [point] * (group == "kibitz.formats"))
    registry._entries.cache_clear()
    request.addfinalizer(registry._entries.cache_clear)
    assert kibitz.read(NIGHT).files[0].format == "club-sheets"


GIN_PLUGIN = """
from logparse.grammar import Records, integer, one_of, record
from logparse.plugins import CARD, GinHand, GinMove, hand_format

MOVE = record(GinMove, "{seat} {verb}{card}", seat=integer(), verb=one_of(["draws", "discards", "knocks"]),
              card=(" " >> CARD).optional())
HAND = record(dict, "{dealt} up {upcard}: {moves} for {points}", dealt=CARD.sep_by(" ").sep_by("/"), upcard=CARD,
              moves=MOVE.sep_by(", "), points=integer())
FORMAT = hand_format("one-line", "", GinHand, Records(HAND),
                     lambda hand: GinHand(players=["Ann", "Bob"], starter=0, winner=0, **hand))
"""


def test_gin_hands_are_described_too(tmp_path):
    deal = "AC 2C 3C 7D 7H 7S KC KD KS 9H/4C 5D 6H 8S 9C TD JH QS 2D 3H up AD: 0 draws AD, 0 discards"
    put(tmp_path, {"mine.py": GIN_PLUGIN, "gin.txt": f"{deal} 9H, 0 knocks for 62\n{deal} 4C, 0 knocks for 1\n"})
    reading = kibitz.read(tmp_path, plugins=[tmp_path / "mine.py"])
    assert reading.tables["gin"]["results"].select("ending", "winner", "points").rows() == [("knock", 0, 62)]
    assert [(one.line, one.message) for one in reading.problems] == [(2, "player 0 does not hold the 4C")]


def test_a_plugin_spells_cards_and_gives_times_its_own_way(tmp_path):
    plugin = GIN_PLUGIN.replace("import CARD, ", "import cards_spelled, ").replace(
        "MOVE =", 'from datetime import datetime\nCARD = cards_spelled("{rank} of {suit}", suits="♣♦♥♠")\nMOVE =', 1
    )
    plugin = plugin.replace("**hand))", "time=datetime(1970, 1, 2), **hand), card=CARD)")
    deal = "AC 2C 3C 7D 7H 7S KC KD KS 9H/4C 5D 6H 8S 9C TD JH QS 2D 3H up AD: 0 draws AD, 0 discards"
    text = "".join(f"{deal} {card}, 0 knocks for 62\n" for card in ("9H", "4C", "9 of hearts"))
    text = re.sub(r"\b(\w)([CDHS])\b", lambda card: f"{card[1]} of {'♣♦♥♠'['CDHS'.index(card[2])]}", text)
    reading = kibitz.read(put(tmp_path, {"mine.py": plugin, "gin.txt": text}), plugins=[tmp_path / "mine.py"])
    assert reading.tables["gin"]["deals"]["time"].to_list() == [86400]
    assert [one.message for one in reading.problems] == [
        "player 0 does not hold the 4 of ♣",
        "expected 'for' or a card such as T of ♠, found '9 of hearts'",
    ]


@pytest.mark.slow
def test_reading_one_format_imports_no_other(tmp_path):
    put(tmp_path, {"ann.csv": 'time,pos,bid,score,first,trump,tricks\n5,0,1,11,0,C,"SA,S2,S3,S4"\n'})
    code = "import sys; from logparse.pipeline.reading import read; "
    code += "print(read(sys.argv[1:]).files[0].hands_read, *sys.modules)"
    hands, *modules = subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).split()
    loaded = {name.rpartition(".formats.")[2] for name in modules if re.match(r"logparse\.games\.\w+\.formats\.", name)}
    assert (hands, loaded) == ("1", {"monash", "others", "sheet_headings"})  # the last two recognise other formats
    assert not {f"logparse.games.{game}.replay" for game in ("gin", "cribbage", "holdem")} & set(modules)


def test_each_entry_leads_to_the_format_of_its_name():
    assert [one.name for one in registry.Formats()] == list(registry.Formats().entries)


def test_the_guides_code_is_the_examples():
    guide = (ROOT / "docs/plugins.md").read_text()
    blocks = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    assert [block in PLUGIN.read_text() + COLUMNS.read_text() for block in blocks] == [True] * 3
    assert NIGHT.read_text() in guide


def test_columns_are_read_in_bulk_and_give_what_hands_do(cli):
    assert rows(kibitz.read(NIGHT, plugins=[COLUMNS]), without=()) == rows(
        kibitz.read(NIGHT, plugins=[PLUGIN]), without=()
    )
    assert "club-columns\ndict: compiled" in cli("formats", "--explain", "--plugin", COLUMNS).out


def test_gin_is_described_in_columns_too(tmp_path):
    columns = GIN_PLUGIN.replace("hand_format", "column_format").partition("lambda hand")[0]
    columns += 'lambda hands: hands.with_columns(players=["Ann", "Bob"], starter=0, winner=0))'
    deal = "AC 2C 3C 7D 7H 7S KC KD KS 9H/4C 5D 6H 8S 9C TD JH QS 2D 3H up AD: 0 draws AD, 0 discards"
    text = f"{deal} 9H, 0 knocks for 62\n{deal} 4C, 0 knocks for 1\n{deal} 9H, 7 knocks for 1\n{deal}, 0 knocks for 1"
    put(tmp_path, {"hands.py": GIN_PLUGIN, "columns.py": columns, "gin.txt": text})
    slow, fast = (kibitz.read(tmp_path, plugins=[tmp_path / f"{name}.py"]) for name in ("hands", "columns"))
    assert (rows(fast), fast.problems) == (rows(slow), slow.problems)
    assert [one.message for one in fast.problems][1:] == [
        "expected a seat from 0 to 1, found 7",
        "expected a Card, found None",
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('game="table"', 'table="table"', "OhHellHand has no field 'table'"),
        ("        players=players,\n", "", "OhHellHand needs a column 'players'"),
        ("return sheets.select", "return sheets.head(1).select", "a row for each that it was given"),
    ],
)
def test_a_fault_in_the_columns_is_a_message(cli, tmp_path, old, new, message):
    put(tmp_path, {"mine.py": COLUMNS.read_text().replace(old, new)})
    ran = cli("stats", NIGHT, "--plugin", tmp_path / "mine.py")
    assert (ran.status, message in ran.err) == (2, True)


GIN_LINES, GIN_NIGHT = EXAMPLES / "gin_lines.py", (EXAMPLES / "gin_night.txt").read_text()


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("discards KC", "discards KD", (6, "player 0 does not hold the KD")),
        ("draws AC", "draws 1C", (5, "expected a card such as TS, found '1C'")),
    ],
)
def test_a_format_of_transcripts_reports_a_fault_on_its_own_line(tmp_path, old, new, problem):
    put(tmp_path, {"Ann_vs_Bob.txt": GIN_NIGHT.replace(old, new) + GIN_NIGHT})
    reading = kibitz.read(tmp_path, plugins=[GIN_LINES])
    assert [(one.line, one.message) for one in reading.problems] == [problem]
    assert reading.tables["gin"]["results"].select("line", "winner", "points").rows() == [(16, 0, 46)]
    assert reading.tables["gin"]["seats"]["player"].to_list() == ["Ann", "Bob"]


def test_a_seat_that_the_game_lacks_never_reaches_its_kernels(cli, tmp_path):
    put(tmp_path, {"mine.py": GIN_LINES.read_text().replace('"South": 1', '"South": 7'), "night.txt": GIN_NIGHT})
    ran = cli("stats", tmp_path / "night.txt", "--plugin", tmp_path / "mine.py")
    assert (ran.status, "`seat` in the frame 'steps' must be from 0 to 1, not 7" in ran.err) == (2, True)


AS_A_PLUGIN = """
from dataclasses import replace
from logparse.formats.registry import Formats
from logparse.plugins.transcripts import FormatEntry

OURS = Formats().entries[{name!r}]
FORMAT = FormatEntry.of(replace(OURS.load(), name="mine"), OURS.recognises)
"""


@pytest.mark.parametrize("folder", sorted(SAMPLES.glob("*-*")), ids=lambda folder: folder.name)
def test_each_of_our_formats_reads_the_same_as_a_plugin(folder, tmp_path):
    ours = kibitz.read(folder)
    plugin = put(tmp_path, {"mine.py": AS_A_PLUGIN.format(name=ours.files[0].format)}) / "mine.py"
    theirs = kibitz.read(folder, plugins=[plugin])
    assert ({file.format for file in theirs.files}, rows(theirs), theirs.totals) == ({"mine"}, rows(ours), ours.totals)
