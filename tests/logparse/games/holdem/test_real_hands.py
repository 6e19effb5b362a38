"""Other people's hold'em logs, against figures that were worked out independently, and against pokerkit."""

import json
import warnings
from collections import Counter
from dataclasses import replace
from decimal import Decimal

import polars as pl
import pytest

import kibitz
from kibitz.jobs.converting import convert
from logparse.pipeline.corpus import scan
from stats.summary.selection import only
from tests.logparse.games.holdem.hands import play_of
from tests.support import oracle

# The expected figures leave these out as unbalanced. By their own rooms' ways they do balance.
OWN_WAYS = ("HM1.export", "RIO.STP", "MPLPoker")


@pytest.fixture(scope="module")
def expected(shared):
    return json.loads((shared / "expected/holdem.json").read_text())["files"]


@pytest.fixture(scope="module")
def everything(shared):
    return kibitz.read(shared / "logs/holdem")


def counts(players):
    def net(one):
        return sum(map(Decimal, one["net"].values())) if isinstance(one["net"], dict) else Decimal(one["net"])

    return {name: (one["hands"], net(one), one["vpip"], one["pfr"]) for name, one in players.items()}


@pytest.mark.slow
def test_each_players_figures_in_each_file(shared, expected, tmp_path):
    """Each hand gets an id of its own, as the expected figures count a repeated id again."""
    names = [name for name, right in expected.items() if right.get("players")]
    assert len(names) > 100
    for name in [name for name in names if name.startswith("pokernow/")]:  # read together, they would share nicknames
        players = kibitz.statistics(kibitz.read(shared / "logs/holdem" / name))["holdem"].as_json()["players"]
        assert counts(players) == counts(expected[name]["players"]), name
        names.remove(name)
    for number, name in enumerate(names):
        pieces = (shared / "logs/holdem" / name).read_bytes().split(b" #")
        starts = [piece.lower().endswith((b"hand", b"game")) and "pokerstars" in name for piece in pieces]
        text = b"".join(
            piece + (b" #%d-%d-" % (number, at) if starts[at] else b" #") for at, piece in enumerate(pieces)
        )
        (tmp_path / str(number)).write_bytes(text[:-2])
    as_named = {player: player for name in names for player in expected[name]["players"]}
    reading = kibitz.read(tmp_path, aliases=as_named)
    tables = dict(reading.tables["holdem"])
    tables["seats"] = tables["seats"].with_columns(player=pl.format("{}\t{}", pl.col("file").cast(pl.String), "player"))
    found = counts(kibitz.statistics(type(reading)({"holdem": tables}, reading.ledger))["holdem"].as_json()["players"])
    for number, name in enumerate(names):
        own = {
            key.partition("\t")[2]: one for key, one in found.items() if key.startswith(f"{tmp_path / str(number)}\t")
        }
        assert own == counts(expected[name]["players"]), name


def test_every_hand_is_accounted_for(shared, expected, everything):
    accounts = {one.file.removeprefix(f"{shared}/logs/holdem/"): one for one in everything.files}
    for name, right in expected.items():
        one = accounts[name]
        if right["hands"] is not None:
            assert one.hands_read + one.hands_duplicate + one.hands_skipped + one.hands_broken == right["hands"], name
            assert one.hands_read + one.hands_duplicate == right["counted"] + any(way in name for way in OWN_WAYS), name
        else:
            assert (one.format, one.hands_read, one.hands_skipped) in [("other-poker", 0, 1), ("wpn-classic", 1, 0)], (
                name
            )


def test_the_command_gives_the_figures_by_unit(shared, expected, cli):
    name = "pokerstars/fpdb/cash-NLHE-6max-USD-0.05-0.10-200911.txt"
    result = cli("stats", shared / "logs/holdem" / name, "--json").json
    players = result["games"]["holdem"]["players"]
    assert counts(players) == counts(expected[name]["players"])
    assert {unit for one in players.values() for unit in one["net"]} == {"USD"}
    assert result["problems"] == []


def test_the_poki_hand(shared):
    tables = kibitz.read(shared / "logs/holdem/poki").tables["holdem"]
    assert tables["seats"]["player"].to_list() == ["Jesse", "James"]
    assert tables["results"]["net"].to_list() == [3, -3]
    assert tables["deals"].select("button", "small_bet", "big_bet").row(0) == (0, 1, 3)


@pytest.fixture(scope="module")
def converted(shared, tmp_path_factory):
    folders = {name: tmp_path_factory.mktemp(name) for name in ("kibitz", "pokerstars", "phh")}
    with scan([shared / "logs/holdem"]) as corpus:
        for name, folder in folders.items():
            convert(corpus, name, folder)
    return folders


@pytest.mark.slow
@pytest.mark.parametrize("name", ["kibitz", "pokerstars", "phh"])
def test_conversion_keeps_the_play(everything, converted, name):
    again = kibitz.read(converted[name])
    assert again.problems == []
    if name == "phh":  # which does not let a player who is all-in fold
        deals = everything.tables["holdem"]["deals"]
        folded = pl.col("file").cast(pl.String).str.contains("201605.FullTilt") & (pl.col("line") <= 854)
        kept = deals.filter(pl.col("hand_id") != deals.filter(folded)["hand_id"].max())["hand_id"]
        everything = replace(everything, tables={"holdem": only(everything.tables["holdem"], kept)})
    assert play_of(again) == play_of(everything)
    if name == "kibitz":
        for table, rows in everything.tables["holdem"].items():
            places = ["file", "line", "hand_id", "game_id", "place", "prize"]
            assert again.tables["holdem"][table].drop(places, strict=False).equals(rows.drop(places, strict=False)), (
                table
            )


@pytest.mark.slow
def test_pokerkit_replays_the_converted_hands_to_the_same_stacks(converted):
    pokerkit, outcomes = oracle("pokerkit"), Counter()
    with warnings.catch_warnings(action="ignore"), (converted["phh"] / "holdem.phhs").open("rb") as file:
        histories = list(pokerkit.HandHistory.load_all(file))
        for history in [one for place, one in enumerate(histories) if one.venue or place % 10 == 0]:
            *_, state = history
            if history.finishing_stacks and not history.user_defined_fields.keys() & {"_rake", "_added", "_later_runs"}:
                # pokerkit keeps no half chips.
                gaps = [abs(one - other) for one, other in zip(state.stacks, history.finishing_stacks, strict=True)]
                outcomes["same" if max(gaps) <= 2 else "other"] += 1
    assert outcomes["same"] > 700
    assert not outcomes["other"]
