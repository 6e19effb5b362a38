"""The parsy parsers behind the kinds of grammar. They define what each means, and how it words a failure."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import parsy
from parsy import Parser, Result

from logparse.grammar.errors import Expected, GrammarError


def words(meanings: Mapping[str, object], what: str) -> Parser:
    """The longest of some words, as its meaning."""
    found = parsy.regex("|".join(map(re.escape, sorted(meanings, key=len, reverse=True))))
    return found.desc(Expected(what, words=min(len(word.split()) for word in meanings))).map(meanings.__getitem__)


def until(ending: str) -> Parser:
    return parsy.regex(f"(.*?){re.escape(ending)}", group=1).desc(f"text that ends in {ending!r}")


def text(exactly: str) -> Parser:
    def parse(stream: str, index: int) -> Result:
        if stream.startswith(exactly, index):
            return Result.success(index + len(exactly), None)
        # Point at the first word that differs, not at the start of a long phrase.
        shared = exactly[: _alike(exactly, stream, index)]
        start = max(shared.rfind(" "), shared.rfind("\n")) + 1
        start = len(shared) if exactly.startswith("\n", len(shared)) else start
        return Result.failure(index + start, _in_words(exactly[start:]))

    return Parser(parse)


def _alike(text: str, stream: str, index: int) -> int:
    """How many of the text's first characters the stream has at `index`."""
    length = 0
    while length < len(text) and stream.startswith(text[length], index + length):
        length += 1
    return length


def _in_words(text: str) -> str:
    first_line = text.strip().partition("\n")[0]
    if text.startswith("\n"):
        return f"a new line with {first_line!r}" if first_line else "a new line"
    return repr(first_line or text)


def free(rest: list[Parser], cue: str) -> Parser:
    """Free text before the parsers of `rest`, whose text starts with `cue`."""
    following = parsy.seq(*rest)

    def parse(stream: str, index: int) -> Result:
        end = stream.find("\n", index) % (len(stream) + 1)
        nearest, reach = index, 0
        for place in (place for place in range(index, end + 1) if stream.startswith(cue, place)):
            result = following(stream, place)
            if result.status and result.index >= end and stream[result.index : result.index + 1] in ("", "\n"):
                return Result.success(place, stream[index:place])
            if (got := max(result.furthest, result.index) - place) > reach:
                nearest, reach = place, got
        # The rest is sure to fail. It does so where it gets furthest, for the sake of the message.
        return Result.success(nearest, stream[index:nearest])

    return Parser(parse)


def final(parser: Parser) -> Parser:
    """The parser, with any failure raised at once, so that no other choice is tried."""

    def parse(stream: str, index: int) -> Result:
        result = parser(stream, index)
        if not result.status:
            raise GrammarError(stream, result.furthest, result.expected, committed=True)
        return result

    return Parser(parse)


def repeated(item: Parser, separator: Parser, least: int, most: int | None) -> Parser:
    if most == 0:
        return parsy.seq().map(list)
    following = separator >> item

    def advancing(stream: str, index: int) -> Result:
        result = following(stream, index)
        # parsy would repeat an empty match for ever.
        return Result.failure(index, "more text") if result.index == index else result

    some = item.times(1) + Parser(advancing).times(max(least - 1, 0), float("inf") if most is None else most - 1)
    return some if least else some | parsy.seq().map(list)


def described(inner: Parser, what: str, where: str, unlisted: bool) -> Parser:
    """The parser, with other words for what it expected."""

    def reworded(expected: frozenset[Expected | str], at_start: bool) -> frozenset[Expected]:
        if at_start and unlisted:
            return frozenset()
        wants = (Expected(one) if isinstance(one, str) else one for one in expected)
        label = what if at_start else ""
        return frozenset(
            Expected(label or one.what, one.context or (where if where != label else ""), one.words) for one in wants
        )

    def parse(stream: str, index: int) -> Result:
        try:
            result = inner(stream, index)
        except GrammarError as error:
            expected = reworded(error.expected, error.index == index)
            raise GrammarError(stream, error.index, expected, committed=True) from None
        expected = reworded(result.expected, result.furthest == index)
        return Result(result.status, result.index, result.value, result.furthest, expected)

    return Parser(parse)


def matched(inner: Parser) -> Parser:
    def parse(stream: str, index: int) -> Result:
        result = inner(stream, index)
        if not result.status:
            return result
        return Result.success(result.index, stream[index : result.index]).aggregate(result)

    return Parser(parse)


def converted(inner: Parser, function: Callable[[Any], object]) -> Parser:
    def parse(stream: str, index: int) -> Result:
        result = inner(stream, index)
        if not result.status:
            return result
        try:
            return Result.success(result.index, function(result.value)).aggregate(result)
        except ValueError as error:
            # A library's function says what is wrong, and not what it expected.
            return Result.failure(index, str(error) if re.match("an? ", str(error)) else f"another value ({error})")

    return Parser(parse)
