"""The commands about logs, and the options that every reading command has."""

import csv
import json
import re
from datetime import UTC, datetime

import pytest

import kibitz
from tests.logparse.logs import figures, generated, main_file, put


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    """Gin between baseline and ladder, and one player's view of Oh Hell."""
    return put(tmp_path_factory.mktemp("logs"), generated("eaai-gin") | {"ann.csv": main_file("monash-ohhell")[1]})


def test_a_folder_with_nothing_usable_says_what_it_saw(cli, tmp_path):
    folder = put(tmp_path / "in", {"notes.txt": "hello", "photo.jpg": b"\xff\xd8\0\1\2\3"})
    for command in (
        ["stats"],
        ["sql", "select 1"],
        ["parse", "-o", tmp_path / "out"],
        ["convert", "-o", tmp_path / "out"],
    ):
        ran = cli(*command, folder)
        assert (ran.status, ran.out) == (1, "")
        assert "notes.txt: text in no known format" in ran.err
        assert "photo.jpg: not text" in ran.err
    assert not (tmp_path / "out").exists()
    assert cli("stats", tmp_path / "absent").status == 2


def test_a_problem_is_shown_like_a_compilers_and_fails_only_when_strict(cli, tmp_path):
    text = main_file("monash-ohhell")[1] + '7,0,1,11,0,X,"SA,S2,S3,S4"\n'
    path = put(tmp_path, {"ann.csv": text}) / "ann.csv"
    ran = cli("stats", path)
    assert ran.status == 0
    assert f"{path}:21:12: error: expected a suit: C, D, H or S in the trump column, found 'X'" in ran.err
    assert '    7,0,1,11,0,X,"SA,S2,S3,S4"\n' + " " * 15 + "^" in ran.err
    assert cli("stats", path, "--strict").status == 1


def test_no_output_replaces_an_input(cli, tmp_path):
    name, text = main_file("eaai-gin")
    path = put(tmp_path, {name: text}) / name
    (link := tmp_path / "link.html").symlink_to(path)
    for command in (["convert", "--to", "eaai-gin", "-o", tmp_path], ["report", "-o", link], ["parse", "-o", path]):
        ran = cli(*command, path)
        assert (ran.status, "is one of the inputs" in ran.err) == (2, True)
    assert (path.read_text(), sorted(tmp_path.iterdir())) == (text, sorted([path, link]))


def test_sql(cli, logs):
    query = "select player, count(*) as hands from ohhell_seats where player like 'a%' group by 1"
    assert cli("sql", query, logs, "--json").json["rows"] == [{"player": "ann", "hands": 19}]
    assert cli("sql", "select max(size) from deals", logs / "ann.csv").out.split()[-1] == "12"


@pytest.mark.parametrize(
    ("query", "message"),
    [("select * from bids", "ohhell_bids"), ("select nope from gin_draws", "nope"), ("selec", "the query failed")],
)
def test_a_wrong_query_is_a_wrong_call(cli, logs, query, message):
    ran = cli("sql", query, logs)
    assert (ran.status, message in ran.err) == (2, True)


def test_a_result_too_nested_for_csv_is_json_in_its_cell(cli, logs):
    ran = cli("sql", "select array_agg(cards) from gin_seats", logs, "--csv")
    _, (cell,) = csv.reader(ran.out.splitlines())
    assert {len(cards) for cards in json.loads(cell)} == {10}


def test_text_in_csv_cannot_become_a_formula(cli, logs, tmp_path):
    aliases = ["--alias", "ladder=@SUM(A1)", "--alias", "baseline= -2+3"]
    cli("parse", logs, "-o", tmp_path, "--to", "csv", *aliases)
    printed = cli("sql", "select * from gin_seats", logs, "--csv", *aliases).out
    for text in (printed, (tmp_path / "gin/seats.csv").read_text()):
        assert {row["player"] for row in csv.DictReader(text.splitlines())} == {"'@SUM(A1)", "' -2+3"}


