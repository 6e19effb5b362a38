"""What each release stored opens whole. Nothing here depends on how well a bot plays or a model predicts."""

import hashlib
import json
import re
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import kibitz
from cardtable.matches.bot_specs import load_bot
from tests.promises.checks import FIRST, FROZEN, contents
from tests.promises.promised import GAMES
from tests.support import ROOT

SECOND = FROZEN / "0.2.0"
DIGESTS = {
    FIRST: "89e2b6434feec1a614e7a815679460791e14f0d2922647faaa78adac5bdd960d",
    SECOND: "05ae526856c0402d99e8f8c76e553143114330f6d9c00ba387918dd3f05e9a77",
}
HANDS = {"ohhell": 30, "gin": 18, "cribbage": 20, "holdem": 21}
DEE = 'Dee=cmd:sh -c "sleep ${NAP:-0}"'
RESUMING = {
    "league": [
        "gin",
        DEE,
        "Ann=baseline",
        "Bob=random",
        "Cy=cmd:false",
        "Eve=ladder",
        "--rules",
        "target=30,most_hands=2",
    ],
    "cup": [
        *("cribbage", DEE, "Ann=baseline", "Bob=random", "Cy=cmd:false", "Eve=heuristic"),
        *("--rules", "short", "--format", "knockout"),
    ],
}


@pytest.mark.parametrize("release", DIGESTS, ids=lambda path: path.name)
def test_the_files_are_as_they_were_frozen(release):
    digest = hashlib.sha256()
    for path, content in sorted(contents(release).items(), key=lambda item: item[0].as_posix()):
        if content and path.name != "promised.txt":
            digest.update(path.as_posix().encode() + content)
    assert digest.hexdigest() == DIGESTS[release], f"see {FROZEN / 'README.md'}"


def leaves(content, path=()):
    if not isinstance(content, dict):
        return {path: content}
    return {place: value for key, inner in content.items() for place, value in leaves(inner, (*path, key)).items()}


@pytest.mark.parametrize("name", ["strategy.toml", "strategy.json"])
def test_the_parameter_file_keeps_every_value(name, frozen):
    stored = leaves((json if name.endswith("json") else tomllib).loads(Path(name).read_text(encoding="utf-8")))
    del stored["version",]
    kibitz.save(parameters := kibitz.Parameters.load(name), "again.json")
    again = leaves(json.loads(Path("again.json").read_text(encoding="utf-8")))
    assert {place[0] for place in stored} == set(GAMES)
    assert {place: again.get(place) for place in stored} == stored
    assert parameters["gin"].opponents["Ann"].hands == stored["gin", "opponents", "Ann", "hands"]


@pytest.mark.parametrize("game", GAMES)
def test_the_parameter_file_plays(game, frozen):
    bots = ["heuristic@strategy.toml", "clone:Ann@strategy.json", *["baseline"] * (game == "ohhell")]
    played = kibitz.match(game, bots, games=len(bots))
    assert (played.games, played.penalties) == (len(bots), [])


def recorded(release=FIRST):
    """The tables that a release wrote beside the store's transcripts."""
    return {
        (path.parent.name, path.stem): pl.read_parquet(path)
        for game in GAMES
        for path in release.glob(f"events/{game}/*")
    }


def comparable(rows):
    """Without what holds for one reading only: the numbers of hands and games, and how the files were reached."""
    name = pl.col("file").cast(pl.String).str.extract(r"([^/\\]+)$")
    return rows.with_columns(name).drop("hand_id", "game_id", strict=False).sort("file", "line", "step")


def assert_holds(logs, wanted):
    for (game, table), rows in wanted.items():
        found = comparable(logs.tables[game][table].select(rows.columns))
        assert_frame_equal(found, comparable(rows), check_dtypes=False, categorical_as_str=True)
        assert [kind.base_type() for kind in found.dtypes] == [kind.base_type() for kind in comparable(rows).dtypes]


def test_the_logs_are_read_whole():
    logs = kibitz.read(FIRST / "logs")
    texts = "".join(path.read_text(encoding="utf-8") for path in FIRST.glob("logs/*"))
    assert logs.problems == []
    assert logs.totals["hands_read"] == len(re.findall(r"(?m)^hand ", texts))
    assert logs.tables["ohhell"]["penalties"]["fault"].to_list() == ["crash"] * 3
    ours = pl.col("file").cast(pl.String).str.contains("/logs/")
    assert_holds(logs, {key: rows.filter(ours) for key, rows in recorded().items()})


def test_the_store_is_read_whole(frozen):
    logs = kibitz.read("events")
    assert {game: len(tables["deals"]) for game, tables in logs.tables.items()} == HANDS
    assert len({file.format for file in logs.files}) == 11
    assert [(one.line, one.column, one.excerpt[:7]) for one in logs.problems] == [(12, 7, "trick X")]
    assert_holds(logs, recorded())
    assert contents(frozen) == contents(FIRST)


