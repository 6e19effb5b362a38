"""The report in a real browser."""

import base64
import gzip
import re
from dataclasses import replace

import pytest

import kibitz
from cardtable.games.registry import BUILT_IN
from cardtable.players.entrants import entrant
from reports.charts.vega import vega
from stats.summary.summaries import FEW_HANDS
from tests.kibitz.live.servers import eventually
from tests.reports.accessibility import violations
from tests.reports.firefox import firefox
from tests.stats.hasty import hasty_tuning
from tests.support import SAMPLES

HOSTILE = "</script><b>x</b><img src=x onerror=alert(1)>{{7*7}}"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "<i>broken.csv").write_text("time,pos,bid,score,first,trump,tricks\n1,0,0,0,0,C,</pre><b>x</b>\n")
    logs = kibitz.read(SAMPLES, folder, aliases={"heuristic": HOSTILE})
    tuning, reviews = hasty_tuning(logs, player="ladder"), kibitz.review(logs, budget=0.7, top=2)
    kibitz.report(logs, folder / "report.html", tuning=tuning, reviews=reviews)
    return folder / "report.html"


def wait_for_charts(page):
    charts = page.locator(".page:not([hidden]) .chart")
    for chart in charts.all():
        chart.locator(".role-mark > *").first.wait_for(state="attached")
    return charts.count()


def go_to(page, anchor):
    page.evaluate("anchor => { location.hash = anchor }", anchor)
    page.wait_for_selector(f"#{anchor}:not([hidden])")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_every_kind_of_page_draws_its_charts_and_fits_the_screen(page):
    drawn = {}
    for anchor in kinds_of_page(page):
        go_to(page, anchor)
        drawn[anchor] = wait_for_charts(page)
        assert fits(page), anchor
    assert {"review", "advice", "fairness", "reading", *(f"review-{game}-1" for game in BUILT_IN)} < set(drawn)
    assert min(drawn[anchor] for anchor in ("overview", "models", *(f"{game}-1" for game in BUILT_IN))) >= 2


def test_it_opens_with_large_figures_and_a_name_stays_text(page):
    assert HOSTILE in page.locator("#overview .cards .lead").first.inner_text()
    assert page.locator("#overview .tiles b").first.bounding_box()["y"] < page.viewport_size["height"]
    page.get_by_role("link", name=HOSTILE, exact=True).first.click()
    assert page.locator(".page:not([hidden]) h1").inner_text() == HOSTILE
    wait_for_charts(page)
    page.get_by_role("link", name="Files").click()
    assert "</pre><b>x</b>" in page.locator(".problem.error pre").inner_text()
    assert page.locator("img, i, b:text-is('x')").count() == 0


def test_a_table_sorts_from_the_keyboard(page):
    table = page.locator("#overview-holdem ~ .scroll table.sortable").first

    def hands():
        return [int(cell.replace(",", "")) for cell in table.locator("tbody td:nth-child(2)").all_text_contents()]

    table.get_by_role("button", name="Hands").press("Enter")
    assert hands() == sorted(hands(), reverse=True) != sorted(hands())
    page.keyboard.press("Enter")
    assert hands() == sorted(hands(), key=lambda count: (count < FEW_HANDS, count))
    assert table.locator("[aria-sort=ascending]").inner_text() == "Hands"


@pytest.mark.parametrize("game", BUILT_IN)
def test_a_mistake_opens_its_replay_and_the_keys_step_through_it(page, game):
    mistake = page.locator(f"[id^=review-{game}-] .mistakes li:not(details *)").first
    go_to(page, mistake.evaluate("item => item.closest('.page').id"))
    cost, held = mistake.locator(".cost b").inner_text(), mistake.locator("p").first.locator(".k-token").count()
    mistake.get_by_role("link", name="Replay").click()
    note, table = page.locator("#replay-note .problem"), page.locator("#replay-table")
    assert f"by {cost} " in note.inner_text()
    assert table.locator(".k-near [data-card]").count() == held
    assert page.locator("#replay-chances .held").count() >= 1
    assert fits(page)

    page.keyboard.press("Home")
    own_view, lines = table.locator("[data-card]").count(), page.locator("#replay-lines li").count()
    page.keyboard.press("v")
    assert table.locator("[data-card]").count() > own_view
    page.keyboard.press("ArrowRight")
    assert page.locator("#replay-lines li").count() > lines
    page.keyboard.press("End")
    assert (note.count(), table.locator(".k-sheet").count()) == (0, 1)
    page.get_by_role("button", name="To the mistake").click()
    assert note.count() == 1
    assert page.locator("img, b:text-is('x')").count() == 0


