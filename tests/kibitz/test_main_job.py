import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from dataclasses import replace
from itertools import pairwise
from pkgutil import resolve_name

import pytest

import dev
import kibitz
from cardtable.games import registry
from logparse.pipeline import corpus
from stats.games.gin import analysis as gin_analysis
from tests.support import ROOT, SAMPLES

QUICK = ("--review-budget", 0.3, "--workers", 2)


def python(*arguments, **options):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, **options)


@pytest.fixture(scope="module")
def small(tmp_path_factory, cli):
    """The main job on one game: its folder, and what it said."""
    folder, logs = tmp_path_factory.mktemp("small"), SAMPLES / "ohhell-kibitz"
    options = "--start", "untuned", "--budget", 0, "--review-budget", 0.3, "--player", "baseline#1", "--workers", 1
    ran = cli("run", logs, "-o", folder, *options)
    assert ran.status == 0, ran.err
    return folder, ran.out


def test_run_says_how_the_player_did_and_its_suggestions_work(small, cli):
    assert re.search(r"baseline#1 is number [23] of 4", small[1])
    review, match = map(shlex.split, re.findall(r": kibitz (.*)", small[1]))
    assert "baseline#1: mistakes cost" in cli(*review, "--budget", 1, "--workers", 1).out
    assert "Win rate" in cli(*match, "--games", 4, "--workers", 1).out


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    """The main job on all the games, in a real process with real workers."""
    folder = tmp_path_factory.mktemp("out")
    ran = python("-m", "kibitz", "run", SAMPLES, "-o", folder, "--start", "untuned", "--budget", 0.3, *QUICK)
    assert ran.returncode == 0, ran.stderr
    assert (ran.stdout.count("  Tuning "), len(ran.stdout.splitlines()) <= 24) == (4, True)
    assert "The statistics can be read now" in ran.stderr
    return folder


@pytest.mark.slow
def test_run_writes_a_report_a_strategy_and_events(out, cli):
    assert sorted(path.name for path in out.iterdir()) == ["events", "report.html", "strategy.toml"]
    assert "# " in (text := (out / "strategy.toml").read_text(encoding="utf-8"))
    assert tomllib.loads(text)["ohhell"]["source"]["hands"] == 24 * 19
    stored, raw = (cli("stats", path, "--json").json["games"] for path in (out / "events", SAMPLES))
    assert {game: one["hands"] for game, one in stored.items()} == {game: one["hands"] for game, one in raw.items()}


@pytest.mark.slow
def test_the_same_seed_tunes_the_same_file_on_any_number_of_workers(out, cli, tmp_path):
    options = ["--start", "untuned", "--budget", 0.3, "--workers", 1, "--json"]
    ran = cli("tune", SAMPLES, "-o", tmp_path / "again.toml", *options)
    assert ran.json["tuning"]["ohhell"]["policy"]["replaced"]
    assert (tmp_path / "again.toml").read_bytes() == (out / "strategy.toml").read_bytes()


@pytest.mark.slow
def test_the_tuned_file_plays(out, cli):
    bots = [f"heuristic@{out / 'strategy.toml'}", "baseline", "baseline", "baseline"]
    result = cli("match", "ohhell", *bots, "--games", 200, "--seed", 1, "--json").json
    assert result["games"] == 200
    assert [player["name"] for player in result["players"]] == [bots[0], "baseline#1", "baseline#2", "baseline#3"]
    assert sum(player["win_rate"] for player in result["players"]) == pytest.approx(1)
    tuned, plain = (player["intervals"]["exact_bid_rate"] for player in result["players"][:2])
    assert tuned["low"] > plain["high"]


@pytest.mark.slow
def test_evaluate_has_its_keys_and_says_when_it_is_flattered(out, cli):
    ran = cli("evaluate", out / "strategy.toml", SAMPLES, "--json")
    assert 0.5 < ran.json["ohhell"]["tricks_rmse"] < ran.json["ohhell"]["counting_rmse"]
    assert ran.json["gin"]["hand_brier"] < ran.json["gin"]["uniform_brier"]
    assert ran.json["gin"]["pickup_auc"] > 0.7
    assert "it was fitted on" in ran.err
    assert "it was fitted on" not in cli("evaluate", "bundled", SAMPLES / "ohhell-kibitz").err


def test_results_as_text(cli):
    assert "Exact bids" in cli("stats", SAMPLES / "ohhell-kibitz").out
    assert "pickup_auc" in cli("evaluate", "untuned", SAMPLES / "gin-monash").out
    assert "Win rate" in cli("match", "gin", "ladder", "groups", "--games", 1).out


