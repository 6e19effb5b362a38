"""Some oracles have no wheel on Windows or the newest Python. Their tests are skipped there, and the rest still run."""

import os
import subprocess
import sys

import pytest

from tests.support import ROOT

COLLECTING = """
import sys, pytest
sys.modules.update(pyspiel=None, phevaluator=None)
sys.exit(pytest.main(["--collect-only", "--quiet"]))
"""


@pytest.mark.slow
def test_every_test_is_collected():
    environment = os.environ | {"CI": ""}
    ran = subprocess.run([sys.executable, "-c", COLLECTING], cwd=ROOT, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout[-2000:]
