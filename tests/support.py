import os
from importlib import import_module
from pathlib import Path

import pytest

from cardtable import Card

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
SAMPLES, EXAMPLES = ROOT / "sample_logs", ROOT / "examples"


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


def parse_cards(names):
    return tuple(map(Card.named, names.split()))
