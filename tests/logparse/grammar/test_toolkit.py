"""The combinators, as the author of a grammar meets them."""

import io
from datetime import date
from decimal import Decimal
from itertools import count, islice
from typing import NamedTuple

import parsy
import polars as pl
import pytest

from cardtable.rules.cards import Card
from logparse.formats.tokens import CARD
from logparse.grammar import (
    ANYTHING,
    REST,
    Failed,
    GrammarError,
    Lines,
    Parsed,
    Records,
    chars,
    decimal,
    integer,
    literal,
    one_of,
    raw,
    record,
    until,
)
from tests.support import oracle


class Bid(NamedTuple):
    player: str
    tricks: int


class Note(NamedTuple):
    text: str


class Round(NamedTuple):
    number: int
    scores: list[int]


def even(number):
    if number % 2:
        raise ValueError("an even number")
    return number


PAIR = "(" >> integer().sep_by(",", 2, 2) << ")"
BID = record(Bid, "{player}{!}{tricks}", player=until(" bids "), tricks=integer("a bid"))


@pytest.mark.parametrize(
    ("grammar", "text", "column", "cause"),
    [
        (CARD.sep_by(" "), "AS 1S", 4, "expected a card such as TS, found '1S'"),
        (literal("the pot is split"), "the pot was split", 9, "expected 'is split', found 'was'"),
        (integer(), "12x", 3, "expected the end of the line, found 'x'"),
        (PAIR.label("a pair"), "x", 1, "expected a pair, found 'x'"),
        (PAIR.label("a pair"), "(1,", 4, "expected a whole number, found the end of the line"),
        (PAIR.context("a pair"), "(1;2)", 3, "expected ',' in a pair, found ';'"),
        (integer() | literal("-") | literal("?"), "x", 1, "expected '-', '?' or a whole number, found 'x'"),
        (integer() | literal("-").hidden(), "x", 1, "expected a whole number, found 'x'"),
        (integer().convert(even, pl.Int64()), "13", 1, "expected an even number, found '13'"),
        (BID | record(Note, "{text}", text=REST), "Ann bids x", 10, "expected a bid, found 'x'"),
        (literal("a\nb c"), "a", 2, "expected a new line with 'b c', found the end of the line"),
    ],
)
def test_messages(grammar, text, column, cause):
    with pytest.raises(GrammarError) as caught:
        grammar.parse(text)
    assert (caught.value.column, caught.value.cause) == (column, cause)
    assert str(caught.value) == f"line 1, column {column}: {cause}\n    {text}\n    {' ' * (column - 1)}^"


@pytest.mark.parametrize(
    ("grammar", "text", "value"),
    [
        (BID, "Ann Lee bids 3", Bid("Ann Lee", 3)),
        (PAIR, "(1,2)", [1, 2]),
        (decimal(2, signed=True), "-1.50", Decimal("-1.50")),
        (one_of({"call": 1, "calls": 2}), "calls", 2),
        (integer() | literal("-"), "-", None),
    ],
)
def test_a_grammar_reads_and_writes(grammar, text, value):
    assert (grammar.parse(text), grammar.show(value)) == (value, text)


def test_a_template_and_its_fields_must_match():
    with pytest.raises(ValueError, match="no place for tricks"):
        record(Bid, "{player}", player=REST, tricks=integer())
    with pytest.raises(ValueError, match="each use of 'tricks'"):
        record(Bid, "{player} {tricks}", player=REST)


def test_lines_mix_compiled_records_with_raw_parsers_and_say_which():
    lines = Lines(BID, record(Note, "# {text}", text=raw(parsy.letter.at_least(1).concat(), pl.String())))
    parsed = lines.read(pl.DataFrame({"text": ["Ann bids 3", "# hi", "Bob bids x", "?"], "line": [1, 2, 3, 4]}))
    assert (parsed[Bid].rows(), parsed[Note].rows()) == ([(1, "Ann", 3)], [(2, "hi")])
    assert parsed.rejected.select("line", "committed").rows() == [(3, True), (4, False)]
    compiled, slow = lines.explain().splitlines()
    assert compiled == "Bid: compiled"
    assert slow.startswith("Note: read by parsy: ")


