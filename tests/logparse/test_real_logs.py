"""Other people's logs, against figures that were worked out independently."""

import json

import polars as pl
import pytest

import kibitz
from tests.logparse.logs import figures, quick_first
from tests.support import SHARED

GIN_KEYS = ("points", "knocks", "gins", "undercuts", "discards", "discards_picked_up")


def expected(game):
    path = SHARED / "expected" / f"{game}.json"
    files = json.loads(path.read_text())["files"] if path.exists() else {"absent": {}}
    return pytest.mark.parametrize(("name", "right"), quick_first(files.items(), 2), ids=list(files))


@expected("ohhell")
def test_oh_hell_figures(shared, cli, name, right):
    result = cli("stats", shared / "logs/ohhell" / name, "--json").json
    players = result["games"]["ohhell"]["players"]
    owner = players[name.removesuffix(".csv").removeprefix("server/")]
    assert result["games"]["ohhell"]["hands"] == owner["hands"] == owner["bids"] == right["hands"]
    assert (owner["exact_bids"], owner["score"]) == (right["exact_bids"], right["score"])
    assert (players["(field)"]["hands"], players["(field)"]["bids"]) == (3 * right["hands"], 0)
    assert result["problems"] == []


@expected("gin")
def test_gin_figures(shared, cli, name, right):
    path = shared / "logs/gin" / name
    result = cli("stats", path, "--json").json
    seats = path.stem.split("_vs_")
    if name.startswith("monash"):
        seats = ["monash/opponents", "monash/owner"]
    elif len(seats) == 1:
        seats = [f"{path.stem}/0", f"{path.stem}/1"]
    elif seats[0] == seats[1]:
        seats = [f"{seats[0]}#0", f"{seats[0]}#1"]
    players = [result["games"]["gin"]["players"][seat] for seat in seats]
    assert result["games"]["gin"]["hands"] == players[0]["hands"] == players[1]["hands"] == right["hands"]
    assert {key: [player[key] for player in players] for key in GIN_KEYS} == {key: right[key] for key in GIN_KEYS}
    assert result["totals"]["stray_lines"] == right.get("foreign_lines", 0)
    assert result["totals"]["errors"] == 0


@pytest.mark.slow
def test_either_file_of_a_pair_names_the_pair(shared):
    pair = [shared / "logs/gin/monash" / name for name in ("1604731633.csv", "1604731633-score.csv")]
    assert figures(kibitz.read(pair[0])) == figures(kibitz.read(pair[1])) == figures(kibitz.read(*pair)) != {}


def test_the_four_views_of_a_local_game_merge(shared):
    reading = kibitz.read(shared / "logs/ohhell/local-a", shared / "logs/ohhell/local-b")
    tables = reading.tables["ohhell"]
    assert (len(tables["deals"]), len(tables["bids"]), reading.ledger.totals()["hands_duplicate"]) == (38, 152, 114)
    assert set(tables["seats"]["player"]) == {f"local-{game}/{number}" for game in "ab" for number in range(1, 5)}
    assert tables["plays"]["position"].null_count() == 0
    assert not reading.problems


def test_server_seatings_are_recovered_where_they_can_be_proved(shared):
    deals = kibitz.read(shared / "logs/ohhell/server").tables["ohhell"]["deals"]
    games = deals.group_by("game_id").agg(seated=(pl.col("order").list.drop_nulls().list.len() == 4).all())
    assert (len(games), games["seated"].sum()) == (677, 127)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("logs", "own_format"),
    quick_first(
        [
            ("ohhell/local-a", "monash-ohhell"),
            ("gin/eaai/Simple_vs_BadDiscard.log", "eaai-gin"),
            ("gin/eaai/BadKnock_vs_Simple.log", "eaai-gin"),
            ("gin/eaai/GinOnly_vs_GinOnly.log", "eaai-gin"),
            ("gin/eaai-found/truong-SimpleLast.txt", "eaai-gin"),
            ("gin/monash", "monash-gin"),
        ]
    ),
)
def test_converting_there_and_back_keeps_the_figures(shared, cli, tmp_path, logs, own_format):
    there, back = tmp_path / "there", tmp_path / "monash"  # Monash gin names its players after the folder
    assert cli("convert", shared / "logs" / logs, "-o", there).status == 0
    assert cli("convert", there, "-o", back, "--to", own_format).status == 0
    assert figures(kibitz.read(shared / "logs" / logs)) == figures(kibitz.read(there)) == figures(kibitz.read(back))
