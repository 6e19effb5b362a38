"""Logs that are not about cards, from the command line."""

import csv
import gzip
import json
import subprocess
import sys

import polars as pl
import pytest

import kibitz
from logparse.files import blocks
from logparse.general import reading
from logparse.grammar import ANYTHING, REST, Grammar, Lines, integer, record
from tests.logparse.general.system_logs import GRAMMARS
from tests.logparse.logs import put
from tests.support import EXAMPLES

GRAMMAR = """
from typing import NamedTuple
import polars as pl
from logparse.grammar import *

class HTTPHit(NamedTuple):
    time: object
    user: str
    line: int
    note: str

class Tag(NamedTuple):
    name: str

TAG = record(Tag, "#{name}", name=REST)
HIT = record(HTTPHit, "{time} {user} {line}: {note}", time=timestamp("%F %T"), user=quoted(), line=integer(), note=REST)
BOOT = record(dict, "boot {options} {tag}", options=json_object(fast=bool), tag=TAG)
"""
LOG = '2025-03-25 20:15:30 "=Zoë" 7: hello  \n\nboot {"fast": true} #a\n2025-03-25 20:15:31 "Bob" x: no\n'
LOG += '2025-03-25 20:15:32 "Cy" 9: \n'
USERS = "select line, user, line_, note from http_hit"
ROWS = [(1, "=Zoë", 7, "hello"), (5, "Cy", 9, "")]


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(put(tmp_path, {"mine.py": GRAMMAR, "logs/a.log": LOG}))
    return lambda *words, **options: cli(*words, "--grammar", "mine.py", **options)


def rows(ran):
    return [tuple(row.values()) for row in ran.json["rows"]]


@pytest.mark.parametrize("name", GRAMMARS)
def test_real_system_logs_give_their_fields_in_bulk(shared, tmp_path, name, monkeypatch):
    monkeypatch.setattr(Grammar, "parse", None)
    put(tmp_path, {"g.py": f"from tests.logparse.general.system_logs import GRAMMARS\nENTRY = GRAMMARS[{name!r}]"})
    logs = kibitz.read_with_grammar(shared / f"logs/other/loghub/{name}.log", grammar=tmp_path / "g.py")
    right = pl.read_csv(shared / f"logs/other/loghub/{name}.fields.csv", infer_schema=False).fill_null("")
    assert (logs.problems, Lines(GRAMMARS[name]).explain()) == ([], "dict: compiled")
    assert logs.tables["entry"].select(right.columns).cast(pl.String).rows() == right.rows()


def test_real_block_ids_keep_all_their_19_digits(shared):
    log = shared / "logs/other/loghub/HDFS.log"
    block = record(
        dict, "{_before}blk_{id}{_after}", _before=ANYTHING, id=integer(signed=True), _after=(" " >> REST).optional()
    )
    found, lines = Lines(block).read(log)[dict], log.read_text().splitlines()
    assert all(f"blk_{id}" in lines[line - 1] for line, id in found.rows())
    assert (found["id"].abs() >= 10**18).sum() > 100


@pytest.mark.slow
def test_each_record_is_a_table_and_a_bad_line_has_its_place(run):
    ran = run("sql", USERS, "logs", "--json")
    assert (rows(ran), list(ran.json["tables"])) == (ROWS, ["http_hit", "boot"])
    assert "a.log:4:27: error: expected a whole number, found 'x'" in ran.err
    assert rows(run("sql", "select file, options.fast, tag.name from boot", "logs", "--json")) == [
        ("logs/a.log", True, "a")
    ]
    assert run("sql", USERS, "logs", "--strict").status == 1


def test_folders_archives_encodings_and_standard_input(run, tmp_path):
    others = {"b.log.gz": gzip.compress(LOG.encode("utf-16")), "c.log": LOG.replace("\n", "\r\n").encode("cp1252")}
    put(tmp_path / "logs", others | {"copy.log": LOG, "notes.txt": "Hello", "image.png": b"\x89PNG\r\n\x1a\n\0\1"})
    ran = run("sql", USERS, "logs", "--json")
    assert rows(ran) == ROWS * 3
    assert [one["status"] for one in ran.json["files"]] == [*["read"] * 3, "duplicate", "skipped", "skipped"]
    assert rows(run("sql", USERS, "-", "--json", stdin=LOG)) == ROWS


@pytest.mark.slow
@pytest.mark.parametrize("note", ["REST", "pattern('.*', 'a note')"])
def test_blocks_and_workers_change_nothing(run, tmp_path, monkeypatch, note):
    put(tmp_path, {"logs/a.log": LOG * 50, "mine.py": GRAMMAR.replace("note=REST", f"note={note}")})
    whole = run("sql", USERS, "logs", "--json").json
    monkeypatch.setattr(blocks, "BLOCK_SIZE", 1000)
    monkeypatch.setattr(blocks, "_WINDOW", 200)
    monkeypatch.setattr(reading, "_WORTH_SHARING_BYTES", 0)
    assert run("sql", USERS, "logs", "--json", "--workers", 2).json == whole
    assert whole["totals"]["errors"] == 50


