"""Who the bundled players train against, and under which rules. The benchmarks' opponents are none of these."""

from collections.abc import Sequence
from typing import NamedTuple

# In a bot's name, these stand for the file of release 0.1.0, and for the file as the last round left it.
EARLIER, ITSELF = "heuristic@{earlier}", "heuristic@{itself}"


class Fixture(NamedTuple):
    """An opponent that takes every other seat. `games` are played in each generation of the search, at a `weight`."""

    rules: str
    opponent: str
    games: int
    weight: float = 1.0


class League(NamedTuple):
    """A game's fixtures. A policy's merit is its score, less `rivalry` times its opponents', plus `win` for a win.

    Each round logs `logged` times each fixture's games, fits the models, and searches over `searched` games.
    """

    fixtures: Sequence[Fixture]
    rivalry: float
    win: float
    logged: float
    searched: Sequence[int]
    first_changes: str = ""  # to the earlier policy, as options of `heuristic`


def _lean(tricks: float) -> str:
    lean = f"bid.middling_hands={tricks},bid.large_hands={tricks},bid.own_surplus=-0.3"
    return f"heuristic:{lean},ducking.lead_trump=-1@untuned"


_OHHELL = League(
    [
        Fixture("monash", ITSELF, 24),
        Fixture("monash", _lean(-0.6), 32),
        Fixture("monash", _lean(0.3), 24),
        Fixture("monash", "random", 8, 0.4),
        Fixture("monash,players=3", EARLIER, 9, 0.4),
        Fixture("classic,players=5", _lean(-0.3), 15, 0.6),
        Fixture("classic,players=7", EARLIER, 14, 0.4),
        Fixture("classic,players=2", ITSELF, 12, 0.3),
        Fixture("squared,players=6", ITSELF, 12, 0.3),
        Fixture("every-trick", EARLIER, 12, 0.4),
        Fixture("oh-heck,trumps=off", ITSELF, 12, 0.5),
    ],
    rivalry=0.0,
    win=0.0,
    logged=4,
    searched=(150_000, 450_000),
    first_changes="doubt.spread=0.4,doubt.growth=0.3,doubt.steering=1",
)

_NEVER_WAITS = "heuristic:knock.base=100@{earlier}"
_KNOCKS_WITH_SEVEN = "heuristic:knock.base=7.5,knock.deadwood=-1@untuned"
_LOW_CARDS_FIRST = "heuristic:draw.gain=0.6,draw.base=-6,holding.outs=0.5@untuned"
_GIN = League(
    [
        *(Fixture(rules, _LOW_CARDS_FIRST, 40) for rules in ("eaai", "oklahoma", "monash")),
        *(Fixture(rules, ITSELF, 30, 0.7) for rules in ("oklahoma", "monash")),
        Fixture("eaai", ITSELF, 50, 1.2),
        Fixture("eaai", EARLIER, 40),
        Fixture("eaai", _NEVER_WAITS, 30, 0.6),
        Fixture("eaai", "ladder", 30, 0.6),
        Fixture("monash", _KNOCKS_WITH_SEVEN, 40, 1.2),
        Fixture("monash", _NEVER_WAITS, 30),
        Fixture("oklahoma", _NEVER_WAITS, 30, 0.7),
    ],
    rivalry=1.0,
    win=60.0,
    logged=1.5,
    searched=(400_000, 700_000),
    first_changes="draw.racing=5,draw.knock_racing=10,knock.racing=10,knock.no_layoffs=0,knock.gain=1,knock.loss=-1,knock.wins_game=3,knock.nearly_home=0",
)

_STYLES = (
    "tight",
    "tight:opening=0.45,defending=0.45,betting=0.75,calling=0.58,bluffing=0.06",
    "tight:opening=0.95,defending=0.9,reraising=0.35,betting=0.55,raising=0.78,calling=0.42,bluffing=0.28",
    "tight:opening=0.25,limping=0.35,defending=0.9,reraising=0.06,betting=0.8,raising=0.95,calling=0.35,bluffing=0.04",
)
_HOLDEM = League(
    [
        *(Fixture("", opponent, 500, weight) for opponent, weight in zip(_STYLES, (1, 1, 0.7, 0.5), strict=True)),
        Fixture("", ITSELF, 500),
        Fixture("", EARLIER, 500, 0.5),
        Fixture("players=6", _STYLES[0], 1500, 2),
        Fixture("players=6", _STYLES[3], 900, 0.7),
        Fixture("players=4", ITSELF, 600),
    ],
    rivalry=0.0,
    win=0.0,
    logged=1,
    searched=(2_000_000, 3_500_000),
    first_changes="opening.width=0.8",
)

LEAGUES = {"ohhell": _OHHELL, "gin": _GIN, "holdem": _HOLDEM}
