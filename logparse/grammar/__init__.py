"""Typed parser combinators over parsy.

A grammar is a tree that can be inspected. It builds the parsy parser that defines its meaning and its error
messages, compiles to polars expressions that read many lines at once, and writes values back as text.
"""

from logparse.grammar.combinators import (
    ANYTHING,
    REST,
    REST_OF_RECORD,
    SPACES,
    chars,
    chars_except,
    choice,
    literal,
    one_of,
    pattern,
    raw,
    record,
    until,
)
from logparse.grammar.errors import GrammarError
from logparse.grammar.lines import Lines, ParsedLines
from logparse.grammar.nodes import Grammar
from logparse.grammar.numbers import decimal, floating, integer
from logparse.grammar.records import Failed, Parsed, Records
from logparse.grammar.strings import json_object, pairs, quoted
from logparse.grammar.timestamps import timestamp

__all__ = [
    "ANYTHING",
    "REST",
    "REST_OF_RECORD",
    "SPACES",
    "Failed",
    "Grammar",
    "GrammarError",
    "Lines",
    "Parsed",
    "ParsedLines",
    "Records",
    "chars",
    "chars_except",
    "choice",
    "decimal",
    "floating",
    "integer",
    "json_object",
    "literal",
    "one_of",
    "pairs",
    "pattern",
    "quoted",
    "raw",
    "record",
    "timestamp",
    "until",
]
