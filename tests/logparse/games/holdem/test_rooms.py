"""The rooms other than PokerStars: one hand in each one's words, and real files against independent figures."""

import json
import warnings
from decimal import Decimal

import polars as pl
import pytest

import kibitz
from kibitz.jobs.converting import convert
from logparse.formats.registry import Formats
from logparse.pipeline.corpus import scan
from tests.logparse.games.holdem.hands import NETS, STARS, edited, nets, play_of, read_text
from tests.logparse.games.holdem.room_hands import IGNITION, IPOKER, NAMED, PARTY, POKER888, WINAMAX, WPN
from tests.support import ROOT, oracle


@pytest.mark.slow
@pytest.mark.parametrize("room", NAMED)
def test_a_hand_is_the_same_in_every_rooms_words(tmp_path, room):
    reading = read_text(tmp_path, NAMED[room])
    assert (reading.files[0].format, reading.problems, reading.totals["stray_lines"]) == (room, [], 0)
    assert play_of(reading) == play_of(read_text(tmp_path, STARS))
    unit = {"winamax": "EUR", "ipoker": "GBP"}.get(room, "USD")
    assert reading.tables["holdem"]["deals"].select("time", "unit", "button").row(0) == (1719856800, unit, 0)


def test_every_rooms_sentences_are_read_in_bulk():
    for room in [*NAMED.keys() - {"ipoker"}, "ignition", "pokerstars"]:
        (grammar,) = Formats()[room].grammars("")
        assert "read by parsy" not in grammar.explain()


def test_a_room_can_be_added_in_one_file(tmp_path):
    reading = kibitz.read(ROOT / "examples/full_tilt.txt", plugins=[ROOT / "examples/full_tilt.py"])
    assert (reading.problems, reading.tables["holdem"]["deals"]["time"].item()) == ([], 1719856800)
    assert play_of(reading) == play_of(read_text(tmp_path, STARS))


def test_ignitions_opponents_are_nobody_in_particular(tmp_path):
    reading = read_text(tmp_path, IGNITION)
    assert reading.problems == []
    assert nets(reading.tables["holdem"]) == {"(hero)": 38, "(field)": -41}
    assert reading.tables["holdem"]["seats"]["seen_dealt"].to_list()[0]


def test_one_name_in_two_rooms_is_two_players_unless_it_is_aliased(tmp_path):
    (tmp_path / "a.txt").write_text(POKER888)
    (tmp_path / "b.txt").write_text(edited(WINAMAX, "Bob", "Robert"))
    players = kibitz.statistics(kibitz.read(tmp_path))["holdem"].as_json()["players"]
    assert {"Ann (888poker)", "Ann (Winamax)", "Bob", "Robert"} < set(players)
    for aliases in ({"Ann": "me"}, {"Ann (888poker)": "me", "Ann (Winamax)": "me"}):
        players = kibitz.statistics(kibitz.read(tmp_path, aliases=aliases))["holdem"].as_json()["players"]
        assert {unit: Decimal(net) for unit, net in players["me"]["net"].items()} == {"USD": 38, "EUR": 38}


SAME_MONEY = {
    "the uncalled bet in the winnings": edited(POKER888, "$78", "$84"),
    "the sign after the amount": edited(POKER888, "[$10]", "[10,00 $]", "( $100 )", "( 1 000 $ )"),
    "chat that quotes a bet": edited(PARTY, "Bob folds\n", "Bob folds\nBob: Ann bets [$50 USD]\n"),
    "winnings only in the summary": edited(
        WPN, "Ann collected $78.00 from main pot\n", "", "Fee $0.25\n", "Fee $0.25\nSeat 1: Ann showed and won $78.00\n"
    ),
    "all on one line": IPOKER.replace("\n", ""),
    "a bare ampersand": edited(IPOKER, "Vesta", "Sit & Go"),
}


@pytest.mark.parametrize("name", SAME_MONEY)
def test_other_ways_to_say_the_same(tmp_path, name):
    reading = read_text(tmp_path, SAME_MONEY[name])
    assert (nets(reading.tables["holdem"]), reading.problems) == (NETS, [])