def test_what_version_2_added_is_read_whole(tmp_path):
    logs, store = kibitz.read(SECOND / "logs"), kibitz.read(SECOND / "events")
    assert (logs.problems, logs.hands("ohhell"), logs.tables["ohhell"]["deals"]["trump"].null_count()) == ([], 9, 6)
    assert logs.tables["holdem"]["results"]["bounty"].head(3).to_list() == [-25, -25, 50]
    assert (store.problems, store.hands("ohhell"), store.hands("holdem")) == ([], 12, 2)
    assert_holds(store, recorded(SECOND))

    stored = leaves(tomllib.loads((SECOND / "strategy.toml").read_text(encoding="utf-8"))["gin"])
    kibitz.save(kibitz.Parameters.load(SECOND / "strategy.toml"), tmp_path / "again.json")
    again = leaves(json.loads((tmp_path / "again.json").read_text(encoding="utf-8"))["gin"])
    assert ({place: again.get(place) for place in stored}, stored["source", "rules"]) == (stored, "oklahoma")


def upgrade(monkeypatch):
    monkeypatch.setattr("logparse.store.manifest.version", lambda _: "99.0")


@pytest.mark.slow
def test_an_upgrade_does_not_cost_a_store_what_a_plugin_read(cli, tmp_path, monkeypatch):
    parse = ("parse", ROOT / "examples" / "club_night.txt", FIRST / "logs", "-o", tmp_path, "--workers", 1, "--json")
    before = cli(*parse, "--plugin", ROOT / "examples" / "club_sheets.py").json
    upgrade(monkeypatch)
    after = cli(*parse).json
    assert after["games"] == before["games"]
    assert after["files_parsed"] == before["files_parsed"] - 1


@pytest.mark.slow
def test_the_store_takes_more_logs_and_loses_none(frozen, cli, monkeypatch):
    upgrade(monkeypatch)
    cli("match", "holdem", "baseline", "random", "--games", 2, "--logs", "more", "--workers", 1)
    printed = cli("parse", "more", "-o", "events", "--workers", 1, "--json").json
    assert {game: one["hands"] for game, one in printed["games"].items()} == HANDS | {"holdem": HANDS["holdem"] + 2}
    for (game, table), rows in recorded().items():
        written = pl.read_parquet(f"events/{game}/{table}.parquet", columns=rows.columns)
        assert written.filter(~pl.col("file").cast(pl.String).str.starts_with("more")).height == rows.height


def record_of(folder):
    results = "SELECT fixture, game, seat, player, score, wins, fault, reason FROM results"
    with closing(sqlite3.connect(Path(folder, "tournament.sqlite"))) as database:
        return set(database.execute(results)), set(
            database.execute("SELECT fixture, round, players, void FROM fixtures")
        )


@pytest.mark.parametrize(("folder", "played", "in_all"), [("league", 4, 20), ("cup", 2, 8)])
def test_a_tournament_goes_on_from_where_it_was_stopped(folder, played, in_all, frozen, cli):
    results, fixtures = record_of(folder)
    logs = contents(frozen / folder / "logs")
    stood = kibitz.standings(folder)
    assert (stood.games, stood.finished, len(results)) == (played, False, 2 * played)
    wins = {one["name"]: (one["win_rate"] or 0) * one["games"] for one in stood.as_json()["players"]}
    assert wins == {
        name: sum(row[5] for row in results if row[3] == name) for name in ("Ann", "Bob", "Cy", "Dee", "Eve")
    }

    for name in logs:
        (frozen / folder / "logs" / name).unlink()
    options = ["--games", 2, "--start-seconds", 60, "-o", folder, "--workers", 1, "--json"]
    ran = cli("tournament", *RESUMING[folder], *options)
    assert ran.status == 0, ran.err
    assert (ran.json["games"], ran.json["finished"]) == (in_all, True)
    assert all(old <= new for old, new in zip((results, fixtures), record_of(folder), strict=True))
    assert logs.items() <= contents(frozen / folder / "logs").items()
    assert kibitz.read(frozen / folder / "logs").problems == []
    if folder == "cup":
        first_round = [tie["players"] for tie in ran.json["bracket"][0]]
        assert first_round == [["Dee"], ["Eve", "Bob"], ["Ann"], ["Cy"]]


@pytest.mark.parametrize(
    ("bot", "stored"), [("alice", "efac0edd629ae0c66ac2"), ("alice/bot.py:Bot@untuned", "506c332c9cbf4815a457")]
)
def test_a_bot_has_the_digest_that_a_record_stored_for_it(bot, stored, tmp_path, monkeypatch):
    """Otherwise an upgrade would take every entrant for an edited one, and no tournament would resume."""
    monkeypatch.chdir(tmp_path)
    Path("alice").mkdir()
    Path("alice/bot.py").write_bytes(b"class Bot:\n    def choose(self, view):\n        return view.legal[0]\n")
    Path("alice/helper.py").write_bytes(b"X = 1\n")
    assert load_bot("gin", bot).new_bot.digest().startswith(stored)
