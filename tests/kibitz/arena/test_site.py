"""What an organiser publishes, and the dry run."""

from pathlib import Path

import pytest

from tests.reports.accessibility import violations

CRASHER = """
def weigh(view):
    return {}["secret-weights"]

class Bot:
    def choose(self, view):
        return weigh(view)
"""
CUP = ("tournament", "cribbage", "heuristic", "baseline", "random", "--submissions", "entries", "--games", 4)


@pytest.fixture
def entries(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("entries").mkdir()
    Path("entries/ann.py").write_text(CRASHER)
    Path("entries/bob.docx").write_text("my bot")


def test_the_site_has_a_crosstable_pages_and_replays_and_only_an_entrant_has_its_traceback(cli, entries, browser):
    assert cli(*CUP, "--format", "knockout", "--seeded", "--seed", 3, "--workers", 1, "-o", "cup").status == 0
    shown = cli("standings", "cup", "-o", "site").out
    assert ("Could not play: bob" in shown, "tie on points" in shown) == (True, True)
    texts = {path.as_posix(): path.read_text(encoding="utf-8") for path in Path("site").rglob("[!.]*.*")}
    assert [name for name, text in texts.items() if "in weigh" in text] == ["site/entrants/ann/traceback.txt"]
    assert str(Path.cwd()) not in texts["site/entrants/ann/traceback.txt"]
    assert "bob.docx is not" in texts["site/entrants/bob/left-out.txt"]

    page = browser.new_page(viewport={"width": 360, "height": 800})
    page.goto(Path("site/standings.html").absolute().as_uri())
    assert "Could not play" in page.get_by_role("row", name="bob").inner_text()
    assert "tie on points" in page.locator("#overview").inner_text()
    assert violations(page) == []
    page.get_by_role("link", name="Crosstable").click()
    assert "100%" in page.get_by_role("row", name="heuristic").inner_text()
    page.get_by_role("link", name="ann", exact=True).click()
    assert "4 crash" in page.locator(".page:not([hidden])").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.get_by_role("link", name="Replay its best hand").click()
    page.locator("#replay [data-card]").first.wait_for()
    page.keyboard.press("End")
    assert "secret-weights" not in page.locator("#replay").inner_text()
    page.close()


@pytest.mark.slow
@pytest.mark.parametrize("kind", [["round-robin"], ["knockout"], ["ladder", "--rounds", 3], ["gauntlet"]])
def test_a_dry_run_counts_the_games_that_are_then_played_and_keeps_nothing(cli, entries, kind):
    command = (*CUP, "--format", *kind, "--workers", 1, "-o", "cup", "--json")
    forecast = cli(*command, "--dry-run").json
    assert not Path("cup").exists()
    assert (forecast["games"], forecast["seconds"] > 0) == (cli(*command).json["games"], True)
    assert [one["player"] for one in forecast["penalties"]] == ["ann"]