def test_a_stack_trace_stays_with_its_record_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_SIZE", 1000)
    monkeypatch.setattr(blocks, "_WINDOW", 400)
    put(tmp_path, {"a.log": (EXAMPLES / "system.log").read_text() * 20})
    logs = kibitz.read_with_grammar(tmp_path, grammar=EXAMPLES / "system_log.py")
    traces = logs.tables["message"].filter(program="shop")
    assert (logs.problems, traces["line"].to_list()) == ([], list(range(2, 120, 6)))
    assert traces["text"].str.ends_with("did not answer").all()


def test_tables_are_written_in_each_format_and_never_lost(run, tmp_path):
    for to in ("parquet", "jsonl", "csv", "csv"):
        assert run("parse", tmp_path / "logs", "-o", "logs", "--to", to, "--json").json["totals"]["errors"] == 1
    assert pl.read_parquet("logs/http_hit.parquet").select("file", "user").row(0) == ("logs/a.log", "=Zoë")
    assert json.loads((tmp_path / "logs/boot.jsonl").read_text())["options"] == {"fast": True}
    assert next(csv.DictReader((tmp_path / "logs/http_hit.csv").read_text().splitlines()))["user"] == "'=Zoë"
    put(tmp_path, {"logs/a.log": LOG + LOG})
    assert "kept as" not in run("parse", "logs", "-o", "logs").err
    put(tmp_path, {"logs/a.log": LOG.replace("2025", "2026")})
    assert "kept as logs/http_hit.old-1.parquet" in run("parse", "logs", "-o", "logs").err
    assert len(pl.read_parquet("logs/http_hit.old-1.parquet")) == 4


def test_check_groups_what_does_not_fit_by_its_cause(run, tmp_path):
    put(tmp_path, {"logs/a.log": LOG + LOG.replace(" x:", " y:") + "boot {\n"})
    found = run("formats", "--check", "logs/a.log", "--json").json
    assert [(one["lines"], one["example"]["line"]) for one in found["causes"]] == [(2, 4), (1, 11)]
    assert "6 of 9 lines fit" in run("formats", "--check", "logs/a.log").out


def test_a_query_reads_only_the_fields_that_it_names_and_the_same_rows(run):
    assert rows(run("sql", "select count(*) from http_hit", "logs", "--json")) == [(2,)]
    assert len(run("sql", "select * from http_hit", "logs", "--json").json["columns"]) == 6


@pytest.mark.parametrize(
    ("grammar", "words", "message"),
    [
        ("X = 1", [], "defines no record"),
        (GRAMMAR.replace("%F", "%Q"), [], "mine.py:16: ValueError: timestamp() does not know '%Q'"),
        (GRAMMAR.replace("note=REST", "note=REST_OF_RECORD"), [], "say how one starts"),
        (
            GRAMMAR.replace("note=REST", "note=REST.convert(lambda _: 1 / 0, pl.Int8())"),
            [],
            "mine.py:16: ZeroDivisionError",
        ),
        (GRAMMAR.replace("HTTPHit", "Hit"), [], "the tables are hit, boot"),
        (GRAMMAR, ["--alias", "a=b"], "--alias is for the logs of card games"),
    ],
)
def test_a_wrong_call_is_a_message(run, tmp_path, grammar, words, message):
    put(tmp_path, {"mine.py": grammar})
    ran = run("sql", USERS, "logs", *words)
    assert (ran.status, message in ran.err) == (2, True), ran.err


@pytest.mark.slow
def test_no_card_code_is_imported(run):
    script = """
import sys
from kibitz.cli import app
for words in ["sql", "select * from boot"], ["parse", "-o", "out"], ["report", "-o", "r.html"], ["formats", "--check"]:
    app([*words, "logs", "--grammar", "mine.py"], standalone_mode=False)
print(*sys.modules)
"""
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[-1].split()
    assert "reports.pages.log_report" in modules
    assert [one for one in modules if one.startswith(("numba", "cardtable.rules")) or ".games" in one] == []


def test_the_report_draws_the_rows_over_time_and_keeps_text_as_text(run, tmp_path, browser):
    put(tmp_path, {"logs/a.log": LOG.replace("hello", "<img src=x onerror=alert(1)>")})
    assert run("report", "logs", "-o", "r.html").status == 0
    page = browser.new_page()
    page.goto((tmp_path / "r.html").as_uri())
    page.wait_for_selector(".chart svg")
    assert (page.locator(".mark-rect path").count(), page.locator("img").count()) == (2, 0)
    assert page.get_by_text("<img src=x").is_visible()
    page.get_by_role("link", name="1 line did not fit").click()
    page.get_by_role("heading", name="1 line: expected a whole number").wait_for()
