"""House rules as frozen data, and as text such as `monash,players=5,hook=off`."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from cardtable.runtime.documents import read_document
from cardtable.runtime.errors import UsageError, unknown
from cardtable.runtime.records import Record, Row

_SWITCHES = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}


@dataclass(frozen=True, slots=True, kw_only=True)
class RuleSet:
    """A game's rules. Each field but the name is an option: a switch, a number or a list of numbers."""

    only_in_logs: ClassVar[tuple[str, ...]] = ()  # the options that no bot can play

    name: str
    players: int

    def options(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self) if field.name != "name"}

    def require(self, option: str, lowest: int, highest: int) -> None:
        if not lowest <= (value := getattr(self, option)) <= highest:
            span = str(lowest) if lowest == highest else f"from {lowest} to {highest}"
            raise UsageError(f"under the {self.name} rules, {option} must be {span}, not {value}")

    @property
    def beyond_bots(self) -> str:
        """What no bot can play in these rules, if anything."""
        return ""

    def record(self) -> Record:
        """The rules as kernels take them."""
        raise NotImplementedError

    def blank_state(self, kind: type[Row]) -> Row:
        """The state of a game under these rules, before its first deal."""
        state = kind.zeros()
        state["public"]["rules"] = self.record()
        return state

    def scalars_into(self, kind: type[Row]) -> Row:
        """A record for kernels, with those of its options filled in that are not lists."""
        record = kind.zeros()
        for option, value in self.options().items():
            if option in (record.dtype.names or ()) and not isinstance(value, tuple):
                record[option] = value
        return record


Rules = TypeVar("Rules", bound=RuleSet)


def parse_rules(text: str, named: Mapping[str, Rules]) -> Rules:
    """A rule set from its name and options. Without a name it is the first one."""
    parts = [part.strip() for part in text.split(",") if part.strip()]
    name = parts.pop(0) if parts and "=" not in parts[0] else next(iter(named))
    if name not in named:
        raise unknown("rule set", name, named)
    defaults = named[name].options()
    changes: dict[str, Any] = {}
    for part in parts:
        option, _, value = part.partition("=")
        if option not in defaults:
            raise unknown("rule option", option, defaults)
        changes[option] = _parse_option(option, value, like=defaults[option])
    return replace(named[name], **changes)


def spelled_out(text: str) -> str:
    """Rules as text, where the first part may be a TOML file that has a rule set as `base`, and options."""
    file, comma, rest = text.partition(",")
    if not file.lower().endswith(".toml"):
        return text
    try:
        options = read_document(Path(file))
    except UsageError as error:
        raise UsageError(f"the rules cannot be read: {error}") from None
    parts = [str(options.pop("base", "")), *(f"{key}={_show_option(value)}" for key, value in options.items())]
    return ",".join(filter(None, parts)) + comma + rest


def describe_rules(rules: Rules, named: Mapping[str, Rules]) -> str:
    """The text that `parse_rules` turns back into `rules`."""
    defaults = named[rules.name].options()
    changed = (f"{key}={_show_option(value)}" for key, value in rules.options().items() if value != defaults[key])
    return ",".join([rules.name, *changed])


def _parse_option(option: str, text: str, like: object) -> object:
    if isinstance(like, bool):
        if text.lower() not in _SWITCHES:
            raise UsageError(f"the rule option {option} is on or off, not {text!r}")
        return _SWITCHES[text.lower()]
    try:
        return tuple(map(int, text.split("-"))) if isinstance(like, tuple) else int(text)
    except ValueError:
        wanted = "whole numbers such as 1-2-3" if isinstance(like, tuple) else "a whole number"
        raise UsageError(f"the rule option {option} takes {wanted}, not {text!r}") from None


def _show_option(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "-".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
