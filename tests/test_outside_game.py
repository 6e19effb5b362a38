"""The example game, Hearts: installed as a package of its own, it works with no change to kibitz."""

import json
import os
import shutil
import subprocess
import sys

import polars as pl
import pytest

from tests.support import ROOT

pytestmark = pytest.mark.slow

BOT = "class Bot:\n    def choose(self, view):\n        return view.legal[-1 if view.passing else 0]\n"


@pytest.fixture(scope="module")
def kibitz(tmp_path_factory):
    """Runs a command where the package is installed, in a folder that has `logs` of a match."""
    folder = tmp_path_factory.mktemp("hearts")
    source = shutil.copytree(ROOT / "examples/hearts", folder / "source")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder / "site", source]
    subprocess.run(install, check=True)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), str(folder / "site")])}

    def run(line):
        command = [sys.executable, "-m", "kibitz", *line.split()]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

    run.folder = folder
    run.match = json.loads(run("match hearts baseline random random random --games 8 --logs logs --json").stdout)
    return run


def test_the_statistics_of_its_logs_agree_with_the_match(kibitz):
    found = json.loads(kibitz("stats logs --json").stdout)
    assert (found["totals"]["errors"], found["games"]["hearts"]["games"]) == (0, 8)
    for played in kibitz.match["players"]:
        logged = found["games"]["hearts"]["players"][played["name"]]
        assert (logged["hands"], -logged["points"]) == (played["hands"], played["score"])
    assert found["games"]["hearts"]["ratings"][0]["player"] == "baseline"


def test_every_hand_has_26_points_or_a_moon(kibitz):
    rows = json.loads(kibitz("parse logs -o store --json").stdout)["games"]["hearts"]["hands"]
    scores = (
        pl.read_parquet(kibitz.folder / "store/hearts/scores.parquet").group_by("hand_id").agg(pl.sum("points", "moon"))
    )
    assert len(scores) == rows
    assert (scores["points"] == 26 + 52 * scores["moon"]).all()


def test_the_report_has_its_figures_and_the_command_says_what_is_left_out(kibitz):
    ran = kibitz("report logs -o r.html")
    assert (ran.returncode, "the game hearts has no review" in ran.stderr) == (0, True)
    assert "Took the queen" in (kibitz.folder / "r.html").read_text("utf-8")
    assert kibitz("run logs -o out").returncode == 0


def test_a_move_against_the_rules_costs_its_hand(kibitz):
    (log,) = (kibitz.folder / "logs").iterdir()
    text = log.read_text().replace("moves 2C ", "moves 3C ", 1)
    (kibitz.folder / "edited.kibitz").write_text(text)
    found = json.loads(kibitz("stats edited.kibitz --json").stdout)
    (problem,) = found["problems"]
    assert "may not play 3C" in problem["message"]
    assert text.splitlines()[problem["line"] - 1].startswith("moves 3C")
    assert found["totals"]["hands_read"] == kibitz.match["players"][0]["hands"] - 1


def test_a_users_bot_plays_it_in_a_tournament(kibitz):
    (kibitz.folder / "mine.py").write_text(BOT)
    standings = json.loads(kibitz("tournament hearts mine.py baseline random random --games 4 -o cup --json").stdout)
    assert (standings["games"], standings["penalties"]) == (4, [])


@pytest.mark.parametrize(
    ("line", "lack"),
    [
        ("review logs", "the game hearts has no review"),
        ("tune logs -o s.toml", "the game hearts has no models or policy to tune"),
        ("play hearts", "the game hearts has no live table"),
        ("bot new hearts", "the game hearts has no starter bot"),
        ("match hearts search random random random", "choose from random, baseline"),
    ],
)
def test_a_part_that_it_lacks_gets_a_clear_message(kibitz, line, lack):
    ran = kibitz(line)
    assert (ran.returncode, lack in ran.stderr) == (2, True)
