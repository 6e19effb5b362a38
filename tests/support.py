import os
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
SAMPLES = ROOT / "sample_logs"


def unavailable(reason):
    """Skip, except in CI, where everything must be there."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def slow(*values):
    """One case of a test, which the quick run leaves out."""
    return pytest.param(*values, marks=pytest.mark.slow)


def oracle(module):
    try:
        return import_module(module)
    except ImportError:
        return unavailable(f"{module} is not installed")
