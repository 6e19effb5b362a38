"""Random grammars, with valid and damaged lines: the bulk executor must agree with parsy on every one."""

import random
import re
from itertools import product

import polars as pl
import polars.selectors as cs
import pytest

from logparse.grammar import (
    ANYTHING,
    REST,
    REST_OF_RECORD,
    SPACES,
    Failed,
    Lines,
    Records,
    chars,
    chars_except,
    choice,
    decimal,
    floating,
    integer,
    json_object,
    literal,
    one_of,
    pairs,
    quoted,
    record,
    timestamp,
    until,
)
from logparse.grammar.nodes import Chars, Choice, Free, Option, Repeat, Text, Until, Words

# Few characters, so that parts often could swallow one another.
ALPHABET = "ab1,; [é"


def word(rng, longest=2):
    return "".join(rng.choices(ALPHABET, k=rng.randint(1, longest)))


FORMATS = {
    "%Y-%m-%d %H:%M:%S,%f": {},
    "%y%m%d %H%M%S": {"zone": "Europe/Paris"},
    "%d/%b/%Y:%T %z": {},
    "%b %e %T": {"year": "latest"},
    "%m-%d %T.%f %Z": {"year": "latest"},
    "%m-%d %H:%M": {"year": 2023, "zone": "America/New_York"},
    "%Y%m%d-%H:%M:%S:%L": {},
    "%a %B %d %Y %I:%M %p %Z": {},
    "%FT%T.%f%z": {},
    "%s.%f": {},
    "%F": {},
}
PARTS = {
    "Y": "1999 2023 2024", "y": "00 24 69 70", "m": "02 03 10 12 1 13", "d": "01 04 26 29 30 31 4",
    "H": "00 02 23 24 5",
    "I": "01 12 00 13", "M": "00 30 59 60", "S": "00 59 60 61 7", "f": "5 050 123456 123456789", "L": "6 60 600",
    "b": "Jan Feb Dec", "B": "March May", "a": "Mon Tue", "p": "AM pm", "z": "Z +0100 -03:30 +2500 +0160",
    "Z": "UTC CEST EST", "s": "0 1700000000",
}  # fmt: skip
JSON_VALUES = "1 -0 1.50 1e3 1e-7 1e30 99999999999999999999 01 true null [1] "
JSON_VALUES += r'"7" "x}" "\u00e9\"" "true" {"n":2} {"n":"z"}'
MAP = pl.Map(pl.String, pl.String)
SAMPLERS = {}  # for the pieces whose texts chance would seldom hit


def sampled(node, sampler):
    SAMPLERS[node] = sampler
    return node


def some_time(rng, format):
    format = format.replace("%F", "%Y-%m-%d").replace("%T", "%H:%M:%S").replace("%e", rng.choice(["%d", " 4"]))
    return re.sub("%(.)", lambda found: rng.choice(PARTS[found[1]].split()), format)


def some_json(rng):
    return (
        "{"
        + ", ".join(f'"{rng.choice("sifbo")}":{rng.choice(JSON_VALUES.split())}' for _ in range(rng.randint(0, 3)))
        + "}"
    )


def log_piece(rng):
    format = rng.choice(list(FORMATS))
    numbers = [str(2**63 - 1), str(2**63), str(-(2**63)), str(-(2**63) - 1), "7"]
    return rng.choice(
        [
            lambda: sampled(timestamp(format, **FORMATS[format]), lambda: some_time(rng, format)),
            lambda: sampled(integer(signed=True), lambda: rng.choice(numbers)),
            lambda: sampled(floating(), lambda: rng.choice(["1", "-.5", "+2.50", "1e400", "0.1E-3", "3."])),
            lambda: sampled(
                quoted("'"), lambda: "'" + "".join(rng.choices(["a", "\\", "\\'", "n", "\\\\"], k=3)) + "'"
            ),
            lambda: quoted("a", "a"),
            lambda: sampled(pairs(","), lambda: ",".join(rng.choices(["a=1", "b=", 'a="x,\\"y"', 'c=d="'], k=3))),
            lambda: sampled(json_object(), lambda: some_json(rng)),
            lambda: sampled(json_object(s=str, i=int, f=float, b=bool, o={"n": int}), lambda: some_json(rng)),
            lambda: one_of({"a": 1, "b": 0.5}),
            lambda: chars("1a", "a code", 1, 2).convert(int),
        ]
    )()


def leaf(rng):
    if rng.random() < 0.25:
        return log_piece(rng)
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
            lambda: rng.choice([chars_except(" ", "a word") << SPACES, SPACES >> chars_except(" |", "a word")]),
            lambda: until(word(rng, 4)),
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
            lambda: inner.sep_by(separator, 0, 0),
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
    if depth > 1 and not commit and rng.random() < 0.3:
        fields |= {"free": ANYTHING, "rest": rng.choice([REST, REST_OF_RECORD, literal(""), ("\n" >> REST).many()])}
        pieces = [*pieces[:-1], "{free};", pieces[-1], "|{rest}"]
    elif rng.random() < 0.3:
        fields["rest"] = rng.choice([REST, REST_OF_RECORD])
        pieces.append("{rest}")
    if commit:
        pieces.insert(rng.randint(1, len(pieces)), "{!}")
    return record(kind, "".join(pieces), **fields)


