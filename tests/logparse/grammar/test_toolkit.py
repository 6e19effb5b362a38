"""The combinators, as the author of a grammar meets them."""

import io
from datetime import UTC, date, datetime, timedelta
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
    floating,
    integer,
    json_object,
    literal,
    one_of,
    pairs,
    quoted,
    raw,
    record,
    timestamp,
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
    lines = Lines(record(Note, "{text}a", text=chars("a", "an a", most=2)))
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


@pytest.mark.slow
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


@pytest.mark.parametrize(
    ("grammar", "text", "value"),
    [
        (integer(signed=True), "-9223372036854775808", -(2**63)),
        (floating(), "-1.5e-07", -1.5e-7),
        (quoted(), r'"a \"b\"\\ \n"', 'a "b"\\ \n'),
        (quoted("'", "'"), "'it''s'", "it's"),
        (pairs(), 'a="1 2" b="x"', {"a": "1 2", "b": "x"}),
        (json_object(n=int, o={"s": str}), '{"n":1,"o":{"s":"}"}}', {"n": 1, "o": {"s": "}"}}),
        (timestamp("%y%m%d %H%M%S"), "081109 203615", datetime(2008, 11, 9, 20, 36, 15)),
        (timestamp("%F %T,%f"), "2015-10-18 18:01:47,978", datetime(2015, 10, 18, 18, 1, 47, 978000)),
        (timestamp("%d/%b/%Y:%T %z"), "03/Mar/2025:09:15:02 +0000", datetime(2025, 3, 3, 9, 15, 2, tzinfo=UTC)),
        (
            timestamp("%b %d %I:%M %p", zone="Asia/Tokyo", year=2024),
            "Feb 29 12:30 PM",
            datetime(2024, 2, 29, 3, 30, tzinfo=UTC),
        ),
        (one_of({"one": 1, "half": 0.5}), "half", 0.5),
        (integer().sep_by(",", most=0), "", []),
    ],
)
def test_a_piece_for_logs_reads_writes_and_is_in_bulk(grammar, text, value):
    lines = Lines(
        record(dict, "[{value}]", value=grammar) if "=" not in text else record(dict, "{value}", value=grammar)
    )
    assert (grammar.parse(text), grammar.show(value), lines.explain()) == (value, text, "dict: compiled")
    assert lines.read(pl.DataFrame({"text": [lines.show({"value": value})]}))[dict].rows() == [(value,)]


def test_a_time_with_no_year_is_the_latest_that_has_come():
    grammar = timestamp("%b %d %H:%M", year="latest")
    times = [(datetime.now() - timedelta(days=days)).replace(second=0, microsecond=0) for days in (0, 100, 360)]
    assert [grammar.parse(grammar.show(time)) for time in times] == times


@pytest.mark.parametrize(
    ("grammar", "text", "cause"),
    [
        (integer(), str(2**63), "a whole number that fits in 64 bits"),
        (timestamp("%F"), "2025-02-30", "a time that exists (day"),
        (timestamp("%F"), "today", "a time such as 2025-03-25"),
        (json_object(n=int), '{"n": "x"}', "a JSON object with a whole number under 'n'"),
        (json_object(), "{n}", "a JSON object ("),
    ],
)
def test_a_file_gives_each_rejected_line_its_number_and_reason(tmp_path, grammar, text, cause):
    (tmp_path / "a.log").write_text(f"\n= {text}\n", encoding="utf-16")
    ((line, column, reason),) = (
        Lines(record(dict, "= {v}", v=grammar))
        .read(tmp_path / "a.log")
        .rejected.select("line", "column", "reason")
        .rows()
    )
    assert (line, column, reason.startswith(f"expected {cause}")) == (2, 3, True), reason


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: record(dict, "{a}: x", a=REST), "`a` reads every ':'"),
        (lambda: timestamp("%b %d"), "has no year"),
        (lambda: timestamp("%F %Q"), "does not know '%Q'"),
        (lambda: timestamp("%F", zone="Mars"), "no time zone 'Mars'"),
        (lambda: integer().many(3, 2), "least <= most"),
        (lambda: Lines(BID, resume=r"\pL"), "resume takes a Python regular expression"),
        (lambda: Lines(record(dict, "{a}", a=one_of({"x": 1, "y": "z"}))), "`a` of dict, one column cannot hold"),
        (lambda: Lines(record(dict, "{a}", a=REST.convert(len))), r"`a` of dict, convert\(\) needs the type"),
        (lambda: json_object(a=list), "takes str, int, float, bool"),
    ],
)
def test_a_mistake_is_raised_where_the_grammar_is_built(build, message):
    with pytest.raises((ValueError, TypeError), match=message):
        build()


def test_resume_is_pythons_kind_of_regular_expression():
    lines = Lines(record(dict, "n={n}", n=integer()), resume=r"(?<=> )n")
    assert lines.read(pl.DataFrame({"text": ["noise> n=4"]}))[dict].rows() == [(4,)]
