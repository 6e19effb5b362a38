"""The report in a real browser."""

import os
import shutil

import pytest

import kibitz
from dev import BROWSERS
from tests.support import SAMPLES, oracle, unavailable

HOSTILE = "</script><b>x</b><img src=x onerror=alert(1)>{{7*7}}"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "<i>broken.csv").write_text("time,pos,bid,score,first,trump,tricks\n1,0,0,0,0,C,</pre><b>x</b>\n")
    logs = kibitz.read(SAMPLES, folder, aliases={"heuristic": HOSTILE})
    kibitz.report(logs, folder / "report.html", tuning=kibitz.tune(logs, budget=0))
    return folder / "report.html"


@pytest.fixture(scope="module")
def browser():
    api = oracle("playwright.sync_api")
    program = os.environ.get("KIBITZ_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)
    with api.sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=program, args=QUIET)
        except api.Error as error:
            unavailable(f"Chromium does not start: {error.message.splitlines()[0]}")
        yield chromium
        chromium.close()


@pytest.fixture(params=[1200, 360], ids=["desktop", "phone"])
def page(request, browser, report):
    """The open report. Anything on the console, and any request but for the file itself, fails the test."""
    tab, noise = browser.new_page(viewport={"width": request.param, "height": 800}), []
    tab.on("console", lambda message: noise.append(message.text))
    tab.on("pageerror", noise.append)
    tab.on("dialog", noise.append)
    tab.on("request", lambda sent: sent.url.startswith(report.as_uri()) or noise.append(sent.url))
    tab.goto(report.as_uri())
    yield tab
    tab.close()
    assert noise == []


def wait_for_charts(page):
    charts = page.locator(".page:not([hidden]) .chart")
    for chart in charts.all():
        chart.locator(".mark-symbol.role-mark path").first.wait_for(state="attached")
    return charts.count()


def test_every_page_draws_its_charts_and_fits_the_screen(page):
    drawn = {}
    for anchor in page.eval_on_selector_all(".page", "pages => pages.map(page => page.id)"):
        page.evaluate("anchor => { location.hash = anchor }", anchor)
        page.wait_for_selector(f"#{anchor}:not([hidden])")
        drawn[anchor] = wait_for_charts(page)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), anchor
    assert drawn.pop("reading") == 0
    assert len(drawn) > 10
    assert min(drawn.values()) >= 2


def test_it_opens_with_findings_and_a_name_stays_text(page):
    assert HOSTILE in page.locator("#overview .findings li").first.inner_text()
    page.get_by_role("link", name=HOSTILE).first.click()
    assert page.locator(".page:not([hidden]) h1").inner_text() == HOSTILE
    wait_for_charts(page)
    page.get_by_role("link", name="Files").click()
    assert "</pre><b>x</b>" in page.locator(".problem.error pre").inner_text()
    assert page.locator("img, i, b:text-is('x')").count() == 0