def sample(rng, node):
    """Text that a backtracking reader would accept, which parsy may or may not."""
    match node:
        case _ if node in SAMPLERS:
            return SAMPLERS[node]()
        case Free():
            return word(rng, 4)
        case Text():
            return node.exactly
        case Chars():
            allowed = [char for char in ALPHABET + "09\t\n" if char in node.allowed]
            return "".join(rng.choices(allowed, k=rng.randint(node.least, max(node.least, min(node.most or 3, 3)))))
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
    try:
        records = [line(rng, rng.randint(1, 3), rng.random() < 0.3, kind) for kind in (dict, second_kind)]
    except ValueError as error:
        if "nothing can fit" in str(error):
            return 0, 0
        raise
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
    assert (
        lines.only(["f1", "rest"]).read(texts)[dict].rows()
        == slow[dict].select(cs.by_name("line", "f1", "rest", require_all=False)).rows()
    ), seed
    for text, committed in fast.rejected.select("text", "committed").rows():
        assert lines.error(text).committed == committed, seed
    return compiled, len(texts) - len(fast.rejected)


@pytest.mark.slow
@pytest.mark.parametrize("first_seed", range(0, 450, 150))
def test_both_executors_give_the_same_values_and_rejections(first_seed):
    compiled, read = map(sum, zip(*map(compare, range(first_seed, first_seed + 150)), strict=True))
    assert compiled > 45
    assert read > 750


@pytest.mark.slow
@pytest.mark.parametrize("first_seed", range(0, 300, 100))
def test_each_piece_for_logs_is_read_in_bulk_as_parsy_reads_it(first_seed):
    read = 0
    for seed in range(first_seed, first_seed + 100):
        rng = random.Random(seed)
        piece = log_piece(rng)
        piece = (
            rng.choice([piece, piece, ("!" >> piece).optional(), piece.sep_by("~", 1)]) if piece.dtype != MAP else piece
        )
        lines = Lines(record(dict, "{value}", value=piece))
        valid = [sample(rng, piece) for _ in range(100)]
        texts = pl.DataFrame({"text": valid + [damage(rng, text) for text in valid[:20]]}).with_row_index("line")
        fast, slow = lines.read(texts), lines.read(texts, in_bulk=False)
        assert lines.only([]).read(texts).rejected.equals(slow.rejected), seed
        assert (lines.explain(), fast[dict].rows()) == ("dict: compiled", slow[dict].rows()), seed
        read += len(fast[dict])
    assert read > 4000


@pytest.mark.parametrize("ending", ["a", "ab", "aa", "aab", "aba", "abab", "abaab", "b\n"])
def test_until_stops_at_the_first_ending(ending):
    lines = Lines(record(dict, "{text}b", text=until(ending)))
    texts = pl.DataFrame({"text": ["".join(one) for size in range(8) for one in product("ab\n", repeat=size)]})
    assert lines.read(texts).rejected.equals(lines.read(texts, in_bulk=False).rejected)


@pytest.mark.parametrize(
    ("alphabet", "template", "field"),
    [
        ("[], a", "{value}", ("[" >> literal("a").text().sep_by(", ") << "]").sep_by(", ")),
        ("a; ", "{value}", (chars("a ", "a", 0) << ";").sep_by(" ")),
        ("ab,", "{value}", (chars("a", "a") << "," << chars("a", "a", 1, 1)).sep_by(",b")),
        ("ab,", "{value},b,{_rest}", chars("a", "a").sep_by(",", 2, 2)),
        ("ab ", "{value} {_rest}", one_of({"a": 1, "ab": 2}) << " " << one_of(["b", "bb"])),
    ],
)
def test_the_quick_ways_to_take_text_apart_agree_on_every_short_text(alphabet, template, field):
    lines = Lines(record(dict, template, value=field, **{"_rest": one_of(["a", "b"])} if "_rest" in template else {}))
    texts = ["".join(one) for size in range(9 - len(alphabet) // 2) for one in product(alphabet, repeat=size)]
    texts = pl.DataFrame({"text": texts + ["[a, a], [], [a]"] * 2}).with_row_index("line")
    fast, slow = lines.read(texts), lines.read(texts, in_bulk=False)
    assert (lines.explain(), fast[dict].rows()) == ("dict: compiled", slow[dict].rows())
    assert len(fast[dict]) > 1


def test_records_of_several_lines_are_read_in_bulk_as_they_are_one_by_one():
    rng, frames = random.Random(1), ("\n at " >> integer()).many()
    for trace in (frames, REST_OF_RECORD):
        records = Records(record(dict, "E {code}{trace}", code=integer(), trace=trace), start="E")
        texts = rng.choices(["E 1", "E x", " at 2", " at 3 ", " at y", "", "F 2"], [4, 1, 4, 2, 1, 2, 1], k=600)
        slow, fast = (
            list(records.read(texts)),
            records.read_in_bulk(pl.DataFrame({"text": texts}).with_row_index("line", 1)),
        )
        failures = [records.failure(*row) for row in fast.rejected.select("text", "_lines").rows()]
        assert failures == [one for one in slow if isinstance(one, Failed)] != []
        assert fast[dict].to_dicts() == [{"line": one.line, **one.value} for one in slow if not isinstance(one, Failed)]
