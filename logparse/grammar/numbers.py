"""Grammars for numbers."""

from decimal import Decimal
from functools import partial
from string import digits

import polars as pl

from logparse.grammar.combinators import chars, literal
from logparse.grammar.nodes import Grammar

_SURE_DIGITS = 18  # any number of so many digits fits in 64 bits


def integer(what: str = "a whole number", *, signed: bool = False, most_digits: int = 19) -> Grammar[int]:
    """A whole number that fits in 64 bits."""
    if not 1 <= most_digits <= _SURE_DIGITS + 1:
        raise ValueError("an integer column holds from 1 to 19 digits")
    number = chars(digits, what, most=most_digits)
    text = (literal("-").optional() >> number).text().label(what) if signed else number
    return text.convert(as_int64, pl.Int64(), bulk=_cast(pl.Int64()), checked=most_digits > _SURE_DIGITS)


def decimal(places: int, what: str = "a number", *, signed: bool = False) -> Grammar[Decimal]:
    """An exact number with at most `places` digits after the point."""
    if not 0 <= places <= 20:
        raise ValueError("a decimal column holds up to 20 digits after the point")
    dtype = pl.Decimal(_SURE_DIGITS + places, places)
    number = chars(digits, what, most=_SURE_DIGITS)
    number = number << ("." >> chars(digits, "a digit", most=places)).optional() if places else number
    text = (literal("-").optional() >> number if signed else number).text().label(what)
    return text.convert(Decimal, dtype, bulk=_cast(dtype), checked=False)


def floating(what: str = "a number") -> Grammar[float]:
    """A floating-point number, with any sign and exponent: `3`, `-0.25`, `.5` or `1.5e-07`."""
    sign, run = chars("+-", "a sign", 0, 1).hidden(), chars(digits, "a digit")
    mantissa = (run << ("." >> run).hidden().optional()) | ("." >> run)
    exponent = (chars("eE", "'e'", 1, 1) >> sign >> run).hidden().optional()
    text = (sign >> mantissa >> exponent).text().label(what)
    return text.convert(float, pl.Float64(), bulk=_cast(pl.Float64()), checked=False)


def as_int64(text: str) -> int:
    if not -(2**63) <= (number := int(text)) < 2**63:
        raise ValueError("a whole number that fits in 64 bits")
    return number


def _cast(dtype: pl.DataType) -> partial[pl.Expr]:
    return partial(pl.Expr.cast, dtype=dtype, strict=False)