def test_a_match_says_whether_the_first_bot_is_better(cli):
    for bots, verdict in {
        "ladder groups": "is better",
        "groups ladder": "is worse",
        "ladder ladder": "not tell",
    }.items():
        assert verdict in cli("match", "gin", *bots.split(), "--games", 20, "--workers", 1).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("match whist baseline baseline", "no game 'whist'"),
        ("match gin basline baseline", "did you mean 'baseline'"),
        ("match gin baseline", "players must be 2, not 1"),
        ("match ohhell ladder baseline baseline", "no ohhell player 'ladder'"),
        ("match gin heuristic@missing.toml baseline", "missing.toml: cannot be read"),
        ("match gin baseline baseline --logs x --log-format monash-ohhell", "holds ohhell, not gin"),
        ("match gin baseline baseline --logs x --log-format eaai-gin --rules monash", "holds only the eaai rules"),
        ("tune . -o strategy.yaml", "ends in .toml or .json"),
        ("stats nowhere", "no such file or folder"),
    ],
)
def test_a_wrong_call_says_why_and_exits_with_2(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    ran = cli(*arguments.split())
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err
    assert list(tmp_path.iterdir()) == []


def test_an_output_never_replaces_an_input(small, cli, tmp_path):
    out, log = small[0], shutil.copy(next(SAMPLES.glob("gin-eaai/*")), tmp_path)
    before = (out / "strategy.toml").read_bytes()
    for ran in (cli("report", tmp_path, "-o", log), cli("run", log, "-o", out, "--start", out / "strategy.toml")):
        assert ran.status == 2
        assert "is one of the inputs" in ran.err
    assert (out / "strategy.toml").read_bytes() == before


@pytest.mark.slow
def test_help_imports_nothing_heavy():
    for command in ([], ["run"]):
        ran = python("-X", "importtime", "-m", "kibitz", *command, "--help")
        imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
        assert "Usage" in ran.stdout
        assert imported & {"typer", "polars", "altair", "numba", "numpy"} == {"typer"}


def test_a_users_module_that_hides_ours_is_named(tmp_path):
    (tmp_path / "stats.py").write_text("")
    assert f"{tmp_path / 'stats.py'} is found first and hides it" in python("-c", "import kibitz", cwd=tmp_path).stderr


@pytest.mark.parametrize("name", dev.SAMPLES)
def test_a_sample_log_is_sound_and_has_the_format_and_players_of_its_command(name):
    game, *words = dev.SAMPLES[name].split()
    logs, options = kibitz.read(SAMPLES / name), dict(pairwise(words))
    assert {file.format for file in logs.files} == {options.get("--log-format", "kibitz")}
    assert (list(logs.tables), logs.totals["errors"]) == ([game], 0)
    assert logs.tables[game]["seats"]["seat"].n_unique() == words.index(next(one for one in words if one[0] == "-"))


@pytest.mark.slow
def test_python_and_the_command_do_one_job_past_the_sampling_cap(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(gin_analysis, "ANALYSIS", replace(gin_analysis.ANALYSIS, most_hands_sampled=40))
    monkeypatch.setattr(registry, "_loaded", lambda place, _: resolve_name(place))
    logs = SAMPLES / "gin-kibitz"
    cli("run", logs, "-o", tmp_path / "command", "--budget", 0, "--review-budget", 0, "--workers", 1)
    done = kibitz.run(logs, output=tmp_path / "python", budget=0, review_budget=0)
    assert done.outputs.strategy.read_bytes() == (tmp_path / "command/strategy.toml").read_bytes()
    assert kibitz.tune(kibitz.read(logs), budget=0).parameters["gin"] == done.tuning.parameters["gin"]
    assert 20 < done.tuning.parameters["gin"].source.hands < 60 < done.statistics["gin"].hands


def test_a_run_with_no_usable_hand_says_why(tmp_path):
    (tmp_path / "notes.txt").write_text("Lead trumps.")
    with pytest.raises(kibitz.UsageError, match=r"notes\.txt: text in no known format"):
        kibitz.run(tmp_path, output=tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_worker_that_dies_ends_the_command_with_a_message(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "_WORTH_SHARING_BYTES", 0)
    (plugin := tmp_path / "fatal.py").write_text(
        "import multiprocessing, os\nif multiprocessing.parent_process():\n    os._exit(1)\n"
        + (ROOT / "examples/club_sheets.py").read_text(encoding="utf-8")
    )
    ran = cli("stats", ROOT / "examples/club_night.txt", "--plugin", plugin, "--workers", 2)
    assert (ran.status, "a worker process died" in ran.err) == (1, True)
