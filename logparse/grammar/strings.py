"""Grammars for quoted text, for `key=value` pairs and for JSON."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

import orjson
import polars as pl

from logparse.grammar.combinators import chars_except, literal, record
from logparse.grammar.nodes import Grammar
from logparse.grammar.numbers import as_int64

# The type of a JSON object's value: str, int, float or bool, or the types in an object within it.
JsonType: TypeAlias = "type | Mapping[str, JsonType]"

_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
_DEEPEST_JSON = 12
_BOOLEANS = {"true": True, "false": False}
_SCALARS: dict[type, tuple[pl.DataType, Callable[[str], object], str]] = {
    str: (pl.String(), str, "text"),
    int: (pl.Int64(), as_int64, "a whole number"),
    float: (pl.Float64(), float, "a number"),
    bool: (pl.Boolean(), _BOOLEANS.__getitem__, "true or false"),
}
# Under a key of type `str`, these may be values that polars and orjson would write differently.
_NOT_PLAIN_TEXT = r"^[\[{]|^-?[0-9.]+e[-+]?[0-9]+$|^-?0\.0000|^-?[0-9]{16}[0-9]*\.|^-0(\.0)?$"


def quoted(quote: str = '"', escape: str = "\\") -> Grammar[str]:
    """Text in quotes, without them and with its escapes undone.

    A backslash escapes the quote, itself, `n`, `r` and `t`, and is kept before anything else. Where `escape` is the
    quote itself, a quote is doubled, as in CSV.
    """
    if len(quote) != 1 or len(escape) != 1:
        raise ValueError("quoted() takes one character as the quote, and one as the escape")
    meanings = {escape + char: char for char in (escape, quote)}
    meanings |= {escape + letter: char for letter, char in _CONTROLS.items() if escape == "\\"}
    escapes, spellings = re.compile("|".join(map(re.escape, meanings))), {ord(v): k for k, v in meanings.items()}
    plain = chars_except(quote + escape, "text", least=0).hidden()
    escaped = literal(2 * quote) if escape == quote else escape >> chars_except("", "a character", most=1)
    text = (quote >> (plain << (escaped.hidden() >> plain).many()).text() << quote).label("text in quotes")
    return text.convert(
        partial(escapes.sub, lambda found: meanings[found[0]]),
        pl.String(),
        bulk=lambda texts: texts.str.replace_many(meanings, leftmost=True),
        back=lambda value: value.translate(spellings),
        checked=False,
    )


def pairs(separator: str = " ", assign: str = "=") -> Grammar[dict[str, str]]:
    """One or more `key=value` pairs, as a dict. A value may be `quoted`. Of a repeated key, the last holds."""
    if not separator or not assign or separator[0] == assign[0]:
        raise ValueError("pairs() needs a separator and a sign for assigning, which start differently")
    first = chars_except(f'{separator[0]}"', "a value", most=1)
    bare = (first << chars_except(separator[0], "a value", least=0)).optional().text()
    key, sign = chars_except(f'{separator[0]}{assign[0]}" ', "a key"), literal(assign)
    pair: Grammar[dict[str, str]] = record(dict, "{key}{_sign}{value}", key=key, _sign=sign, value=quoted() | bare)
    dtype = pl.Map(pl.String, pl.String)
    return pair.sep_by(separator, 1).convert(
        lambda found: {one["key"]: one["value"] for one in found},
        dtype,
        bulk=lambda found: found.cast(dtype),
        back=lambda values: [{"key": key, "value": value} for key, value in values.items()],
        checked=False,
    )


def json_object(**keys: JsonType) -> Grammar[Any]:
    """A JSON object on one line. Without `keys` its value is its text.

    With them it is a dict of just those, as in `json_object(user=str, http={"status": int})`. A key that the object
    lacks is None. Any value will do for a `str`, and a number in quotes for a number.
    """
    text = _braces(_DEEPEST_JSON).text().label("a JSON object")
    if not keys:
        return text.convert(_if_json, pl.String(), bulk=lambda texts: pl.when(_is_json(texts)).then(texts))
    return text.convert(
        lambda found: _picked(_loaded(found), keys),
        _dtype(keys),
        bulk=partial(_all_picked, keys),
        back=lambda values: orjson.dumps(values).decode(),
    )


def _braces(depth: int) -> Grammar[object]:
    """Text in braces, in which any others balance outside strings. Whether it is JSON is checked afterwards."""
    plain = chars_except('"{}', "JSON", least=0).hidden()
    part = quoted().text() | _braces(depth - 1).text() if depth > 1 else quoted().text()
    return "{" >> plain >> (part.hidden() >> plain).many() >> "}"


def _loaded(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise ValueError(f"a JSON object ({error.msg} at its character {error.pos + 1})") from None


def _if_json(text: str) -> str:
    _loaded(text)
    return text


def _is_json(texts: pl.Expr) -> pl.Expr:
    return texts.str.json_path_match("$").is_not_null()


def _dtype(kind: JsonType) -> pl.DataType:
    if isinstance(kind, Mapping) and kind:
        return pl.Struct({key: _dtype(inner) for key, inner in kind.items()})
    if not isinstance(kind, type) or kind not in _SCALARS:
        raise TypeError(f"json_object() takes str, int, float, bool or a dict of them for each key, not {kind!r}")
    return _SCALARS[kind][0]


def _picked(value: object, kind: JsonType, key: str = "") -> object:
    if isinstance(kind, Mapping):
        members = value if isinstance(value, dict) else {}
        return {name: _picked(members.get(name), inner, name) for name, inner in kind.items()}
    if value is None:
        return None
    _, read, what = _SCALARS[kind]
    try:
        return read(value if isinstance(value, str) else orjson.dumps(value).decode())
    except (ValueError, KeyError):
        raise ValueError(f"a JSON object with {what} under {key!r}") from None


def _all_picked(keys: JsonType, texts: pl.Expr) -> pl.Expr:
    found, sure = dict[str, pl.Expr](), [_is_json(pl.field("_text"))]

    def picked(kind: JsonType, path: str) -> pl.Expr:
        if isinstance(kind, Mapping):
            return pl.struct([picked(inner, f"{path}['{key}']").alias(key) for key, inner in kind.items()])
        found[name := f"_{len(found)}"] = pl.field("_text").str.json_path_match(path)
        text = pl.field(name)
        if kind is str:
            value: pl.Expr = pl.when(~text.str.contains(_NOT_PLAIN_TEXT)).then(text)
        else:
            value = (
                text.replace_strict(_BOOLEANS, default=None) if kind is bool else text.cast(_dtype(kind), strict=False)
            )
        sure.append(text.is_null() | value.is_not_null())
        return value

    whole = picked(keys, "$")
    steps = pl.struct(_text=texts).struct.with_fields(**found)
    return steps.struct.with_fields(_whole=pl.when(*sure).then(whole)).struct.field("_whole")
