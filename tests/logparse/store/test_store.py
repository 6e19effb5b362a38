"""The event store."""

import json
import shutil
import subprocess
import sys

import polars as pl
import pytest

import kibitz
from kibitz.jobs import analysing
from logparse.pipeline.corpus import scan
from logparse.store.writer import Store
from tests.logparse.logs import figures, generated, main_file, put, quick_first, rows
from tests.support import ROOT


@pytest.fixture
def logs(tmp_path):
    return put(tmp_path / "logs", generated("eaai-gin") | generated("monash-ohhell") | generated("monash-gin"))


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def parse(cli, store):
    """Gives how many files were parsed."""
    return lambda *arguments: cli("parse", *arguments, "-o", store, "--json").json["files_parsed"]


def grow(logs):
    put(logs, generated("eaai-gin", games=2))


def same(first, second):
    return figures(kibitz.read(first)) == figures(kibitz.read(second)) != {}


@pytest.mark.parametrize(
    ("to", "load"), quick_first([("parquet", pl.read_parquet), ("jsonl", pl.read_ndjson), ("csv", pl.read_csv)])
)
def test_a_store_is_a_path_wherever_it_is_moved(logs, store, parse, tmp_path, monkeypatch, to, load):
    monkeypatch.chdir(tmp_path)
    name, text = main_file("eaai-gin")
    put(logs, {name: text.replace("discards", "discards ~", 1)})
    parse(logs, "--to", to)
    right = kibitz.read("logs")
    shutil.rmtree(logs)
    moved = store.rename(tmp_path / "moved [1]")
    stored = kibitz.read(moved)
    assert (rows(stored, without=()), stored.problems, stored.files) == (
        rows(right, without=()),
        right.problems,
        right.files,
    )
    assert (
        load((moved / "gin" / f"draws.{to}").read_bytes())["card"].to_list()
        == right.tables["gin"]["draws"]["card"].to_list()
    )


@pytest.mark.slow
def test_only_new_and_changed_files_are_parsed_again(logs, store, parse):
    assert parse(logs) == 4
    written = (store / "gin/deals.parquet").stat().st_mtime_ns
    assert (parse(logs), (store / "gin/deals.parquet").stat().st_mtime_ns) == (0, written)
    grow(logs)
    put(logs, generated("kibitz-gin"))
    assert parse(logs) == 2
    assert same(store, logs)
    assert len(pl.read_parquet(store / "gin/deals.parquet")) == figures(kibitz.read(logs))["gin"]["hands"]


@pytest.mark.slow
def test_a_pair_is_parsed_again_when_either_file_changes(logs, store, parse):
    scores = next(logs.glob("*-score.csv"))
    whole = scores.read_text()
    scores.write_text(whole.splitlines()[0])
    parse(logs)
    scores.write_text(whole)
    assert parse(logs) == 2
    assert same(store, logs)
    assert not kibitz.read(store).problems


@pytest.mark.slow
def test_a_log_that_was_moved_and_has_grown_counts_once(logs, store, parse, tmp_path):
    parse(logs)
    moved = logs.rename(tmp_path.joinpath("elsewhere").mkdir() or tmp_path / "elsewhere/logs")
    grow(moved)
    parse(moved)
    assert same(store, moved)


def test_a_store_and_its_logs_together_count_once(logs, store, parse):
    parse(logs)
    grow(logs)
    assert figures(kibitz.read(store, logs)) == figures(kibitz.read(logs))


@pytest.mark.slow
def test_files_stay_until_they_are_pruned(logs, store, parse):
    parse(logs)
    parse(logs / main_file("eaai-gin")[0], "--to", "csv")
    assert same(store, logs)
    parse(logs / main_file("eaai-gin")[0], "--prune")
    assert same(store, logs / main_file("eaai-gin")[0])
    assert {path.suffix for path in store.glob("gin/*")} == {".parquet", ".csv"}
    assert not list(store.glob("ohhell/*"))


def test_logs_beside_a_stores_tables_are_read(store, parse):
    parse(put(store / "gin", generated("eaai-gin")))
    put(store / "gin", generated("kibitz-gin"))
    assert [one.format for one in kibitz.read(store).files] == ["eaai-gin", "kibitz"]


def test_a_store_may_lie_among_its_logs_but_not_be_them(logs, cli):
    runs = [cli("parse", logs, "-o", logs / "store", "--json").json for _ in range(2)]
    assert [run["files_parsed"] for run in runs] == [4, 0]
    assert runs[0]["totals"] == runs[1]["totals"]
    for same_place in (logs, logs / "store"):
        ran = cli("parse", same_place, "-o", same_place)
        assert (ran.status, "is one of the inputs" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda store: put(store, {"kibitz-store.json": json.dumps({"version": 99})}), "upgrade kibitz"),
        (lambda store: put(store, {"kibitz-store.json": "{"}), "the store is damaged"),
        (lambda store: next(store.glob("transcripts/*")).write_text("x"), "the store is damaged"),
    ],
)
def test_a_newer_or_damaged_store_is_refused(logs, store, parse, cli, spoil, message):
    parse(logs)
    spoil(store)
    for ran in (cli("stats", store), cli("parse", logs, "-o", store)):
        assert (ran.status, message in ran.err) == (2, True)


# What a kill would leave at each moment is copied aside. Then the process does die, with no tidying up.
KILLED = """
import os, shutil, sys
from kibitz.cli import main

store, moments = sys.argv[-1], []

def watch(event, arguments):
    if event in ("os.rename", "os.remove") and str(arguments[0]).startswith(store) and os.path.exists(arguments[0]):
        moments.append(shutil.copytree(store, f"{store}-killed-{len(moments):03}"))
        if event == "os.rename" and str(arguments[1]).endswith("game_ends.parquet"):
            os._exit(9)

sys.addaudithook(watch)
main()
"""


