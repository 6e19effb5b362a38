"""Players as they are named in a match: `baseline`, `heuristic@out/strategy.toml`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import getitem
from typing import Any

from pydantic import ValidationError

from cardtable.players.parameters import Parameters
from cardtable.players.roster import ROSTERS, Bot, NewBot
from cardtable.players.schema import STRATEGIES, Section, Strategy
from cardtable.players.search import SEARCHERS, TIME_LIMIT, SearchBot, Searcher
from cardtable.runtime.errors import UsageError, unknown
from cardtable.runtime.records import WeightTree

LONGEST_OPTION, MOST_OPTION_TEXT = 200, 50_000  # in characters


@dataclass(frozen=True)
class Bundled:
    """A bundled player with its policy. Called with a seed, it gives a bot for one game."""

    game: str
    kind: str
    policy: Section

    @property
    def number(self) -> int:
        return list(ROSTERS[self.game].bots).index(self.kind)

    @cached_property
    def record(self) -> WeightTree:
        return self.policy.record()

    def __call__(self, seed: int) -> Bot:
        return ROSTERS[self.game].bots[self.kind](seed, self.record)


@dataclass(frozen=True)
class Entrant:
    """A player in a match: its name, and a function that makes a fresh bot from a seed."""

    name: str
    new_bot: NewBot


@dataclass(frozen=True)
class Searching:
    """The `search` player. Without `samples` it takes its game's own number."""

    searcher: Searcher
    samples: int | None = None
    seconds: float = TIME_LIMIT

    def __call__(self, seed: int) -> Bot:
        return SearchBot(self.searcher, seed, self.samples or self.searcher.samples, self.seconds)


def player_kinds(game: str) -> list[str]:
    """The kinds of bundled player that a game has."""
    return [*ROSTERS[game].bots, *["search"] * (game in SEARCHERS), *["clone"] * (game in STRATEGIES)]


def entrant(game: str, name: str, strategy: Strategy | None = None) -> Entrant:
    """The bundled player that a name gives.

    The name is `KIND`, `KIND:key=value,...` or `clone:PLAYER`, and then `@FILE` if wanted. A player's name may have an
    @.
    """
    spec, has_file, origin = name.rpartition("@") if name.startswith("clone:") and "@" in name else name.partition("@")
    kind, _, detail = spec.partition(":")
    if kind != "clone" and (len(detail) > MOST_OPTION_TEXT or max(map(len, detail.split(","))) > LONGEST_OPTION):
        limits = f"{LONGEST_OPTION} characters each and {MOST_OPTION_TEXT:,} in all"
        raise UsageError(f"{name:.40}...: a bot's options are over the limit of {limits}; use a parameter file")
    if kind not in (known := player_kinds(game)):
        raise unknown(f"{game} player", spec, [f"{one}:PLAYER" if one == "clone" else one for one in known])
    if game not in STRATEGIES and not (has_file or detail):
        return Entrant(name, Bundled(game, kind, Section()))
    if has_file and not origin:
        raise UsageError(f"{name!r} needs a parameter file, or `untuned`, after the @")
    reads_parameters = kind in ("heuristic", "search", "clone")
    strategy = strategy or Parameters.load(origin or ("bundled" if reads_parameters else "untuned"))[game]
    if kind == "search":
        return Entrant(name, _searching(SEARCHERS[game](strategy), detail))
    if kind != "clone":
        return Entrant(name, Bundled(game, kind, _with_options(strategy.policy, kind, detail)))
    if detail not in strategy.clones():
        raise unknown(f"{game} clone in {origin or 'the bundled file'} named", detail, strategy.clones() or ["(none)"])
    return Entrant(name, Bundled(game, "heuristic", strategy.policy_of(strategy.clones()[detail])))


def _searching(searcher: Searcher, options: str) -> Searching:
    given: dict[str, int] = {}
    for option in filter(None, options.split(",")):
        if not (found := re.fullmatch(r"(samples|ms)=([1-9][0-9]{0,6})", option)):
            raise UsageError(f"search takes samples=N and ms=N, with N from 1, not {option!r}")
        given[found[1]] = int(found[2])
    return Searching(searcher, given.get("samples"), given["ms"] / 1000 if "ms" in given else TIME_LIMIT)


def _with_options(policy: Section, kind: str, options: str) -> Section:
    """The policy with the weights that `options` sets.

    `heuristic` reads the whole policy. Any other player reads only the section of its own name, if there is one.
    """
    if not options:
        return policy
    values = policy.model_dump(serialize_as_any=True)
    paths = [path for path in _paths(values) if kind in ("heuristic", path[0])]
    known = {".".join(path[1:] if path[0] == kind else path): path for path in paths}
    if not known:
        raise UsageError(f"{kind} takes no options, and was given {options!r}")
    for option in filter(None, options.split(",")):
        key, _, text = (part.strip() for part in option.partition("="))
        if (key := key.removeprefix(f"{kind}.")) not in known:
            raise unknown(f"option of {kind}", key, known)
        *sections, last = known[key]
        section = reduce(getitem, sections, values)
        try:
            if not abs(number := float(text)) <= 1e6:
                raise ValueError
        except ValueError:
            raise UsageError(f"{kind}'s option {key} takes a number up to a million, not {text!r}") from None
        section[last] = (number,) * len(section[last]) if isinstance(section[last], tuple) else number
    try:
        return type(policy).model_validate(values)
    except ValidationError as error:
        raise UsageError(f"{kind}:{options}: {error.errors()[0]['msg'].removeprefix('Value error, ')}") from None


def _paths(values: dict[str, Any]) -> Iterator[tuple[str, ...]]:
    for key, value in values.items():
        yield from ((key, *path) for path in _paths(value)) if isinstance(value, dict) else [(key,)]


def distinct(names: Sequence[str]) -> list[str]:
    """Make names unique: one that is given twice gets the number of its place, as in `baseline#1`."""
    uses = Counter(names)
    numbered = [f"{name}#{place}" if uses[name] > 1 else name for place, name in enumerate(names)]
    return numbered if numbered == list(names) else distinct(numbered)


def with_distinct_names(entrants: Sequence[Entrant]) -> list[Entrant]:
    names = distinct([one.name for one in entrants])
    return [replace(one, name=name) for one, name in zip(entrants, names, strict=True)]
