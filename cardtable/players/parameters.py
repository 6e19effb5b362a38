"""The parameter file: one `Strategy` for each game, in TOML or JSON."""

import inspect
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from operator import call
from pathlib import Path

import rtoml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from cardtable.games.registry import GAMES
from cardtable.players.schema import STRATEGIES, Strategy
from cardtable.runtime.documents import read_document
from cardtable.runtime.errors import UsageError, suggestion

VERSION = 2

_ERRORS_SHOWN = 5


@dataclass(frozen=True)
class Parameters:
    """The content of a parameter file. `origin` is the file's name, `bundled` or `untuned`."""

    strategies: Mapping[str, Strategy]
    origin: str = ""

    @classmethod
    def load(cls, origin: str | Path | None = None) -> "Parameters":
        """Read a file. None or `bundled` is what comes with kibitz; `untuned` is the baseline's rule."""
        if origin in (None, "bundled", "untuned"):
            return cls(_BuiltIn(tuned=origin != "untuned"), str(origin or "bundled"))
        return cls(_validate(_read(Path(str(origin))), str(origin)), str(origin))

    def __getitem__(self, game: str) -> Strategy:
        """A game's values. One that the file leaves out has the bundled ones."""
        if game not in STRATEGIES:
            raise STRATEGIES.lacking(GAMES[game].name)
        return self.strategies[game] if game in self.strategies else _built_in(game, True)

    @property
    def is_built_in(self) -> bool:
        return isinstance(self.strategies, _BuiltIn)

    def text_for(self, path: Path) -> str:
        """The file's content: JSON for a name that ends in .json, otherwise commented TOML."""
        if path.suffix.lower() == ".json":
            games = {
                game: strategy.model_dump(serialize_as_any=True, exclude_none=True)
                for game, strategy in self.strategies.items()
            }
            return json.dumps({"version": VERSION, **games}, indent=2, ensure_ascii=False) + "\n"
        from cardtable.players.toml_writer import as_toml  # tomlkit is needed only here

        return as_toml(VERSION, self.strategies)


@dataclass(frozen=True, eq=False)
class _BuiltIn(Mapping[str, Strategy]):
    """The bundled or the untuned values. A game's are read, and its players imported, only when asked for."""

    tuned: bool

    def __getitem__(self, game: str) -> Strategy:
        if game not in STRATEGIES:
            raise KeyError(game)
        return _built_in(game, self.tuned)

    def __iter__(self) -> Iterator[str]:
        return iter(STRATEGIES)

    def __len__(self) -> int:
        return len(STRATEGIES)


def bundled_file(game: str) -> Path:
    """The parameter file that comes with a game, which lies beside its players' `Strategy`."""
    return Path(inspect.getfile(STRATEGIES[game])).with_name("bundled.toml")


@cache
def _built_in(game: str, tuned: bool) -> Strategy:
    """One game's bundled or untuned values. A game with no bundled file is untuned."""
    path = bundled_file(game)
    return _validate(rtoml.load(path) if tuned and path.exists() else {"version": VERSION, game: {}}, "bundled")[game]


def _read(path: Path) -> object:
    try:
        return read_document(path)
    except UsageError as error:
        raise UsageError(
            f"{path}: {'' if 'cannot be read' in str(error) else 'not a parameter file: '}{error}"
        ) from None


def _validate(content: object, name: str) -> dict[str, Strategy]:
    if not isinstance(content, dict) or "version" not in content:
        raise UsageError(f"{name}: not a parameter file: it has no `version`")
    version = content.pop("version")
    if type(version) is not int or version < 1:
        raise UsageError(f"{name}: version: expected a whole number from 1, not {version!r:.60}")
    if version > VERSION:
        raise UsageError(f"{name}: it is version {version}, and this kibitz reads up to {VERSION}: upgrade kibitz")
    if not isinstance(content.pop("checksum", ""), str):  # it tells writers whether the file was edited
        raise UsageError(f"{name}: checksum: expected text")
    strategies = {}
    faults: list[Callable[[], str]] = []  # worded only if they are shown, as a file may have very many
    for game, section in content.items():
        if game not in STRATEGIES:
            faults.append(partial(_unknown_key, [game], STRATEGIES))
            continue
        try:
            strategies[game] = STRATEGIES[game].model_validate(section)
        except ValidationError as error:
            faults += [partial(_explain, game, details) for details in error.errors()]
    if faults:
        more = [f"and {len(faults) - _ERRORS_SHOWN} more"] if len(faults) > _ERRORS_SHOWN else []
        raise UsageError("\n".join(f"{name}: {fault}" for fault in [*map(call, faults[:_ERRORS_SHOWN]), *more]))
    return strategies


def _dotted(parts: Sequence[str | int]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part:.80}" for part in parts)[1:]


def _unknown_key(parts: Sequence[str | int], known: Iterable[str]) -> str:
    return f"{_dotted(parts)}: unknown key{suggestion(f'{parts[-1]!s:.80}', known)}"


def _explain(game: str, details: ErrorDetails) -> str:
    key = _dotted([game, *details["loc"]])
    if details["type"] == "extra_forbidden":
        section: object = STRATEGIES[game].model_validate({})
        for part in details["loc"][:-1]:
            section = getattr(section, str(part), None)
        return _unknown_key([game, *details["loc"]], dict(section) if isinstance(section, BaseModel) else {})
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