@pytest.mark.slow
def test_a_kill_at_any_moment_leaves_the_old_store_or_the_new(tmp_path, store, parse, cli):
    logs = put(tmp_path / "logs", generated("eaai-gin"))
    parse(logs)
    old = rows(kibitz.read(store))
    grow(logs)
    new = rows(kibitz.read(logs))
    assert subprocess.run([sys.executable, "-c", KILLED, "parse", logs, "-o", store], cwd=ROOT).returncode == 9
    left = [*sorted(tmp_path.glob("store-killed-*")), store]
    states = [[old, new].index(rows(kibitz.read(one))) for one in left]
    assert states == sorted(states)
    assert set(states) == {0, 1}
    for one in (left[1], store):
        assert cli("parse", logs, "-o", one).status == 0
        assert len(pl.read_parquet(one / "gin/game_ends.parquet")) == 2
        assert not list(one.rglob(".kibitz-draft*"))


def test_tables_in_an_earlier_format_stay_and_are_kept_up_to_date(logs, store, parse):
    parse(logs, "--to", "csv")
    grow(logs)
    parse(logs)
    hands = figures(kibitz.read(logs))["gin"]["hands"]
    assert (len(pl.read_csv(store / "gin/deals.csv")), len(pl.read_parquet(store / "gin/deals.parquet"))) == (
        hands,
    ) * 2


def test_the_users_own_files_in_a_store_are_never_lost(logs, store, parse, cli):
    parse(logs)
    own = {name: f"my {name}" for name in ("gin/deals.csv", "transcripts/mine.parquet", "holdem/deals.parquet")}
    put(store, own | {"gin/draws.parquet": "edited", "ohhell/bids.parquet": "edited too"})
    grow(logs)
    ran = cli("parse", logs / main_file("eaai-gin")[0], "-o", store, "--prune")
    kept = {"gin/draws.old-1.parquet": "edited", "ohhell/bids.old-1.parquet": "edited too"}
    assert {name: (store / name).read_text() for name in own | kept} == own | kept
    assert all(str(store / name) in ran.err for name in kept)
    assert len(pl.read_parquet(store / "gin/draws.parquet")) == len(kibitz.read(store).tables["gin"]["draws"])


def texts_in(store):
    tables = [
        pl.read_parquet(path).select(pl.selectors.string(include_categorical=True)) for path in store.rglob("*.parquet")
    ]
    return (store / "kibitz-store.json").read_text() + "".join(table.write_csv() for table in tables)


def test_a_store_holds_no_path_of_the_machine(logs, store, parse, tmp_path):
    name, text = main_file("eaai-gin")
    parse(put(logs, {"copy.log": text, "notes.md": "", ".hidden": "", "bad/a.gz": b"\x1f\x8b"}))
    assert tmp_path.name not in texts_in(store)
    assert f"logs/{name}" in pl.read_parquet(store / "gin/deals.parquet")["file"]


def test_files_of_one_name_are_told_apart(store, parse, tmp_path):
    for seed in (1, 2):
        parse(put(tmp_path / str(seed), {"a.log": main_file("eaai-gin", seed=seed)[1]}) / "a.log")
    assert set(kibitz.read(store).tables["gin"]["deals"]["file"]) == {"a.log", "a.log #2"}


def as_version_1(store, logs):
    """What release 0.1.0 would have written of these logs, which it knew by their absolute paths."""
    content = json.loads((store / "kibitz-store.json").read_text()) | {"version": 1, "written_by": "0.1.0"}
    for source in content["sources"]:
        del source["member"], source["superseded"]
        source["name"] = source["path"] = source["origin"] = str(logs.parent / source["name"])
        source["companion"] = source["companion"] and str(logs / source["companion"].partition("/")[2])
    (store / "kibitz-store.json").write_text(json.dumps(content))
    (store / ".kibitz-written").unlink()


@pytest.mark.slow
def test_a_store_of_version_1_still_knows_its_logs_and_loses_their_paths(logs, store, parse, tmp_path, cli):
    parse(logs)
    as_version_1(store, logs)
    name, text = main_file("eaai-gin")
    put(logs, {name: text.replace("discards", "discards ~", 1)})
    ran = cli("parse", logs / name, "-o", store)
    assert same(store, logs)
    assert (tmp_path.name in texts_in(store), "kept as" in ran.err) == (False, False)


def command(*arguments, **options):
    call = [sys.executable, "-m", "kibitz", *map(str, arguments)]
    return subprocess.Popen(call, cwd=ROOT, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


@pytest.mark.slow
def test_a_second_parse_waits_for_the_first(logs, store, tmp_path):
    others = put(tmp_path / "others", generated("kibitz-gin", seed=2))
    with scan([logs], store=store) as corpus:
        second = command("parse", others, "-o", store)
        assert "Waiting for another command" in second.stderr.readline()
        analysing.analyse(corpus, summarise=False, store=Store(store, corpus))
    second.communicate()
    assert figures(kibitz.read(store)) == figures(kibitz.read(logs, others))


def test_a_store_can_be_read_while_it_is_written(logs, store, parse):
    parse(logs)
    before = figures(kibitz.read(logs))["gin"]["hands"]
    with scan([store]) as corpus:
        parse(logs / main_file("monash-ohhell")[0], "--prune")
        assert analysing.analyse(corpus, summarise=False).hands["gin"] == before
