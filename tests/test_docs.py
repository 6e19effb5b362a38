"""The manual's Python runs, and its links lead somewhere."""

import re
import shutil

import pytest

from tests.support import ROOT, SAMPLES, oracle

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["commands.md", "players.md", "holdem-players.md"])
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path / "sample_logs")
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)
    assert examples
    for example in examples:
        if "pyspiel" in example:
            oracle("pyspiel")
        exec(example, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        text = (page.parent / target if target else page).read_text(encoding="utf-8", errors="ignore")
        headings = {re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in re.findall(r"(?m)^#+ (.*)", text)}
        assert not anchor or anchor in headings, (target, anchor)
