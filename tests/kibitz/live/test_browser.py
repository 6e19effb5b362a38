"""The table and the adviser in real Chromium. KIBITZ_SCREENSHOTS names a folder in which to keep pictures."""

import os
from itertools import count
from pathlib import Path

import pytest

import kibitz
from cardtable.games.registry import GAMES
from tests.kibitz.live.servers import Server, announced, command
from tests.kibitz.live.test_secrecy import CARD

pytestmark = pytest.mark.slow

HOSTILE = "<img src=x onerror=alert(1)>{0}[AS]"
SHORT = {
    "ohhell": "sizes=5-1",
    "gin": "most_hands=2,knock_limit=55,target=500",
    "cribbage": "most_hands=2",
    "holdem": "",
}


def look(page, name):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], name
    if folder := os.environ.get("KIBITZ_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def press(page, target, device):
    corner = {"x": 12, "y": 25}  # the rest of a card may lie under the next
    if device == "keyboard":
        for _ in range(16):
            page.keyboard.press("ArrowRight")
            if target.evaluate("element => element === document.activeElement"):
                return page.keyboard.press("Enter")
        pytest.fail("the arrow keys do not reach it")
    return target.tap(position=corner) if device == "touch" else target.click(position=corner)


def deal(page, game, seats=(), name="Ann"):
    page.get_by_role("radio", name=GAMES[game].title).check()
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Rules", exact=True).fill(SHORT[game])
    page.get_by_label("Pace").select_option("Instant")
    if game == "holdem":
        page.get_by_label("Hands").fill("2")
        page.get_by_label("Players").select_option("6")
    for seat, kind in enumerate(seats, 1):
        page.get_by_label(f"Seat {seat}").select_option(kind)
    page.get_by_role("button", name="Deal").click()


MOVES = "#ask button.primary, #felt button.k-card:not([aria-pressed=true])"


def move(page, device):
    """Make one pick, if the hand is not over: the last card, unless a button is on offer."""
    page.locator(f"{MOVES}, #ask h1").first.wait_for()
    if page.locator("#ask [data-key=next], #ask h1").count():
        return False
    button = page.locator("#ask button.primary:not([data-key=fold], [data-key=take])")
    press(page, button.first if button.count() else page.locator(MOVES).last, device)
    return True


FIRST, *OTHERS = [*zip(SHORT, ["mouse", "keyboard"] * 2, strict=True), *((game, "touch") for game in SHORT)]


@pytest.mark.parametrize(("game", "device"), [FIRST, *(pytest.param(*one, marks=pytest.mark.slow) for one in OTHERS)])
def test_a_game_is_played_to_its_score(server, visit, game, device):
    page = visit(f"{server.url}/#{server.token}", device)
    page.get_by_role("button", name="Deal").wait_for()
    look(page, f"lobby-{device}")
    deal(page, game)
    hint = page.get_by_role("button", name="Hint")
    hint.wait_for()
    page.keyboard.press("h") if device == "keyboard" else press(page, hint, device)
    page.locator("#advice .verdict").wait_for()
    assert page.locator(".k-marked, .advised").count()
    look(page, f"{game}-{device}-hint")
    for picks in count():
        if not move(page, device):
            break
        look(page, f"{game}-{device}-{picks}")
    assert page.locator("#score .k-entry").count()
    look(page, f"{game}-{device}-score")
    press(page, page.get_by_role("button", name="Next hand"), device)
    page.get_by_role("log").get_by_text("Hand 2").wait_for()
    while move(page, device):
        pass
    page.get_by_role("link", name="Review the game").wait_for()
    look(page, f"{game}-{device}-end")
    table = page.url.split("/")[-1].partition("#")[0]
    totals = server.call(f"/api/tables/{table}")[1]["totals"]
    assert sorted(map(int, page.locator("#ask .players b").all_inner_texts())) == sorted(totals)
    on_the_felt = [int(page.locator(f"[data-seat='{seat}'] .k-score").inner_text()) for seat in range(len(totals))]
    assert on_the_felt == [total + 100 * (game == "holdem") for total in totals]
    assert len(kibitz.read(server.folder / "logs" / f"{table}.kibitz").tables[game]["deals"]) == 2


def test_only_legal_cards_can_be_picked_and_the_review_follows_the_game(server, visit):
    table = server.table("ohhell", None, "baseline", "baseline", rules="sizes=8")
    page, had_to_follow = visit(server.url + table["seats"][0]["link"]), 0
    while page.locator(f"{MOVES}, #ask h1").first.wait_for() or not page.locator("#ask h1").count():
        hand, open_to_pick, trick = (
            page.eval_on_selector_all(selector, "cards => cards.map(card => card.dataset.card)")
            for selector in (".k-near .k-card", ".k-near button.k-card", ".k-trick .k-card")
        )
        following = [card for card in hand if len(trick) in (1, 2) and card[1] == trick[0][1]]
        assert open_to_pick == (
            [] if page.locator("#ask").get_by_text("How many tricks").count() else following or hand
        )
        had_to_follow += 0 < len(following) < len(hand)
        move(page, "mouse")
    assert had_to_follow
    page.get_by_role("link", name="Review the game").click()
    page.wait_for_url("**/review#review")
    page.locator("#review").get_by_text("P0").locator("visible=true").first.wait_for()
    look(page, "review")


def test_two_people_and_a_spectator_share_a_table_and_a_name_stays_text(server, visit):
    host = visit(f"{server.url}/#{server.token}")
    deal(host, "cribbage", ["You", "A guest"], HOSTILE)
    invitation = host.get_by_label("The link for seat 2").input_value()
    look(host, "invitation")
    spectator = visit(server.url + "/")
    spectator.get_by_text("You can watch any table").wait_for()
    assert not spectator.get_by_role("button", name="Deal").is_visible()
    spectator.get_by_role("link", name=HOSTILE).click()
    guest = visit(invitation, "touch")
    assert guest.locator("#ask h2").inner_text() == f"{HOSTILE} invites you to Cribbage"
    guest.get_by_label("Your name").fill("Bob")
    guest.get_by_role("button", name="Sit down").click()
    for _ in range(3):
        move(host, "mouse")
    guest.reload()
    elsewhere = visit(f"{server.url}/#{server.token}")
    elsewhere.get_by_role("link", name=HOSTILE).click()
    elsewhere.get_by_text("The guests' links").click()
    assert elsewhere.get_by_label("The link for seat 2").input_value() == invitation
    assert not spectator.get_by_text("The guests' links").count()
    for _ in range(3):
        move(guest, "touch")
    for page, own_cards in ((host, 4), (guest, 4), (spectator, 0)):
        page.get_by_role("log").get_by_text("The starter is").wait_for()
        assert f"{HOSTILE} lays away" in page.get_by_role("log").inner_text()
        assert "Bob lays away" in page.get_by_role("log").inner_text()
        assert page.locator(".k-seat [data-card]").count() == own_cards
        assert page.locator("img").count() == 0
        look(page, f"company-{own_cards}-{page.viewport_size['width']}")


def test_a_tournament_is_opened_and_followed_in_the_browser(server, visit):
    page = visit(f"{server.url}/#{server.token}")
    page.get_by_text("Host a tournament").click()
    page.get_by_label("Tournament game").select_option("Cribbage")
    page.get_by_label("Format").select_option("knockout")
    page.get_by_label("Games a fixture").fill("4")
    page.get_by_label("Entrants").fill(HOSTILE)
    for bot in ("heuristic", "random"):
        page.get_by_role("button", name=f"+ {bot}", exact=True).click()
    page.get_by_role("button", name="Open the tournament").click()
    link = page.locator("#links input").input_value()
    look(page, "tournament-waiting")
    entrant = visit(link)
    entrant.reload()
    assert (link in entrant.locator("#joining input").input_value(), "#" in entrant.url) == (True, False)
    with server.visit(link.removeprefix(server.url), "bot") as bot:
        winner = bot.play_as_bot()["winner"]
    page.get_by_text(f"{winner} has won").wait_for()
    assert HOSTILE in page.locator("#standings").inner_text()
    assert page.locator("#bracket .won").last.inner_text().startswith(winner)
    look(page, "tournament")
    page.locator("#past a").first.click()
    page.get_by_role("log").get_by_text("wins the game").wait_for()


def moves_sent(page):
    """A list that gains each move that the page sends, from its next load on."""
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda text: '"move"' in text and sent.append(text)))
    return sent