BOMB = '<!DOCTYPE a [<!ENTITY big "xxxxxxxxxx">]>\n<session'
BROKEN = {
    "an unknown line with money": (edited(POKER888, "Bob folds", "Bob folds\nBob tips [$1]"), 16, "expected"),
    "too large a rake": (edited(POKER888, "$78", "$50"), 2, "does not balance"),
    "more than was paid": (edited(PARTY, "$78", "$88"), 1, "does not balance"),
    "cut off": (WINAMAX[: WINAMAX.index("*** SHOW")], 23, "cut off"),
    "an unknown action": (edited(IPOKER, 'type="23"', 'type="99"'), 5, "'99', which is not known"),
    "an entity": (edited(IPOKER, "<session", BOMB, 'name="Bob"', 'name="&big;"'), 9, "not XML"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_hand_is_an_error_with_its_place(tmp_path, name):
    text, line, words = BROKEN[name]
    reading = read_text(tmp_path, text)
    (problem,) = reading.problems
    assert (reading.hands("holdem"), problem.severity, problem.line) == (0, "error", line)
    assert words in problem.message


@pytest.mark.parametrize("room", NAMED)
def test_other_games_are_counted_by_name(tmp_path, room):
    reading = read_text(tmp_path, NAMED[room].replace("Holdem", "Omaha").replace("Hold'em", "Omaha"))
    assert (reading.files[0].skipped, reading.problems) == ({"Omaha": 1}, [])


def test_a_stack_that_falls_between_two_hands_is_a_warning(tmp_path):
    later = POKER888[: POKER888.index("Seat 1: Ann")].replace("1001", "1002").replace(":00:00", ":00:30")
    later = edited(later, "Seat 1 is", "Seat 3 is") + (
        "Seat 1: Ann ( $120 )\nSeat 3: Bob ( $200 )\nSeat 4: Cy ( $40 )\nCy posts small blind [$1]\n"
        "Ann posts big blind [$2]\n** Dealing down cards **\nBob folds\nCy folds\n** Summary **\nAnn collected [ $2 ]\n"
    )
    (problem,) = read_text(tmp_path, f"{POKER888}\n\n{later}").problems
    assert "Ann ends this hand with 138, but starts the next with 120" in problem.message


@pytest.fixture(scope="module")
def real(shared):
    """Every real file's hands, with names left as they are."""
    expected = json.loads((shared / "expected/rooms.json").read_text())["files"]
    names = {name: name for right in expected.values() for name in right["players"]}
    return expected, kibitz.read(shared / "logs/more/rooms", aliases=names)


def test_real_files_come_out_to_the_cent(shared, real):
    expected, reading = real
    assert (reading.problems, reading.totals["stray_lines"]) == ([], 0)
    tables = dict(reading.tables["holdem"])
    tables["seats"] = tables["seats"].with_columns(player=pl.format("{}\t{}", pl.col("file").cast(pl.String), "player"))
    found = kibitz.statistics(type(reading)({"holdem": tables}, reading.ledger))["holdem"].as_json()["players"]
    read = {one.file: one.hands_read for one in reading.files}
    for name, right in expected.items():
        file = str(shared / "logs/more" / name)
        assert read[file] == right["hands"], name
        for player, figures in right["players"].items():
            own = found[f"{file}\t{player}"]
            (net,) = own["net"].values()
            assert Decimal(net) == Decimal(figures["net"]), (name, player)
            assert all(own[key] == figures[key] for key in ("hands", "vpip", "pfr")), (name, player)


@pytest.mark.slow
def test_real_hands_converted_to_phh_replay_in_pokerkit(shared, real, tmp_path):
    with scan([shared / "logs/more/rooms"]) as corpus:
        convert(corpus, "phh", tmp_path)
    with warnings.catch_warnings(action="ignore"), (tmp_path / "holdem.phhs").open("rb") as file:
        histories = list(oracle("pokerkit").HandHistory.load_all(file))
        assert len(histories) >= 0.98 * real[1].hands("holdem")
        for history in histories:
            *_, state = history
            assert not state.status
            if not history.user_defined_fields.keys() & {"_rake", "_added"} and history.finishing_stacks:
                assert max(abs(a - b) for a, b in zip(state.stacks, history.finishing_stacks, strict=True)) <= 2