def test_an_alias_merges_players(cli, logs):
    apart = figures(kibitz.read(logs))["gin"]
    merged = cli("stats", logs, "--alias", "ladder=baseline", "--json").json["games"]["gin"]["players"]
    assert set(merged) == {"baseline"}
    assert merged["baseline"]["points"] == apart["baseline"]["points"] + apart["ladder"]["points"]
    assert cli("stats", logs, "--alias", "ladder").status == 2


@pytest.mark.slow
def test_filters(cli, logs):
    def shown(*filters):
        games = cli("stats", logs, "--json", *filters).json["games"]
        return {game: set(found["players"]) for game, found in games.items()}

    time = kibitz.read(logs).tables["ohhell"]["deals"]["time"][0]
    day, next_day = (datetime.fromtimestamp(time + later, UTC).date() for later in (0, 86400))
    assert shown("--game", "gin") == {"gin": {"baseline", "ladder"}}
    assert shown("--player", "ann") == {"ohhell": {"ann"}}
    assert shown("--opponent", "ladder") == {"gin": {"baseline"}}
    assert shown("--since", day, "--until", day) == {"ohhell": {"ann", "(field)"}}
    assert shown("--since", next_day) == shown("--player", "ann", "--opponent", "ladder") == {}


@pytest.mark.parametrize(
    ("to", "message"), [("eaai-gin", "holds gin, not ohhell"), ("kibits", "did you mean 'kibitz'")]
)
def test_convert_refuses_a_format_that_cannot_hold_the_logs(cli, logs, tmp_path, to, message):
    ran = cli("convert", logs, "-o", tmp_path, "--to", to)
    assert (ran.status, message in ran.err, list(tmp_path.iterdir())) == (2, True, [])


def test_convert_keeps_apart_owners_who_played_at_the_same_time(cli, tmp_path):
    for owner, seed in (("ann", 1), ("12", 2)):
        put(
            tmp_path / "in" / owner,
            dict(zip(generated("monash-gin"), generated("monash-gin", seed=seed).values(), strict=True)),
        )
    cli("convert", tmp_path / "in", "-o", tmp_path / "out", "--to", "monash-gin")
    assert figures(kibitz.read(tmp_path / "out")) == figures(kibitz.read(tmp_path / "in"))


def test_convert_neither_makes_up_a_score_nor_mixes_two_games(cli, tmp_path):
    name, text = main_file("kibitz-ohhell")
    unscored = put(tmp_path / "unscored", {name: re.sub("points .*", "points ? ? ? ?", text, count=1)})
    ran = cli("convert", unscored, "-o", tmp_path / "out", "--to", "monash-ohhell")
    assert (ran.status, f"{name}:10: the monash-ohhell format cannot hold" in ran.err) == (2, True)
    for seed in (1, 2):
        texts = generated("monash-gin", seed=seed).values()
        put(tmp_path / f"pairs/{seed}/logs", dict(zip(["1600000000.csv", "1600000000-score.csv"], texts, strict=True)))
    ran = cli("convert", tmp_path / "pairs", "-o", tmp_path / "out", "--to", "monash-gin")
    assert (ran.status, "two games would be written to logs/1600000000.csv" in ran.err) == (2, True)


def test_formats_lists_them_and_all_of_ours_compile(cli):
    formats = cli("formats", "--explain", "--json").json["formats"]
    assert {one["name"] for one in formats} >= {"kibitz", "monash-ohhell", "monash-gin", "eaai-gin"}
    assert {line.partition(": ")[2] for one in formats for line in one["explain"].splitlines()} == {"compiled"}


def test_formats_check_shows_each_line(cli, tmp_path):
    name, text = main_file("eaai-gin")
    path = put(tmp_path, {name: text.replace(" starts.", " starts!", 1)}) / name
    lines = cli("formats", "--check", path, "--json").json["files"][0]["lines"]
    assert lines[0]["read_as"].startswith("Dealt(seat=0, cards=[")
    assert [(one["line"], one["problems"][0]["column"]) for one in lines if one["problems"]] == [(3, 16)]
    assert "error at column 16: expected '.', found '!'" in cli("formats", "--check", path).out