@pytest.mark.slow
def test_an_anonymous_report_names_no_player_and_no_file(cli, tmp_path):
    folder, out = tmp_path / "secretfolder", tmp_path / "shared.html"
    players = [replace(entrant("cribbage", "random"), name=name) for name in ("Zelda", "Quentin")]
    kibitz.match("cribbage", players, games=6, logs=folder)
    (folder / "secretname.kibitz").write_text(
        'kibitz 1\ngame cribbage standard\nseat 0 "Zelda"\nseat 1 "B"\nhand Zelda\n'
    )

    def everything(*options):
        result = cli("report", folder, "-o", out, "--review-budget", 0.5, "--workers", 1, "--json", *options).json
        packs = re.findall(r'<script type="text/plain" id="[^"]+">([^<]+)', page := out.read_text())
        assert len(packs) > 2
        return result, page + "".join(gzip.decompress(base64.b64decode(one)).decode() for one in packs)

    secrets = ("Zelda", "Quentin", "secret")
    assert all(word in everything()[1] for word in secrets)
    result, text = everything("--anonymise", "--player", "Zelda")
    assert not any(word in text for word in secrets)
    assert list(result["games"]["cribbage"]["players"]) == [result["pseudonyms"]["Zelda"]]


@pytest.mark.slow
def test_the_charts_script_is_the_same_from_the_cache_and_where_there_can_be_none(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    scripts = {vega(), vega.__wrapped__()}
    monkeypatch.setenv("KIBITZ_CACHE", str(tmp_path / "file" / "cache"))
    assert scripts == {vega.__wrapped__()}


def kinds_of_page(page):
    anchors = page.eval_on_selector_all(".page", "pages => pages.map(page => page.id)")
    return [one for one in anchors if one != "replay" and not re.search(r"-([2-9]|\d\d)$", one)]


def test_axe_finds_no_fault_in_any_kind_of_page(page):
    page.emulate_media(color_scheme="dark" if page.viewport_size["width"] < 500 else "light")
    found = {}
    for anchor in kinds_of_page(page):
        go_to(page, anchor)
        wait_for_charts(page)
        found |= {one[0]: (anchor, one) for one in violations(page)}
    page.evaluate("location.hash = 'replay-0-9'")
    page.locator("#replay [data-card]").first.wait_for()
    assert [*found.values(), *violations(page)] == []


def test_back_returns_to_the_same_place_and_each_page_has_its_title(page):
    link = page.locator("#overview .board a").last
    link.scroll_into_view_if_needed()
    wait_for_charts(page)
    link.scroll_into_view_if_needed()
    before, title, name = page.evaluate("scrollY"), page.title(), link.inner_text()
    link.click()
    page.wait_for_function("title => document.title !== title", arg=title)
    assert (page.title().startswith(name), page.evaluate("scrollY"), before > 1000) == (True, 0, True)
    page.go_back()
    page.wait_for_function("before => Math.abs(scrollY - before) < 5", arg=before)


def test_a_reload_keeps_a_replays_step(page):
    go_to(page, "gin-1")
    page.get_by_role("link", name="Replay").first.click()
    page.locator("#replay [data-card]").first.wait_for()
    for _ in range(4):
        page.get_by_role("button", name="Forward").click()
    lines = page.locator("#replay-lines").inner_text()
    page.reload()
    page.locator("#replay [data-card]").first.wait_for()
    assert (page.locator("#replay-lines").inner_text(), len(lines.splitlines()) > 4) == (lines, True)


def test_a_chart_shows_its_values_and_saves_as_a_picture(page):
    wait_for_charts(page)
    figure = page.locator("#overview figure").first
    figure.get_by_role("button", name="Values").click()
    assert HOSTILE in figure.locator("table").inner_text()
    for kind, start in (("SVG", b"<svg"), ("PNG", b"\x89PNG")):
        with page.expect_download() as saved:
            figure.get_by_role("button", name=kind).click()
        assert saved.value.path().read_bytes().startswith(start)


def test_any_two_players_are_compared(page):
    go_to(page, "compare")
    page.locator("#compare tbody tr").first.wait_for()
    page.get_by_label("Second").select_option(label="random")
    page.locator("#compare thead").get_by_text("random", exact=True).wait_for()
    cells = page.locator("#compare tbody tr").first.locator("td").all_inner_texts()
    first, second, difference = (float(cell.split()[0]) for cell in cells[:3])
    assert (difference, cells[3].split()[0]) == (pytest.approx(second - first, abs=0.011), "Yes")


@pytest.mark.slow
def test_firefox_draws_every_kind_of_page(report, tmp_path):
    with firefox(report.as_uri(), tmp_path) as (evaluate, errors):

        def drawn(anchor, selector):
            evaluate(f"location.hash = '{anchor}'")
            eventually(lambda: evaluate(selector))
            assert evaluate("document.documentElement.scrollWidth <= innerWidth"), anchor

        for anchor in ("models", "overview", *(f"{game}-1" for game in BUILT_IN)):
            drawn(anchor, f"[...document.querySelectorAll('#{anchor} .chart')].every(one => one.querySelector('svg'))")
        drawn("compare", "document.querySelectorAll('#compare:not([hidden]) tbody tr').length")
        drawn("replay-0-9", "document.querySelectorAll('#replay:not([hidden]) [data-card]').length")
    assert errors == []
