"""Players as they are named in a match: `baseline`, `heuristic@out/strategy.toml`."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from cardtable.games.errors import UsageError, unknown
from cardtable.games.jit import Record
from cardtable.players.parameters import Parameters
from cardtable.players.registry import ROSTERS
from cardtable.players.roster import Bot, BundledBot
from cardtable.players.schema import Section


@dataclass(frozen=True)
class Bundled:
    """A bundled player with its policy. Called with a seed, it gives a bot for one game."""

    game: str
    kind: str
    policy: Section

    @property
    def number(self) -> int:
        return ROSTERS[self.game].kinds[self.kind]

    @cached_property
    def record(self) -> Record:
        return self.policy.record()

    def __call__(self, seed: int) -> Bot[Any]:
        return BundledBot(ROSTERS[self.game], self.number, self.record, seed)


@dataclass(frozen=True)
class Entrant:
    name: str
    new_bot: Callable[[int], Bot[Any]]


def entrant(game: str, name: str) -> Entrant:
    kind, has_file, origin = name.partition("@")
    if kind not in ROSTERS[game].kinds:
        raise unknown(f"{game} player", kind, ROSTERS[game].kinds)
    if has_file and not origin:
        raise UsageError(f"{name!r} needs a parameter file, or `untuned`, after the @")
    default = "bundled" if kind == "heuristic" else "untuned"  # the others read no parameter
    return Entrant(name, Bundled(game, kind, Parameters.load(origin or default)[game].policy))


def told_apart(entrants: Sequence[Entrant]) -> list[Entrant]:
    """The entrants, with a name that is given twice numbered by its place: `baseline#1`."""
    uses = Counter(one.name for one in entrants)
    return [
        replace(one, name=f"{one.name}#{place}") if uses[one.name] > 1 else one for place, one in enumerate(entrants)
    ]
