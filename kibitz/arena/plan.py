"""What an organiser decides, from flags or a TOML file."""

import hashlib
import sys
from collections.abc import Mapping
from dataclasses import InitVar, dataclass, field, fields
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from cardtable.games.registry import GAMES
from cardtable.matches.bot_names import named_bots
from cardtable.matches.bot_specs import rules_for_players
from cardtable.matches.engine import ENGINES
from cardtable.matches.programs.limits import Limits
from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.documents import read_document
from cardtable.runtime.errors import UsageError, suggestion, unknown
from kibitz.arena.submissions import Submissions
from logparse.pipeline.names import FIELD

VERSION = 1
FORMATS = ("round-robin", "gauntlet", "knockout", "ladder")
HOUSE = "(house"  # begins the names of the bots that fill a short table

_SYNONYMS = {"roundrobin": "round-robin", "single-elimination": "knockout", "elimination": "knockout"}
_DEALS = 10  # in a fixture, unless a block has more
_LONGEST_NAME = 200
_KINDS = {int: "a whole number", float: "a number", str: "text in quotes", bool: "true or false", dict: "a table"}
_KEYS: dict[str, type] = {
    **dict.fromkeys(("game", "format", "rules", "output", "submissions"), str),
    **dict.fromkeys(("version", "table_size", "games", "rounds", "seed", "challengers"), int),
    "seeded": bool,
    "limits": dict,
    "entrants": object,
}


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A tournament as its organiser plans it.

    A fixture is `games` games between the `table_size` entrants who are drawn together.

    `entrants` has each one's bot, whose files are looked for in `home`. Those in a folder of `submissions` are added,
    and `left_out` says why any of them is no bot. Without a `seed`, a secret one is drawn.
    """

    game: str
    entrants: Mapping[str, str] = field(default_factory=dict)
    submissions: InitVar[Path | str | None] = None
    format: str = "round-robin"
    rules: str = ""
    table_size: int | None = None
    games: int | None = None
    rounds: int | None = None
    seed: int | None = None
    challengers: int = 1
    seeded: bool = False
    limits: Limits = field(default_factory=Limits)
    home: Path = Path()
    output: Path | None = None
    left_out: Mapping[str, str] = field(default_factory=dict, repr=False)

    def __post_init__(self, submissions: Path | str | None) -> None:
        if submissions is not None:
            found = Submissions.of(Path(submissions), self.home).besides(self.entrants)
            object.__setattr__(self, "entrants", found.bots)
            object.__setattr__(self, "left_out", found.left_out)
        spelt = self.format.lower().replace("_", "-").replace(" ", "-")
        object.__setattr__(self, "format", _SYNONYMS.get(spelt, spelt))
        if self.format not in FORMATS:
            raise unknown("format of tournament", self.format, FORMATS)
        for key in ("games", "rounds", "challengers"):
            if (value := getattr(self, key)) is not None and not 1 <= value <= 10**7:
                raise UsageError(f"{key} must be from 1 to 10,000,000, not {value}")
        for name in self.entrants:
            check_name(name)
        for key, only in (("challengers", "gauntlet"), ("seeded", "knockout")):
            if getattr(self, key) != getattr(Plan, key) and self.format != only:
                raise UsageError(f"{key} is for a {only}, and this is a {self.format}")
        if self.format == "knockout" and self.rounds:
            raise UsageError("a knockout has as many rounds as its entrants need: leave out rounds")
        fewest = {"round-robin": self.seats, "gauntlet": self.challengers + self.seats - 1, "knockout": 2}
        if len(self.entrants) < fewest.get(self.format, 0):
            needs = f"a {self.format} at tables of {self.seats} needs {fewest[self.format]} entrants"
            raise UsageError("\n".join([f"{needs}, and has {len(self.entrants)}", *self.left_out.values()]))

    @cached_property
    def rule_set(self) -> RuleSet:
        return rules_for_players(self.game, self.rules, self.table_size)

    @property
    def seats(self) -> int:
        return self.rule_set.players

    @property
    def block(self) -> int:
        return ENGINES[self.game].block

    @property
    def house(self) -> list[str]:
        """The names of the bots that fill a short table."""
        return [f"{HOUSE} {number})" for number in range(1, self.seats)] if self.format == "knockout" else []

    @property
    def fixture_games(self) -> int:
        """The games in a fixture, rounded up so that every deal is played from every seat."""
        return self.seats * (-(-self.games // self.seats) if self.games else max(_DEALS, self.block))

    @property
    def last_round(self) -> int:
        if self.format == "knockout":
            return next(rounds for rounds in count(1) if self.seats**rounds >= len(self.entrants))
        return self.rounds or (sys.maxsize if self.format == "ladder" else 1)

    def terms(self) -> dict[str, Any]:
        """The settings that may not change once a game has been played."""
        terms = {
            "game": self.game,
            "format": self.format,
            "table_size": self.seats,
            "rules": GAMES[self.game].describe(self.rule_set),
            "games": self.fixture_games,
            "block": self.block,
            "seed": self.seed,
            "challengers": self.challengers,
            "seeded": self.seeded,
        }
        return terms if self.format == "ladder" else terms | vars(self.limits)

    def seed_for(self, *purpose: object) -> int:
        """A seed for one purpose, which tells nothing of the plan's own or of any other."""
        return int.from_bytes(hashlib.sha256(repr((self.seed, *purpose)).encode()).digest()[:8]) >> 1

    @classmethod
    def load(cls, path: Path | str, **changes: Any) -> "Plan":
        """Read a plan from a TOML file, whose paths are taken from its own folder. `changes` override it."""
        path = Path(path)
        try:
            return cls(**_settings(read_document(path), path.parent) | changes)
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from None


def check_name(name: str) -> None:
    if not name.strip() or not name.isprintable() or len(name) > _LONGEST_NAME:
        raise UsageError(f"{name!r:.60} cannot be a name, which is up to {_LONGEST_NAME} printable characters")
    if name == FIELD or name.startswith(HOUSE):
        raise UsageError(f"the name {name} is kept for kibitz's own use")


def _settings(content: dict[str, Any], home: Path) -> dict[str, Any]:
    if not isinstance(content, dict):
        raise UsageError("expected a table of keys")
    if type(version := content.get("version")) is int and version > VERSION:
        raise UsageError(f"it is version {version}, and this kibitz reads up to {VERSION}: upgrade kibitz")
    _check(content, _KEYS)
    content.pop("version", None)
    if "game" not in content:
        raise UsageError('it names no game: add a line such as game = "gin"')
    limits, entrants = content.get("limits", {}), content.get("entrants", {})
    _check(limits, {one.name: type(one.default) for one in fields(Limits)}, "limits.")
    if isinstance(entrants, list) and all(isinstance(one, str) for one in entrants):
        entrants = named_bots(entrants)
    if not isinstance(entrants, dict):
        raise UsageError('entrants: expected a table of NAME = "BOT", or a list of "BOT"')
    _check(entrants, dict.fromkeys(entrants, str), "entrants.")
    output = home / content["output"] if "output" in content else None
    return content | {"limits": Limits(**limits), "entrants": entrants, "home": home, "output": output}


def _check(table: Mapping[str, object], kinds: Mapping[str, type], place: str = "") -> None:
    for key, value in table.items():
        if key not in kinds:
            raise UsageError(f"{place}{key}: unknown key{suggestion(key, kinds)}")
        if kinds[key] not in (object, type(value)) and (kinds[key], type(value)) != (float, int):
            raise UsageError(f"{place}{key}: expected {_KINDS[kinds[key]]}, not {value!r:.60}")
