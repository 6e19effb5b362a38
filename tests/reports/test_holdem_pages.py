"""A hold'em player's page, in a real browser."""

import pytest

import kibitz


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("holdem")
    kibitz.match("holdem", ["random", "baseline"], games=300, seed=1, logs=folder / "logs", log_format="pokerstars")
    kibitz.report(kibitz.read(folder / "logs"), folder / "report.html")
    return folder / "report.html"


def test_the_grid_and_the_winnings_are_drawn(page):
    page.locator("table.board").get_by_role("link", name="random", exact=True).first.click()

    def figure(title):
        found = page.locator(".page:not([hidden]) figure").filter(
            has=page.locator(".title").get_by_text(title, exact=True)
        )
        found.scroll_into_view_if_needed()
        found.locator(".role-mark > *").first.wait_for(state="attached")
        return found

    assert figure("Winnings over time").locator(".mark-line.role-mark path").count() == 2
    grid = figure("Played")
    assert grid.locator(".mark-text.role-mark text").count() == 169
    aces, suited, offsuit = (grid.get_by_text(hand, exact=True).bounding_box() for hand in ("AA", "AKs", "AKo"))
    assert suited["x"] > aces["x"] + 10 > offsuit["x"]
    assert offsuit["y"] > aces["y"] + 10 > suited["y"]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
