"""Each game has its parts, and one that lacks a part says so."""

from dataclasses import asdict, replace
from pkgutil import resolve_name

import pytest

import kibitz
from cardtable.games import registry
from cardtable.players.parameters import bundled_file
from tests.support import SAMPLES


@pytest.mark.parametrize("game", registry.BUILT_IN)
def test_a_built_in_game_has_every_part(game):
    parts = asdict(registry.BUILT_IN[game])
    assert {name for name, place in parts.items() if not place} <= {"framework", "exported"}
    assert all(resolve_name(place) for place in parts.values() if place)
    assert bundled_file(game).exists()


def test_asking_for_a_part_that_a_game_lacks_is_a_clear_error(monkeypatch):
    logs = kibitz.read(SAMPLES / "gin-kibitz")
    monkeypatch.setitem(registry.BUILT_IN, "gin", replace(registry.BUILT_IN["gin"], coach=""))
    with pytest.raises(kibitz.UsageError, match="the game gin has no review"):
        kibitz.review(logs)