def press_twice(page, target, device, gap=250):
    """The second press falls on whatever is then in the same place."""
    box = target.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    target.focus()
    for _ in range(2):
        if device == "keyboard":
            page.keyboard.press("Enter")
        else:
            (page.touchscreen.tap if device == "touch" else page.mouse.click)(*spot)
        page.wait_for_timeout(gap)


@pytest.mark.parametrize(
    "device", ["touch", *(pytest.param(one, marks=pytest.mark.slow) for one in ("mouse", "keyboard"))]
)
def test_a_double_tap_answers_one_question(server, visit, device):
    table = server.table("holdem", None, "raiser", hints=False)
    page = visit(server.url + "/", device)
    sent = moves_sent(page)
    page.goto(server.url + table["seats"][0]["link"])
    page.get_by_role("button", name="Sit down").click()
    call, shield = page.locator("#ask [data-key=call]"), page.locator(".shield")
    call.wait_for()
    page.wait_for_timeout(600)
    press_twice(page, call, device, gap=100)
    assert len(sent) == 1
    press(page, page.get_by_role("button", name="Fold"), device)
    page.get_by_role("button", name="Next hand").wait_for()
    page.wait_for_timeout(600)
    press_twice(page, page.get_by_role("button", name="Next hand"), device, gap=200)
    page.get_by_role("log").get_by_text("Hand 2").wait_for()
    shield.wait_for(state="detached")
    assert len(sent) == 2
    press(page, call, device)
    page.wait_for_timeout(100)
    assert len(sent) == 3


