"""Real logs of people's games, against figures that were worked out independently."""

import json
import tarfile
from decimal import Decimal

import pytest

import kibitz

SOURCES = ["score-sheet", "ohhell-server", "ohhell-web", "openspiel", "cribbage-pgn", "irc"]
COUNTS = {
    *("hands", "bids", "exact_bids", "score", "points", "logged_points", "vpip", "pfr"),
    *("knocks", "gins", "undercuts", "discards", "discards_picked_up"),
}
# The only errors in them: an IRC hand lacks a player's file.
ERRORS = {"irc/199504": 1}


@pytest.mark.slow
@pytest.mark.parametrize("source", SOURCES)
def test_each_files_figures(shared, source):
    for name, right in json.loads((shared / f"expected/{source}.json").read_text())["files"].items():
        reading = kibitz.read(shared / "logs/more" / name)
        assert (reading.totals["hands_read"], reading.totals["errors"]) == (right["hands"], ERRORS.get(name, 0)), (
            name,
            reading.problems[:3],
        )
        if not right["hands"]:
            continue
        (summary,) = kibitz.statistics(reading).values()
        players = summary.as_json()["players"]
        assert players.keys() == right["players"].keys(), name
        for player, figures in right["players"].items():
            assert {key: players[player][key] for key in COUNTS & figures.keys()} == {
                key: figures[key] for key in COUNTS & figures.keys()
            }, (name, player)
            if "net" in figures:
                assert Decimal(players[player]["net"]["chips"]) == figures["net"]


def test_an_irc_month_is_one_log_in_an_archive_too(shared, tmp_path):
    with tarfile.open(tmp_path / "holdem.199504.tgz", "w:gz") as archive:
        archive.add(shared / "logs/more/irc/199504", "holdem/199504")
    reading = kibitz.read(tmp_path)
    assert reading.totals["hands_read"] == 2399
    assert any("there is none for |Theris|" in problem.message for problem in reading.problems)


@pytest.mark.slow
def test_our_own_format_holds_them_all(shared, tmp_path):
    reading = kibitz.read(*(shared / "logs/more" / source for source in SOURCES[:-1]))
    kibitz.convert(reading, tmp_path)
    again = kibitz.read(tmp_path)
    assert again.totals["errors"] == 0
    for game, summary in kibitz.statistics(reading).items():
        counts = kibitz.statistics(again)[game].counts
        assert counts.drop("games", strict=False).equals(summary.counts.drop("games", strict=False))
