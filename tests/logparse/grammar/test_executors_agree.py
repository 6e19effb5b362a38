"""Random grammars, with valid and damaged lines: the bulk executor must agree with parsy on every one."""

import random

import polars as pl
import pytest

from logparse.grammar import (
    Lines,
    chars,
    chars_except,
    choice,
    decimal,
    integer,
    literal,
    one_of,
    record,
    until,
)
from logparse.grammar.nodes import Chars, Choice, Option, Repeat, Text, Until, Words
from tests.logparse.logs import quick_first

# Few characters, so that parts often could swallow one another.
ALPHABET = "ab1,; [é"


def word(rng, longest=2):
    return "".join(rng.choices(ALPHABET, k=rng.randint(1, longest)))


def leaf(rng):
    some = "".join(rng.sample(ALPHABET, rng.randint(1, 2)))
    return rng.choice(
        [
            lambda: chars(some, "characters", rng.randint(0, 1), rng.choice([None, 1, 2])),
            lambda: chars_except(some + ",;", "other characters", rng.randint(0, 1)),
            lambda: one_of({word(rng, 3): rng.randint(0, 9) for _ in range(3)}),
            lambda: one_of([word(rng), word(rng)]),
            lambda: one_of({word(rng): number for number in range(2)}),
            lambda: integer(signed=rng.random() < 0.5, most_digits=rng.choice([2, 18])),
            lambda: decimal(2),
            lambda: until(word(rng)),
        ]
    )()


def grammar(rng, depth):
    if depth == 0 or rng.random() < 0.25:
        return leaf(rng)
    inner = grammar(rng, depth - 1)
    separator = rng.choice([word(rng), word(rng, 1) >> chars(" ", "a space", 0), one_of([",", ";"])])
    return rng.choice(
        [
            lambda: inner.optional(),
            lambda: inner.many(rng.randint(0, 1)),
            lambda: inner.sep_by(separator, rng.randint(0, 2), rng.choice([None, 2, 3])),
            lambda: "[" >> inner.sep_by(separator) << "]",
            lambda: word(rng) >> inner,
            lambda: inner << word(rng),
            lambda: inner << leaf(rng),
            lambda: choice(word(rng) >> inner, word(rng) >> inner, literal(word(rng))),
            lambda: inner.text() | grammar(rng, depth - 1).text(),
            lambda: inner.label("a thing").context("a place"),
            lambda: line(rng, depth - 1, commit=False),
        ]
    )()


def line(rng, depth, commit, kind=dict):
    fields = {f"f{place}": grammar(rng, depth) for place in range(rng.randint(1, 3))}
    pieces = [f"{{{name}}}" + rng.choice(["", "|", "|", word(rng)]) for name in fields]
    if commit:
        pieces.insert(rng.randint(1, len(pieces)), "{!}")
    return record(kind, "".join(pieces), **fields)


def sample(rng, node):
    """Text that a backtracking reader would accept, which parsy may or may not."""
    match node:
        case Text():
            return node.exactly
        case Chars():
            allowed = [char for char in ALPHABET + "09\t" if char in node.allowed]
            return "".join(rng.choices(allowed, k=rng.randint(node.least, min(node.most or 3, 3))))
        case Words():
            return rng.choice(list(node.meanings))
        case Until():
            return word(rng, 4) + node.ending
        case Choice():
            return sample(rng, rng.choice(node.alternatives))
        case Option():
            return sample(rng, node.inner) * rng.randint(0, 1)
        case Repeat():
            items = [sample(rng, node.inner) for _ in range(rng.randint(node.least, node.most or 3))]
            return "".join(sample(rng, node.separator) * (at > 0) + item for at, item in enumerate(items))
    return "".join(sample(rng, child) for child in node.children)


def damage(rng, text):
    at = rng.randint(0, len(text))
    return text[:at] + rng.choice(["", word(rng), text[at - 2 : at]]) + text[at + rng.randint(0, 2) :]


def second_kind(**fields):
    return fields


def compare(seed):
    """How many of the seed's records compiled, and how many lines they read."""
    rng = random.Random(seed)
    records = [line(rng, rng.randint(1, 3), rng.random() < 0.3, kind) for kind in (dict, second_kind)]
    lines = Lines(*records, resume=rng.choice([None, "a"]))
    compiled = lines.explain().count("compiled")
    if not compiled:
        return 0, 0
    valid = [sample(rng, rng.choice(records)) for _ in range(30)]
    texts = pl.DataFrame({"text": valid + [damage(rng, text) for text in valid]}).with_row_index("line")
    fast, slow = lines.read(texts), lines.read(texts, in_bulk=False)
    for kind in (dict, second_kind):
        assert fast[kind].schema == slow[kind].schema, seed
        assert fast[kind].rows() == slow[kind].rows(), seed
    assert fast.rejected.rows() == slow.rejected.rows(), seed
    for text, committed in fast.rejected.select("text", "committed").rows():
        assert lines.error(text).committed == committed, seed
    return compiled, len(texts) - len(fast.rejected)


@pytest.mark.parametrize("first_seed", quick_first(range(0, 600, 200)))
def test_both_executors_give_the_same_values_and_rejections(first_seed):
    compiled, read = map(sum, zip(*map(compare, range(first_seed, first_seed + 200)), strict=True))
    assert compiled > 60
    assert read > 1000
