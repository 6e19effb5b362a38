"""Each benchmark runs, at a tiny size. Their figures are not judged here."""

import subprocess
import sys

import pytest

from tests.support import ROOT, oracle

pytestmark = pytest.mark.slow

LAST_WORDS = {
    "any_log": "times as long",
    "arena": "in the right order",
    "first_run": "with an empty cache",
    "parsing": "times as fast",
    "plugins": "our own format's speed",
    "rooms": "PokerStars' speed",
    "people": "speed on as many",
    "scale": "times as long",
    "models": "pickup_auc",
    "strength": "counters took",
    "tables": " 0 lost a game",
    "self_play": "times as fast",
    "holdem_reading": "times as fast",
    "cribbage": "times as fast",
    "holdem_strength": "ranges took",
    "review": "honesty took",
    "report_size": "opens in",
}


@pytest.mark.parametrize("name", LAST_WORDS)
def test_it_runs_to_its_end(name, shared):
    if name in ("strength", "self_play"):
        oracle("pyspiel")
    ran = subprocess.run(
        [sys.executable, "-m", f"benchmarks.{name}", "--tiny"], cwd=ROOT, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    assert LAST_WORDS[name] in ran.stdout.splitlines()[-1]
