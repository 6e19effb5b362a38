import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from typer.testing import CliRunner

from dev import BROWSER_FLAGS, browser_program
from kibitz.cli import app
from tests.support import SHARED, oracle, unavailable

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ.pop("FORCE_COLOR", None)


@pytest.fixture(scope="session")
def shared() -> Path:
    """Real logs that other people's programs wrote, with their right figures. They are not ours to ship."""
    if not (SHARED / "logs").is_dir():
        unavailable(f"the real logs are not in {SHARED}")
    return SHARED


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(scope="session")
def cli():
    """Runs a command in this process. Any exception but an exit fails the test."""

    def run(*arguments, stdin=None):
        result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        return Ran(result.exit_code, result.stdout, result.stderr)

    return run


@pytest.fixture(scope="module")
def playwright():
    with oracle("playwright.sync_api").sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="module")
def browser(playwright):
    try:
        chromium = playwright.chromium.launch(executable_path=browser_program(), args=BROWSER_FLAGS)
    except oracle("playwright.sync_api").Error as error:
        unavailable(f"Chromium does not start: {error.message.splitlines()[0]}")
    yield chromium
    chromium.close()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "playwright" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