def own_cards(page):
    page.locator(".k-seat .k-card").first.wait_for()
    return page.eval_on_selector_all(".k-seat [data-card]", "cards => cards.map(card => card.dataset.card)")


def test_no_address_gives_a_seat_away_and_close_asks_first_and_past_games_has_your_cards(server, visit):
    page = visit(f"{server.url}/#{server.token}")
    page.get_by_role("radio", name="hold'em").check()
    page.get_by_label("Pace").select_option("Instant")
    page.get_by_label("Seat 2").select_option("raiser")
    before = len(server.call("/api/lobby")[1]["tables"])
    page.get_by_role("button", name="Deal").dblclick()
    cards = own_cards(page)
    assert (len(cards), len(server.call("/api/lobby")[1]["tables"])) == (2, before + 1)
    address, table = page.url, page.url.split("/")[-1]
    assert table.isalnum()
    watching = page.get_by_label("A link to watch").input_value()
    look(page, "sharing")
    other_tab = page.context.new_page()
    other_tab.goto(watching)
    assert own_cards(visit(address)) == own_cards(other_tab) == []
    page.reload()
    assert own_cards(page) == cards
    page.get_by_role("button", name="Fold").click()
    page.get_by_role("button", name="Next hand").wait_for()

    page.goto(server.url)
    page.answers += [False, True]
    close = page.locator(f"#tables li:has([href$='{table}'])").get_by_role("button", name="Close")
    close.click()
    assert "hand in play is lost" in page.questions[0]
    assert server.call(f"/api/tables/{table}")[1]["status"] == "playing"
    close.click()
    page.locator(f"#past [href$='{table}']").click()
    page.get_by_role("link", name="Review the game").wait_for()
    assert own_cards(page) == cards
    look(page, "past-game")
    with page.expect_download() as download:
        page.get_by_role("link", name="Log").click()
    assert set(CARD.findall(download.value.path().read_text())) == set(cards)
    page.get_by_role("link", name="Review the game").click()
    page.wait_for_url(f"{address}/review#review")
    look(page, "past-review")
    with server.visit(f"/table/{table}") as spectator:
        assert CARD.findall(str(spectator.until("table"))) == []
    reviews = [one.locator("#review").text_content() for one in (page, visit(page.url))]
    assert reviews[0] != reviews[1]


def pick(page, cards):
    for card in cards.split():
        page.locator(f"#deck [data-card='{card}']").click()


def answer(page, *labels):
    for label in labels:
        told = page.locator("#ask").inner_text(), page.locator("#history li").count()
        page.locator("#ask").get_by_role("button", name=label).click()
        while told == (page.locator("#ask").inner_text(), page.locator("#history li").count()):
            page.wait_for_timeout(10)


