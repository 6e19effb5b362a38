"""Bots for the course's and the contest's frameworks, from templates that are given the weights and the rules."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from cardtable.games.registry import GAMES
from cardtable.matches.programs.frameworks import FRAMEWORKS, source_text
from cardtable.players.schema import Section, Weights
from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.errors import UsageError


class Language(NamedTuple):
    """`beyond` says what the framework's calls cannot express of some rules, if anything."""

    name: str
    game: str
    beyond: Callable[[Any], str]


LANGUAGES = {
    ".hs": Language("haskell", "ohhell", lambda rules: "no trumps" * bool(rules.no_trumps or not rules.trumps)),
    ".java": Language("java", "gin", lambda rules: "no first offer" * (not rules.first_offer)),
}

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("kibitz", "games"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


class _Table(NamedTuple):
    name: str
    meaning: str
    weights: list[tuple[str, Any, str]]  # each one's name, value and meaning


def framework_bot(path: Path, policy: Section, rules: RuleSet) -> str:
    language = LANGUAGES[path.suffix]
    if beyond := language.beyond(rules):
        raise UsageError(f"{FRAMEWORKS[language.game].title} has no calls for {beyond}: export to Python")
    described = GAMES[language.game].describe(rules)
    return filled("Exported", path, tables=list(_tables(policy)), rules=rules, rules_name=described)


def filled(template: str, path: Path, **values: object) -> str:
    """The text of a template in the path's language. In Java, the class is named after the path."""
    game = LANGUAGES[path.suffix].game
    if path.suffix == ".java":
        if not re.fullmatch(r"[A-Z][A-Za-z0-9_]*", path.stem):
            raise UsageError(f"{path}: a Java file is named after its class, as in MyPlayer.java")
        values |= {"name": path.stem, "opening": _java_opening(path)}
    return _TEMPLATES.get_template(f"{game}/{template}{path.suffix}").render(values)


def _java_opening(path: Path) -> str:
    """The line that lets a class in that place use the contest's engine. Without one near, it is the usual engine."""
    from cardtable.games.gin.framework.building import package_of

    contest = FRAMEWORKS["gin"]
    if not (engine := contest.found_from(path.parent)):
        return "import ginrummy.*;"
    package = package_of(source_text(engine / contest.landmark))
    return package and (f"package {package};" if engine == path.absolute().parent else f"import {package}.*;")


def _tables(section: Section) -> Iterator[_Table]:
    for name, inner in section.sections():
        if isinstance(inner, Weights):
            weights = [(key, value, type(inner).model_fields[key].description or "") for key, value in inner]
            yield _Table(name, type(section).model_fields[name].description or "", weights)
        else:
            yield from _tables(inner)