def test_what_a_regex_would_read_differently_is_left_to_parsy():
    lines = Lines(record(Note, "{text}a", text=chars("a", "an a")))
    assert "read by parsy" in lines.explain()
    assert len(lines.read(pl.DataFrame({"text": ["aa"]})).rejected) == 1


ROUNDS = Records(
    record(Round, "round {number}{scores}", number=integer(), scores=("\n+" >> integer("a score")).many()),
    start="round",
)


def outcomes(text):
    return [(one.line, one.value if isinstance(one, Parsed) else one.stray) for one in ROUNDS.read(io.StringIO(text))]


def test_records_span_lines_and_reading_goes_on_after_a_fault():
    text = "title\nround 1\n+5\r\n\n+6\nround 2\n\n+x\n+7\nround 3"
    assert outcomes(text) == [(1, True), (2, Round(1, [5, 6])), (8, False), (10, Round(3, []))]
    assert list(ROUNDS.read(io.StringIO(text)))[2] == Failed(8, 2, "expected a score, found 'x'", "+x")


def test_a_damaged_start_spares_the_record_before_it_where_that_is_surely_whole():
    assert outcomes("round 1\n+5\n\nruond 2\n+6") == [(1, Round(1, [5])), (4, True)]
    assert outcomes("round 1\n+5\n*6") == [(3, False)]


def test_records_stream():
    endless = (line for number in count() for line in (f"round {number}", "+1"))
    assert [one.value.number for one in islice(ROUNDS.read(endless), 3)] == [0, 1, 2]


TYPED = """
from typing import NamedTuple, assert_type
from logparse.grammar import Grammar, Parsed, Records, integer, literal, one_of, record

class Bid(NamedTuple):
    tricks: int

assert_type(("[" >> integer().sep_by(",") << "]").optional().parse(""), list[int] | None)
assert_type((integer() | one_of(["pass"])).label("a bid").parse(""), int | str)
for one in Records(record(Bid, "{tricks}", tricks=integer())).read([]):
    if isinstance(one, Parsed):
        assert_type(one.value, Bid)
wrong: Grammar[str] = literal("x") >> integer()
"""


def test_mypy_follows_the_types(tmp_path, monkeypatch, request):
    monkeypatch.setenv("MYPYPATH", str(request.config.rootpath))
    # The libraries' own types play no part, and take long to load.
    options = ["--config-file=", "--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent"]
    report, _, _ = oracle("mypy.api").run([*options, f"--cache-dir={tmp_path}", "-c", TYPED])
    errors = [line for line in report.splitlines() if ": error:" in line]
    assert [line.split(":")[1] for line in errors] == [str(TYPED.count("\n"))], report


def test_free_text_ends_where_the_rest_of_a_record_of_several_lines_fits():
    seated = record(dict, "{who} sat\n{left} left", who=ANYTHING, left=integer())
    assert seated.parse("Al sat sat\n3 left") == {"who": "Al sat", "left": 3}


def test_a_librarys_refusal_is_quoted():
    with pytest.raises(GrammarError, match=r"expected another value \(month must be in 1\.\.12"):
        REST.convert(date.fromisoformat).parse("2025-13-02")


@pytest.mark.parametrize("in_bulk", [True, False])
def test_lines_may_be_respelled(in_bulk):
    played = record(dict, 'The "{who}" plays the {card}', who=chars("THEaone ", "a name"), card=CARD)
    lines = Lines(played, respell=True)
    texts = [
        '  the\t"THE  one" PLAYS THE as',
        'The  "a" plays the 2c',
        'the "a" plays the joker',
        'the "a" plays the 2',
    ]
    parsed = lines.read(pl.DataFrame({"text": texts}), in_bulk=in_bulk)
    assert parsed[dict].rows() == [("THE  one", Card.named("AS")), ("a", Card.named("2C"))]
    assert lines.parse(texts[0]) == {"who": "THE  one", "card": Card.named("AS")}
    assert parsed.rejected["text"].to_list() == texts[2:]
    assert lines.error(texts[3]).cause == "expected a card such as TS, found '2'"
