"""The parameter file: one `Strategy` for each game, in TOML or JSON."""

import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from cardtable.games.errors import UsageError, suggestion
from cardtable.players.registry import ROSTERS
from cardtable.players.schema import Profile, Strategy

VERSION = 1
BUNDLED = Path(__file__).with_name("bundled")  # a parameter file for each game

_HEADING = """\
kibitz strategy parameters, written by `kibitz tune`.
`models` predict, `policy` is all that the `heuristic` player reads, and `opponents` has the logs' players.
A key that is left out takes its untuned value."""
_ERRORS_SHOWN = 5


@dataclass(frozen=True)
class Parameters:
    """`origin` is the file's name, `bundled` or `untuned`."""

    strategies: Mapping[str, Strategy[Any, Any, Any]]
    origin: str = ""

    @classmethod
    def load(cls, origin: str | Path | None = None) -> "Parameters":
        """Read a file. None or `bundled` is what comes with kibitz; `untuned` is the baseline's rule."""
        if origin in (None, "bundled", "untuned"):
            return cls({game: _built_in(game, tuned=origin != "untuned") for game in ROSTERS}, str(origin or "bundled"))
        return cls(_validate(_read(Path(str(origin))), str(origin)), str(origin))

    def __getitem__(self, game: str) -> Strategy[Any, Any, Any]:
        if game not in self.strategies:
            raise UsageError(f"{self.origin}: there is no [{game}] section")
        return self.strategies[game]

    def text_for(self, path: Path) -> str:
        """The file's content: JSON for a name that ends in .json, otherwise commented TOML."""
        if path.suffix.lower() == ".json":
            games = {
                game: strategy.model_dump(serialize_as_any=True, exclude_none=True)
                for game, strategy in self.strategies.items()
            }
            return json.dumps({"version": VERSION, **games}, indent=2, ensure_ascii=False) + "\n"
        document = tomlkit.document()
        for line in _HEADING.splitlines():
            document.add(tomlkit.comment(line))
        document["version"] = VERSION
        for game, strategy in self.strategies.items():
            document[game] = _commented(strategy)
        return tomlkit.dumps(document)


@cache
def _built_in(game: str, tuned: bool) -> Strategy[Any, Any, Any]:
    """A new game is untuned until its first file has been made."""
    path = BUNDLED / f"{game}.toml"
    return _validate(_read(path) if tuned and path.exists() else {"version": VERSION, game: {}}, "bundled")[game]


def _commented(value: Any, comments: bool = True) -> Any:
    if isinstance(value, BaseModel):
        # A clone's keys mean what the policy's do, and there may be many clones.
        comments &= not isinstance(value, Profile)
        table = _commented({key: member for key, member in value if member is not None}, comments)
        for key, field in type(value).model_fields.items():
            if field.description and comments:
                table.item(key).comment(field.description)
        return table
    if isinstance(value, dict):
        table = tomlkit.table(is_super_table=False)
        for key, member in value.items():
            table.add(key, _commented(member, comments))
        return table
    if isinstance(value, tuple) and value and isinstance(value[0], BaseModel):
        rows = tomlkit.array().multiline(True)
        rows.extend(row.model_dump() for row in value)
        return rows
    return list(value) if isinstance(value, tuple) else value


def _read(path: Path) -> Any:
    try:
        raw = path.read_bytes()
        text = raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        return json.loads(text) if path.suffix.lower() == ".json" else tomllib.loads(text)
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: not a parameter file: {error}") from None


def _validate(content: Any, name: str) -> dict[str, Strategy[Any, Any, Any]]:
    if not isinstance(content, dict) or "version" not in content:
        raise UsageError(f"{name}: not a parameter file: it has no `version`")
    version = content.pop("version")
    if type(version) is not int or version < 1:
        raise UsageError(f"{name}: version: expected a whole number from 1, not {version!r}")
    if version > VERSION:
        raise UsageError(f"{name}: it is version {version}, and this kibitz reads up to {VERSION}: upgrade kibitz")
    strategies, faults = {}, []
    for game, section in content.items():
        if game not in ROSTERS:
            faults.append(f"{game}: unknown key{suggestion(game, ROSTERS)}")
            continue
        try:
            strategies[game] = ROSTERS[game].strategy.model_validate(section)
        except ValidationError as error:
            faults += [_explain(game, details) for details in error.errors()]
    if faults:
        more = [f"and {len(faults) - _ERRORS_SHOWN} more"] if len(faults) > _ERRORS_SHOWN else []
        raise UsageError("\n".join(f"{name}: {fault}" for fault in faults[:_ERRORS_SHOWN] + more))
    return strategies


def _explain(game: str, details: ErrorDetails) -> str:
    key = game + "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in details["loc"])
    if details["type"] == "extra_forbidden":
        section: Any = ROSTERS[game].strategy.model_validate({})
        for part in details["loc"][:-1]:
            section = getattr(section, str(part), None)
        known = dict(section) if isinstance(section, BaseModel) else {}
        return f"{key}: unknown key{suggestion(str(details['loc'][-1]), known)}"
    if details["type"] == "missing":
        return f"{key}: a value is missing"
    if details["type"] == "value_error":
        return f"{key}: {details['ctx']['error']}"
    wanted = {
        "model_type": "expected a table of keys",
        "tuple_type": "expected a list",
        "too_long": "expected three numbers",
    }.get(details["type"], details["msg"].replace("Input should be", "expected"))
    return f"{key}: {wanted}, not {details['input']!r:.60}"
