"""One short game on score sheets of every layout."""

import csv
import io

import openpyxl
import pytest

import kibitz

BY_PLAYER = """\
Player,Round,Cards,Bid,Won,Score
Ann,1,3,1,1,11
Ann,2,2,1,1,11
Ann,3,1,1,0,0
Bob,1,3,1,2,0
Bob,2,2,0,1,0
Bob,3,1,1,1,11
"""
LAYOUTS = {
    "a row for each player": BY_PLAYER,
    "in order of hands": """\
Hand #;Name;Tricks Bid;Tricks Taken;Points
1;Ann;1;1;11
;Bob;1;2;0
2;Ann;1;1;11
;Bob;0;1;0
3;Ann;1;0;0
;Bob;1;1;11
""",
    "a row for each hand": """\
Round,Ann bid,Ann tricks,Ann score,Bid (Bob),Won (Bob),Score (Bob)
1,1,1,11,1,2,0
2,1,1,11,0,1,0
3,1,0,0,1,1,11
Total,,,22,,,11
""",
    "names above, with running totals": """\
Friday

,Ann,,,Bob,,
Cards,Bid,Got,Score,Bid,Got,Score
3,1,1,11,1,2,0
2,1,1,22,0,1,0
1,1,0,22,1,1,11
""",
    "made or not": """\
round\tAnn_bid\tAnn_made\tAnn_total\tBob_bid\tBob_made\tBob_total
1\t1\tyes\t11\t1\tno\t0
2\t1\tyes\t22\t0\tno\t0
3\t1\tno\t22\t1\tyes\t11
""",
}
UNSCORED = "".join(line.rpartition(",")[0] + "\n" for line in BY_PLAYER.splitlines())
FIGURES = [("Ann", 3, 1, 3, 2, 22), ("Bob", 3, 1, 3, 1, 11)]


def figures(reading):
    counts = kibitz.statistics(reading)["ohhell"].counts
    return counts.select("player", "hands", "games", "bids", "exact_bids", "score").rows()


def read(folder, text, **options):
    (folder / "sheet.csv").write_text(text)
    return kibitz.read(folder / "sheet.csv", **options)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_figures(tmp_path, layout):
    reading = read(tmp_path, LAYOUTS[layout])
    assert (figures(reading), reading.problems) == (FIGURES, [])


def test_a_workbook_is_read_as_its_sheets(tmp_path):
    book = openpyxl.Workbook()
    for row in csv.reader(io.StringIO(LAYOUTS["names above, with running totals"])):
        book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    book.create_sheet("Notes").append(["Bring snacks"])
    book.save(tmp_path / "club.xlsx")
    assert figures(kibitz.read(tmp_path / "club.xlsx")) == FIGURES


def test_a_game_starts_where_the_rounds_start_again(tmp_path):
    twice = BY_PLAYER + BY_PLAYER.partition("\n")[2]
    assert figures(read(tmp_path, twice)) == [("Ann", 6, 2, 6, 4, 44), ("Bob", 6, 2, 6, 2, 22)]


def test_the_rules_score_a_sheet_that_has_no_scores(tmp_path, cli):
    assert read(tmp_path, UNSCORED).tables["ohhell"]["scores"]["points"].null_count() == 6
    assert [row[-1] for row in figures(read(tmp_path, UNSCORED, rules="oh-heck"))] == [6 + 6 - 1, -1 - 1 + 6]
    (tmp_path / "house.toml").write_text('base = "classic"\nhook = false\nbonus = 3\nmiss_penalty = 2\n')
    players = cli("stats", tmp_path / "sheet.csv", "--rules", tmp_path / "house.toml", "--json").json["games"][
        "ohhell"
    ]["players"]
    assert (players["Ann"]["score"], players["Bob"]["score"]) == (4 + 4 - 2, -2 - 2 + 4)


def test_a_score_that_the_rules_do_not_give_is_a_warning_and_counts(tmp_path):
    reading = read(tmp_path, BY_PLAYER.replace("Ann,2,2,1,1,11", "Ann,2,2,1,1,12"), rules="classic,hook=off")
    assert [(one.severity, one.line) for one in reading.problems] == [("warning", 3)]
    assert figures(reading)[0][-1] == 23


@pytest.mark.parametrize(
    ("row", "words"), [("Bob,2,2,two,1,0", "Bob's bid on line 6, found 'two'"), ("Bob,2,2,3,1,0", "a bid of 3 is more")]
)
def test_an_impossible_row_costs_its_hand(tmp_path, row, words):
    reading = read(tmp_path, BY_PLAYER.replace("Bob,2,2,0,1,0", row))
    (problem,) = reading.problems
    assert (reading.hands("ohhell"), problem.severity) == (2, "error")
    assert words in problem.message


def test_the_main_job_reports_what_a_sheet_has_and_says_what_it_leaves_out(tmp_path, cli):
    (tmp_path / "sheet.csv").write_text(BY_PLAYER)
    ran = cli("run", tmp_path / "sheet.csv", "-o", tmp_path / "out")
    assert ran.status == 0
    assert "3 hands of Oh Hell with no cards" in " ".join(ran.err.split())
    assert cli("review", tmp_path / "sheet.csv").status == 2
