"""A package that lacked a game would leave it out in silence."""

import pytest

from cardtable.games.registry import GAMES, NAMES
from cardtable.matches.protocol.codec import CODECS
from cardtable.matches.registry import ENGINES
from cardtable.players.parameters import BUNDLED
from cardtable.players.registry import ROSTERS
from dev import BUNDLE
from kibitz.table.registry import FACES
from logparse.formats.native.notation import NOTATIONS
from logparse.registry import GAME_LOGS
from reports.cards import STAGES
from reports.registry import LAYOUTS
from stats.ratings.ranking import RANKINGS
from stats.registry import ANALYSES
from stats.review.coach import COACHES

TABLES = (GAMES, ROSTERS, ENGINES, CODECS, GAME_LOGS, NOTATIONS, ANALYSES, RANKINGS, COACHES, LAYOUTS, STAGES, FACES)


@pytest.mark.parametrize("game", NAMES)
def test_every_package_has_the_game(game):
    assert all(table[game] for table in (*TABLES, BUNDLE))
    assert (BUNDLED / f"{game}.toml").exists()
