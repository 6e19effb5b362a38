"""Small logs are read with no compiler, and give what compiled code gives."""

import json
import os
import subprocess
import sys

import pytest

from cardtable.games.registry import BUILT_IN
from tests.support import ROOT

SCRIPT = """
import sys
from cardtable.runtime.jit import interpreting
from kibitz.cli import app

if sys.argv.pop(1) == "whatever it takes":
    interpreting._SECONDS_IF_NOT = interpreting._MOST_SECONDS = 1e6
app(standalone_mode=False)
assert "numba" not in sys.modules
"""
RULES = {"ohhell": "", "gin": "most_hands=5", "cribbage": "most_hands=3", "holdem": ""}
REAL = {
    "ohhell": ["ohhell/local-a", "more/ohhell-web", "more/score-sheet"],
    "gin": ["gin/eaai-found"],
    "cribbage": ["cribbage/melbourne"],
    "holdem": ["holdem/pokerstars/hhparser", "holdem/pokerstars_dialects"],
}


def uncompiled(cache, patience, *arguments):
    command = [sys.executable, "-c", SCRIPT, patience, *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | {"KIBITZ_CACHE": str(cache)}, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()[-2000:]
    return rounded(done.stdout)


def rounded(text):
    return json.loads(text, parse_float=lambda figure: pytest.approx(float(figure), rel=1e-6, abs=1e-9))


@pytest.mark.slow
@pytest.mark.parametrize("game", BUILT_IN)
def test_a_first_look_at_one_game_needs_no_compiler(cli, game, tmp_path):
    bots = ["heuristic", "random", *["baseline"] * 2 * (game == "ohhell")]
    cli("match", game, *bots, "--games", 2, "--seed", 4, "--rules", RULES[game], "--logs", tmp_path / "logs")
    command = ("stats", tmp_path / "logs", "--json")
    assert uncompiled(tmp_path / "cache", "as usual", *command) == cli(*command).json


@pytest.mark.slow
@pytest.mark.parametrize("game", BUILT_IN)
def test_plain_python_agrees_with_compiled_code_on_real_logs(cli, shared, game, tmp_path):
    command = ("stats", *(shared / "logs" / folder for folder in REAL[game]), "--json")
    assert uncompiled(tmp_path, "whatever it takes", *command) == cli(*command).json
