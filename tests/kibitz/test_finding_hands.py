"""`hands`, `replay`, `diff` and sums of money."""

import pytest

import kibitz
from cardtable.games.registry import BUILT_IN
from tests.support import SAMPLES

pytestmark = pytest.mark.slow

POKER = SAMPLES / "holdem-pokerstars"


def test_the_worst_loss_is_the_lowest_net_in_the_tables(cli):
    tables = kibitz.read(POKER).tables["holdem"]
    own = tables["seats"].join(tables["results"], on=["hand_id", "seat"]).filter(player="random")
    listed = cli("hands", POKER, "--player", "random", "--sort", "result", "--reverse", "--top", 0, "--json").json
    assert [hand["result"] for hand in listed["hands"]] == sorted(map(float, own["net"]))


@pytest.mark.parametrize("game", BUILT_IN)
def test_a_listed_hand_is_replayed_from_any_of_its_lines_and_as_a_page(cli, game, tmp_path):
    hand = cli("hands", SAMPLES / f"{game}-kibitz", "--top", 3, "--json").json["hands"][-1]
    first, inside = (cli("replay", f"{hand['file']}:{hand['line'] + more}", "--json").json for more in (0, 3))
    assert (first, first["line"], first["game"]) == (inside, hand["line"], game)
    assert hand["player"] in cli("replay", f"{hand['file']}:{hand['line']}").out
    assert cli("replay", f"{hand['file']}:{hand['line']}", "-o", tmp_path / "hand.html").status == 0
    assert 'id="hand-0"' in (tmp_path / "hand.html").read_text(encoding="utf-8")


def test_a_line_outside_any_hand_is_told_the_nearest(cli):
    file = min((SAMPLES / "gin-kibitz").glob("*.kibitz"))
    ran = cli("replay", f"{file}:99999999")
    assert (ran.status, "no hand that was read has line" in ran.err) == (2, True)


def test_money_by_day_adds_up_to_the_players_net(cli):
    found = cli("stats", POKER, "--by", "day", "--player", "random", "--json").json
    listed = cli("hands", POKER, "--player", "random", "--top", 0, "--json").json["hands"]
    days = found["money"]["holdem"]["day"]
    assert sum(float(day["net"]) for day in days) == pytest.approx(sum(hand["result"] for hand in listed))


@pytest.fixture(scope="module")
def versions(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("versions")
    for name, bot, seed in (("old", "random", 1), ("again", "random", 2), ("new", "heuristic", 3)):
        cli("match", "cribbage", f"mine={bot}", "baseline", "--games", 60, "--seed", seed, "--logs", folder / name)
    return folder


def test_a_better_version_differs_and_the_same_one_does_not(cli, versions):
    def changes(after):
        found = cli("diff", versions / "old", versions / after, "--json").json
        return found["games"]["cribbage"]["players"]["mine"]["measures"]

    assert not any(one["real"] for one in changes("again").values())
    better = next(iter(changes("new").values()))
    assert (better["real"], better["low"] > 0) == (True, True)
    assert better["change"] == pytest.approx(better["after"] - better["before"], abs=1e-4)
