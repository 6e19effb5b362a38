"""Each game has its parts, and one that lacks a part says so."""

from dataclasses import asdict, replace
from pkgutil import resolve_name

import pytest

import kibitz
from cardtable.games import registry
from cardtable.players.parameters import bundled_file
from dev import BUNDLE
from tests.support import SAMPLES


@pytest.mark.parametrize("game", registry.BUILT_IN)
def test_a_built_in_game_has_every_part(game):
    assert all(map(resolve_name, asdict(registry.BUILT_IN[game]).values()))
    assert game in BUNDLE
    assert bundled_file(game).exists()


def test_asking_for_a_part_that_a_game_lacks_is_a_clear_error(monkeypatch):
    logs = kibitz.read(SAMPLES / "gin-kibitz")
    monkeypatch.setitem(registry.BUILT_IN, "gin", replace(registry.BUILT_IN["gin"], coach=""))
    with pytest.raises(kibitz.UsageError, match="the game gin has no review"):
        kibitz.review(logs)
