"""Rewriting lines in the letter case and spacing that a grammar expects."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeAlias

import polars as pl

from logparse.grammar.nodes import Grammar, Text, Words

Respell: TypeAlias = Callable[[pl.Series], pl.Series]

_WORD = r"[0-9]*[A-Za-z][A-Za-z0-9]*"
_SHORTEST_PHRASE = 4  # characters; a shorter one is too likely to be part of a name
_QUOTED = r'"[^"]*"'


class Speller:
    """Puts lines into the letter case and spacing of some records' fixed words."""

    def __init__(self, records: Iterable[Grammar[object]]) -> None:
        spellings = defaultdict(set)
        for word in re.findall(_WORD, " ".join(text for record in records for text in _fixed_texts(record))):
            spellings[word.lower()].add(word)
        # Of `The` and `the`, the first is for the start of a line.
        self._at_start = {word: min(ways) for word, ways in spellings.items()}
        self._within = {word: max(ways) for word, ways in spellings.items()}
        self._all_known = rf'^(?:{_QUOTED}|[^A-Za-z"]|(?i-u:{"|".join(spellings)}))*$'

    def respell(self, texts: pl.Series) -> pl.Series:
        """The lines with single spaces between words. One made only of known words also gets their letter case.

        Text in double quotes stays as it is.
        """
        stripped = texts.str.strip_chars(" \t")
        spaced = stripped.zip_with(stripped.str.contains('"'), stripped.str.replace_all(r"[ \t]{2,}|\t", " "))
        known = spaced.str.contains(self._all_known).arg_true()
        token = pl.element().str.replace(r"^[ \t]+$", " ")
        word = token.str.to_lowercase()
        at_start, within = (word.replace_strict(table, default=token) for table in (self._at_start, self._within))
        tokens = spaced.gather(known).str.extract_all(rf"{_QUOTED}|{_WORD}|[ \t]+|.")
        respelled = tokens.list.eval(pl.when(pl.int_range(pl.len()) == 0).then(at_start).otherwise(within))
        return spaced.scatter(known, respelled.list.join(""))


def rewording(phrases: Iterable[str], patterns: Mapping[str, str]) -> Respell:
    """A way to respell lines that have free text, such as names, in them.

    Words get single spaces, the `phrases` get their own letter case, and then each of the `patterns` is replaced
    once, whatever its case. A phrase that starts with `^` is looked for only at the start of a line.
    """
    longest_first = sorted((phrase.replace("^", "\n") for phrase in phrases), key=len, reverse=True)

    def respell(texts: pl.Series) -> pl.Series:
        text = "\n" + pl.first().str.replace_all(r"\s+", " ").str.strip_chars()
        text = text.str.replace_many(longest_first, longest_first, ascii_case_insensitive=True, leftmost=True)
        text = text.str.slice(1)
        for pattern, replacement in patterns.items():
            text = text.str.replace(f"(?i){pattern}", replacement)
        return texts.to_frame().select(text.alias(texts.name)).to_series()

    return respell


def in_own_case(records: Iterable[Grammar[object]]) -> Respell:
    """A way to respell lines that have free text in them: with single spaces, and the records' own phrases."""
    phrases = {text.lower(): text for record in reversed(list(records)) for text in _fixed_texts(record)}
    return rewording((text for text in phrases.values() if len(text) >= _SHORTEST_PHRASE and "^" not in text), {})


def _fixed_texts(node: Grammar[object]) -> Iterator[str]:
    if isinstance(node, Text):
        yield node.exactly
    elif isinstance(node, Words):
        yield from node.meanings
    for child in node.children:
        yield from _fixed_texts(child)
