"""Writing the parameter file as TOML, with each field's meaning beside it."""

from collections.abc import Mapping
from typing import Any

import tomlkit
from pydantic import BaseModel

from cardtable.players.schema import Profile

_HEADING = """\
kibitz strategy parameters, written by `kibitz tune`.
`policy` is all that the `heuristic` player reads, `models` predict, and `opponents` has the logs' players.
A key that is left out takes its untuned value, and a game that is left out its bundled values."""


def as_toml(version: int, strategies: Mapping[str, BaseModel]) -> str:
    document = tomlkit.document()
    for line in _HEADING.splitlines():
        document.add(tomlkit.comment(line))
    document["version"] = version
    for game, strategy in strategies.items():
        document[game] = _commented(strategy)
    return tomlkit.dumps(document)


def _commented(value: Any, comments: bool = True) -> Any:
    if isinstance(value, BaseModel):
        # A clone's keys mean what the policy's do, and there may be many clones.
        comments &= not isinstance(value, Profile)
        members = {key: member for key, member in value if member not in (None, {}, ())}
        table = _commented(members, comments)
        for key, field in type(value).model_fields.items():
            if field.description and comments and key in members:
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