def test_the_adviser_refuses_a_card_by_name_advises_undoes_and_saves(visit, tmp_path):
    with command("advise", "holdem", "--logs", tmp_path / "logs", "--port", 0, "--json") as process:
        page = visit(announced(process)["link"])
        page.get_by_label("Seat 2").fill(HOSTILE)
        look(page, "adviser-setup")
        page.get_by_role("button", name="Start").click()
        answer(page, "Player 1")
        page.get_by_label("Type cards").fill("as as ks")
        page.keyboard.press("Enter")
        page.locator("#advice .verdict").wait_for()
        answer(page, "Call 1", "Check")
        pick(page, "QS")
        page.locator("#deck [data-card=KS]").click(force=True)
        page.locator("#alert").get_by_text("is in your hand").wait_for()
        assert page.locator("#alert").get_by_role("img", name="king of spades").count() == 1
        look(page, "adviser-holdem-refusal")
        pick(page, "JS 2D")
        page.locator("[data-pile=board] [data-card='2D']").wait_for()
        page.get_by_role("button", name="Undo").click()
        page.get_by_text("The flop (3 of 3)").wait_for()
        page.get_by_label("Type cards").fill("10s")
        page.keyboard.press("Enter")
        page.get_by_text("a straight flush").first.wait_for()
        page.reload()
        answer(page, "Bet 2")
        page.locator("#advice .verdict").wait_for()
        for figure in ("Hand strength", "Potential", "Pot odds", "Triple"):
            assert figure in page.locator("#advice").inner_text()
        look(page, "adviser-holdem")
        answer(page, "Raise to 4", "Fold")
        page.answers.append(False)
        page.get_by_role("button", name="Reset").click()
        (logged,) = (tmp_path / "logs").glob("*.kibitz")
        assert (logged.name in page.questions[0], page.locator("#room").is_visible()) == (True, True)
        page.get_by_role("button", name="Undo").click()
        page.locator("#save:disabled").wait_for()
        assert not logged.exists()
        answer(page, "Fold")
        with page.expect_download() as download:
            page.get_by_role("button", name="Save log").click()
        download.value.save_as(tmp_path / "hand.kibitz")
        tables = kibitz.read(tmp_path / "hand.kibitz").tables["holdem"]
        assert dict(zip(tables["seats"]["player"], tables["results"]["net"], strict=True)) == {
            "Player 1": 4,
            HOSTILE: -4,
        }
        assert tables["boards"]["cards"].to_list() == [["QS", "JS", "TS"]]
        page.get_by_role("button", name="Reset").click()
        page.get_by_role("button", name="Start").click()
        page.get_by_text("Who has the button?").wait_for()
        assert page.locator("#history li").count() == 0
        assert logged.read_bytes() == (tmp_path / "hand.kibitz").read_bytes()


def test_the_gin_adviser_shows_the_opponents_likely_cards(visit, tmp_path):
    with command("advise", "gin", "--logs", tmp_path, "--port", 0, "--host-name", "127.0.0.1", "--json") as process:
        opened = announced(process)  # with a name for others to reach it by, it wants a token
        assert Server(opened["url"], "", None).call("/api/setup")[0] == 403
        page = visit(opened["link"], "touch")
        page.get_by_label("Seat 2").fill("baseline")
        page.get_by_role("button", name="Start").click()
        answer(page, "baseline")
        pick(page, "AC 2C 3C 7D 7H 7S KC KD 9H 4S QS")
        answer(page, "Takes")
        pick(page, "KH")
        page.locator("#advice .verdict").wait_for()
        assert page.locator(".likely .k-card").first.get_attribute("aria-label") == "queen of spades"
        assert "baseline is known from" in page.locator("#advice").inner_text()
        look(page, "adviser-gin")
        page.get_by_role("button", name="Discards").click()
        page.get_by_text("Discard a card").wait_for()
        page.keyboard.press("Control+z")
        page.get_by_text("Your draw").wait_for()
        page.locator("#advice .verdict").get_by_text("Take").wait_for()
        page.close()


def test_rules_are_picked_and_follow_what_is_typed(server, visit):
    page = visit(f"{server.url}/#{server.token}")
    form = page.locator("#new-table")
    form.get_by_role("radio", name="Gin rummy").check()
    form.get_by_label("Rule set").select_option("oklahoma")
    form.get_by_label("A short game").check()
    form.get_by_text("Options").click()
    form.get_by_label("Restart void").check()
    assert form.get_by_label("Rules", exact=True).input_value() == "oklahoma,target=50,restart_void=on"
    look(page, "lobby-options")
    form.get_by_label("Rules", exact=True).fill("monash,target=70")
    assert form.get_by_label("Rule set").input_value() == "monash"
    assert (form.get_by_label("Target").input_value(), form.get_by_label("A short game").is_checked()) == ("70", False)


def test_your_cards_are_in_view_on_a_phone_at_a_full_table(server, visit):
    table = server.table("holdem", None, *["baseline"] * 9, hands=2)
    page = visit(server.url + table["seats"][0]["link"], "touch")
    page.get_by_role("button", name="Sit down").click()
    page.get_by_role("button", name="Hint").wait_for()
    page.evaluate("scrollTo(0, 0)")
    look(page, "holdem-full")
    card, controls = page.locator(".k-near [data-card]").first.bounding_box(), page.locator("#controls").bounding_box()
    assert 0 < card["y"] < card["y"] + card["height"] <= controls["y"] < page.viewport_size["height"]
