"""The parsy executor, which defines what a grammar means and what it says of text that does not fit."""

import re
from functools import reduce
from operator import or_
from typing import Any

import parsy
from parsy import Result

from logparse.grammar import nodes
from logparse.grammar.errors import Expected, GrammarError


def parser_of(node: nodes.Grammar[Any]) -> Any:
    match node:
        case nodes.Text():
            return _text(node.exactly)
        case nodes.Chars():
            return parsy.regex(node.regex).desc(node.what)
        case nodes.Words():
            words = parsy.regex("|".join(map(re.escape, node.longest_first)))
            expected = Expected(node.what, words=min(len(word.split()) for word in node.meanings))
            return words.desc(expected).map(node.meanings.__getitem__)
        case nodes.Until():
            return parsy.regex(f"(.*?){re.escape(node.ending)}", group=1).desc(f"text that ends in {node.ending!r}")
        case nodes.Free():
            return _free([], "")
        case nodes.Raw():
            return node.wrapped
        case nodes.Sequence():
            return _sequence(node)
        case nodes.Choice():
            return reduce(or_, (one.parser for one in node.alternatives))
        case nodes.Option():
            return node.inner.parser.optional()
        case nodes.Repeat():
            return _repeat(node)
        case nodes.Described():
            return _described(node)
        case nodes.Matched():
            return _matched(node.inner.parser)
        case nodes.Converted():
            return _converted(node)
    raise TypeError(f"{type(node).__name__} is no kind of grammar")


def _text(exactly: str) -> Any:
    def parse(stream: str, index: int) -> Any:
        if stream.startswith(exactly, index):
            return Result.success(index + len(exactly), None)
        # Point at the first word that differs, not at the start of a long phrase.
        shared = exactly[: _alike(exactly, stream, index)]
        start = max(shared.rfind(" "), shared.rfind("\n")) + 1
        start = len(shared) if exactly.startswith("\n", len(shared)) else start
        return Result.failure(index + start, _in_words(exactly[start:]))

    return parsy.Parser(parse)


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


def _free(rest: list[Any], cue: str) -> Any:
    """Free text before the parsers of `rest`, whose text starts with `cue`."""
    following = parsy.seq(*rest)

    def parse(stream: str, index: int) -> Any:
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

    return parsy.Parser(parse)


def _sequence(node: nodes.Sequence[Any]) -> Any:
    parts, parsers, committed = node.children, [], False
    for part in parts:
        committed |= isinstance(part, nodes.Commit)
        parsers.append(_final(part.parser) if committed else part.parser)
    for place, part in reversed(list(enumerate(parts[:-1]))):
        if isinstance(part, nodes.Free):
            following = parts[place + 1]
            cue = following.exactly[:1] if isinstance(following, nodes.Text) else ""
            parsers[place] = _free(parsers[place + 1 :], cue)

    def gather(values: list[Any]) -> Any:
        named = {name: value for (name, _), value in zip(node.parts, values, strict=True) if name}
        return node.kind(**named) if node.kind else named["value"]

    return parsy.seq(*parsers).map(gather)


def _final(parser: Any) -> Any:
    def parse(stream: str, index: int) -> Any:
        result = parser(stream, index)
        if not result.status:
            raise GrammarError(stream, result.furthest, result.expected, committed=True)
        return result

    return parsy.Parser(parse)


def _repeat(node: nodes.Repeat[Any]) -> Any:
    item = node.inner.parser
    following = node.separator.parser >> item

    def advancing(stream: str, index: int) -> Any:
        result = following(stream, index)
        # parsy would repeat an empty match for ever.
        return Result.failure(index, "more text") if result.index == index else result

    most = float("inf") if node.most is None else node.most - 1
    some = item.times(1) + parsy.Parser(advancing).times(max(node.least - 1, 0), most)
    return some if node.least else some | parsy.seq().map(list)


def _described(node: nodes.Described[Any]) -> Any:
    inner = node.inner.parser

    def reworded(expected: frozenset[Any], at_start: bool) -> frozenset[Expected]:
        if at_start and node.unlisted:
            return frozenset()
        wants = (Expected(one) if isinstance(one, str) else one for one in expected)
        label = node.what if at_start else ""
        return frozenset(Expected(label or one.what, one.context or node.where, one.words) for one in wants)

    def parse(stream: str, index: int) -> Any:
        try:
            result = inner(stream, index)
        except GrammarError as error:
            expected = reworded(error.expected, error.index == index)
            raise GrammarError(stream, error.index, expected, committed=True) from None
        expected = reworded(result.expected, result.furthest == index)
        return Result(result.status, result.index, result.value, result.furthest, expected)

    return parsy.Parser(parse)


def _matched(inner: Any) -> Any:
    def parse(stream: str, index: int) -> Any:
        result = inner(stream, index)
        if not result.status:
            return result
        return Result.success(result.index, stream[index : result.index]).aggregate(result)

    return parsy.Parser(parse)


def _converted(node: nodes.Converted[Any]) -> Any:
    inner = node.inner.parser

    def parse(stream: str, index: int) -> Any:
        result = inner(stream, index)
        if not result.status:
            return result
        try:
            return Result.success(result.index, node.function(result.value)).aggregate(result)
        except ValueError as error:
            # A library's function says what is wrong, and not what it expected.
            return Result.failure(index, str(error) if re.match("an? ", str(error)) else f"another value ({error})")

    return parsy.Parser(parse)
